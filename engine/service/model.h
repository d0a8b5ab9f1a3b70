#pragma once

#include "engine/checkpoints/checkpoint.h"
#include "engine/network/weights.h"
#include "engine/screen/prepared_screen.h"
#include "engine/search/request.h"
#include "engine/service/calibration.h"
#include "engine/support/progress.h"
#include "engine/text/letter_guesser.h"

namespace dragoman {

struct ModelRequest {
    std::filesystem::path folder;
    std::filesystem::path cacheFolder;
    Direction direction;  // of those that serve it, the model's first is taken
    Precision precision = Precision::Int8;
    bool exact = false;    // no shortcuts in the search
    int threads = 0;       // for preparing
    bool onlyRaw = false;  // it will get no job that needs its calibration

    bool operator==(const ModelRequest&) const = default;
};

/// A model that is ready to translate in one direction. It never changes, so any thread may use it.
class Model {
public:
    /// Slow the first time, when it prepares the model; later it only maps files.
    static std::shared_ptr<const Model> load(const ModelRequest& request, const Progress& progress = {});

    std::string name() const;
    const Direction& direction() const { return direction_; }
    std::vector<Direction> directions() const;
    const Weights& weights() const { return weights_; }
    const Tokenizer& sourceTokenizer() const { return *checkpoint_.sourceTokenizer; }
    const Tokenizer& targetTokenizer() const { return *checkpoint_.targetTokenizer; }
    const Lexicon& sourceLexicon() const { return *sourceLexicon_; }
    const Lexicon& targetLexicon() const { return *targetLexicon_; }
    const LetterGuesser& letters() const { return *letters_; }
    const Calibration& calibration() const { return calibration_; }
    /// Null if the whole output layer is computed.
    const Screen* screen() const { return screen_.screen ? &*screen_.screen : nullptr; }
    double screenRecall() const { return screen_.recall; }
    bool exact() const { return exact_; }
    /// Differs between any two models that could translate differently.
    const std::string& identity() const { return identity_; }

    /// The prompt, the text and the end token, with a length limit that depends on them alone.
    SearchRequest requestFor(const Tokens& text) const;
    std::size_t promptTokens() const { return prompt_.size(); }
    /// The most tokens of text that the model takes.
    Index mostTextTokens() const { return checkpoint_.spec.mostTokens - std::ssize(prompt_) - 1; }

private:
    Checkpoint checkpoint_;
    Direction direction_;
    Tokens prompt_;
    Weights weights_;
    PreparedScreen screen_;
    std::optional<Lexicon> sourceLexicon_;
    std::optional<Lexicon> targetLexicon_;
    std::optional<LetterGuesser> letters_;
    Calibration calibration_;
    bool exact_ = false;
    std::string identity_;
};

std::string_view nameOf(Precision precision);

}  // namespace dragoman
