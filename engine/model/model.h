#pragma once

#include "engine/model/calibration.h"
#include "engine/model/prepared_model.h"
#include "engine/preparation/low_rank_shortlist.h"
#include "engine/sentence/letter_guesser.h"

namespace dragoman {

/// A model that is ready to translate in one direction. It never changes, so any thread may use it.
class Model {
public:
    /// Slow the first time, when it prepares the model; later it only maps files.
    static std::shared_ptr<const Model> load(const ModelRequest& request, const Progress& progress = {});
    /// The same, with weights that are already there.
    Model(std::shared_ptr<const PreparedModel> prepared, const ModelRequest& request,
          const Progress& progress);

    std::string name() const { return prepared_->name(); }
    const Direction& direction() const { return direction_; }
    const PreparedModel& prepared() const { return *prepared_; }
    std::weak_ptr<const PreparedModel> lifetime() const { return prepared_; }
    const DevicePlan& devicePlan() const { return plan_; }
    /// For the CPU, which also takes over if a GPU fails.
    const Weights& weights() const { return prepared_->weights(); }
    const Tokenizer& sourceTokenizer() const { return *sourceTokenizer_; }
    const Tokenizer& targetTokenizer() const { return *targetTokenizer_; }
    const Lexicon& sourceLexicon() const { return sourceLexicon_; }
    const Lexicon& targetLexicon() const { return targetLexicon_; }
    const LetterGuesser& letters() const { return letters_; }
    const Calibration& calibration() const { return calibration_; }
    /// A model has a lexical or a low-rank shortlist or, where the whole output layer is computed, neither.
    const Shortlist* shortlist() const { return shortlist_; }
    const LowRankShortlist* lowRank() const { return lowRank_.lowRank ? &*lowRank_.lowRank : nullptr; }
    double lowRankRecall() const { return lowRank_.recall; }
    bool exact() const { return exact_; }
    /// Differs between any two models that could translate differently.
    const std::string& identity() const { return identity_; }

    /// The text inside the prompt, with a length limit that depends on them alone.
    SearchRequest requestFor(const Tokens& text) const { return requestFor(text, prompt_); }
    SearchRequest requestFor(const Tokens& text, const Prompt& prompt) const;
    const Prompt& prompt() const { return prompt_; }
    std::size_t promptTokens() const { return prompt_.before.size(); }
    /// The most tokens of text that the model takes.
    Index maxTextTokens() const { return dragoman::maxTextTokens(weights().spec, prompt_); }

private:
    std::shared_ptr<const PreparedModel> prepared_;
    Direction direction_;
    DevicePlan plan_;
    Prompt prompt_;
    int maxLengthRatio_;
    SharedTokenizer sourceTokenizer_;
    SharedTokenizer targetTokenizer_;
    const Shortlist* shortlist_ = nullptr;
    PreparedLowRank lowRank_;
    Lexicon sourceLexicon_;
    Lexicon targetLexicon_;
    LetterGuesser letters_;
    Calibration calibration_;
    bool exact_ = false;
    std::string identity_;
};

}  // namespace dragoman
