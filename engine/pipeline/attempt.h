#pragma once

#include <deque>

#include "engine/api/options.h"
#include "engine/pipeline/answer_review.h"
#include "engine/pipeline/term_rescorer.h"
#include "engine/pipeline/unknown_token_rescorer.h"

namespace dragoman {

/// How a kind of model is asked, and what it may get wrong beyond the usual.
struct Strategy {
    const Model& model;
    Prompt prompt = model.prompt();
    /// Optional: further flags for the translation of a text.
    std::function<FlagSpans(std::string_view source, const Translation&)> check;
};

struct AttemptOptions {
    /// The answer will have more than this many, its end included.
    int minTokens = 0;
    bool holdsNumbers = false;
    Frame frame;
    /// What the answer starts with: a person's words, and then these tokens.
    std::string_view typed;
    Tokens next;
};

/// One text through one kind of search. If the answer spoils a span that the model was shown, the search runs
/// again with placeholders. If it lacks a placeholder or a term, it runs again with that forced in where the
/// model first turned to it. If a term then does not fit, it runs again without that.
class Attempt {
public:
    /// The first three must outlive the attempt.
    Attempt(std::string_view source, const Strategy& strategy, const TranslationOptions& options,
            AttemptOptions own = {});

    /// What it waits for. Empty once there is a result.
    std::span<const SearchRequest> requests() const;
    /// With automatic search, the likeliest result of those with the fewest faults is kept.
    void take(std::size_t request, std::vector<Hypothesis> results);

    bool isDone() const { return result_.has_value(); }
    Candidate& result() { return *result_; }
    /// False if the source was copied.
    bool usedModel() const { return !request_.source.empty(); }

private:
    void begin();
    void forceTyped();
    Attention attentionOf(const Hypothesis& hypothesis) const;
    bool asksAgain(const Hypothesis& hypothesis);
    bool changesInputFor(const OutputConstraint& missing);
    bool force(std::size_t constraint, std::size_t token, const Hypothesis& hypothesis);
    InputOptions inputOptions() const;
    std::vector<TermRescorer::PlacedTerm> imposedTerms(const Hypothesis& hypothesis) const;
    void rescoreTerms();
    void takeVerdictOnTerms();
    void rescoreLetters();
    void finish();

    std::string_view source_;
    const Strategy& strategy_;
    const Model& model_;
    const TranslationOptions& options_;
    AttemptOptions own_;
    SourceNumbers numbers_;
    std::vector<TextSpan> held_;
    bool showsSpans_ = true;
    std::vector<TextSpan> translatedTerms_;
    std::vector<TextSpan> misfitTerms_;
    ModelInput input_;
    std::vector<TextSpan> tokenOrigins_;
    SearchRequest request_;
    std::vector<TextSpan> forcedRuns_;  // of tokens
    std::size_t typedTokens_ = 0;
    std::vector<Hypothesis> found_;
    TermRescorer terms_;
    UnknownTokenRescorer letters_;
    std::optional<Candidate> result_;
};

/// Whether the model can take a text at once, with room for a longer translation.
bool fitsModel(std::string_view text, const Model& model);

/// `results` are those of all their requests, in order.
void giveResults(std::deque<Attempt>& attempts, std::vector<std::vector<Hypothesis>> results);

}  // namespace dragoman
