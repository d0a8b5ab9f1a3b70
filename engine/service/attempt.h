#pragma once

#include "engine/sentence/model_input.h"
#include "engine/service/candidate.h"
#include "engine/service/job.h"
#include "engine/service/letter_poll.h"

namespace dragoman {

/// One text through one kind of search. If the answer spoils a span that the model was shown, the search runs
/// again with stand-ins. If it lacks a stand-in or a term, it runs again with that forced in where the model
/// first turned to it.
class Attempt {
public:
    /// The first three must outlive the attempt. The answer will have more than `leastTokens`, its end
    /// included.
    Attempt(std::string_view source, const Model& model, const TranslationOptions& options,
            int leastTokens = 0);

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
    Attention attentionOf(const Hypothesis& hypothesis) const;
    bool asksAgain(const Hypothesis& hypothesis);
    bool changesInputFor(const Placement& missing);
    bool force(std::size_t placement, std::size_t token, const Hypothesis& hypothesis);
    void finish();
    Candidate candidateOf(const Hypothesis& hypothesis) const;
    double doubtOf(const Hypothesis& hypothesis) const;

    std::string_view source_;
    const Model& model_;
    const TranslationOptions& options_;
    int leastTokens_;
    bool showsSpans_ = true;
    std::vector<TextSpan> translatedTerms_;
    ModelInput input_;
    std::vector<TextSpan> tokenOrigins_;
    SearchRequest request_;
    std::vector<TextSpan> forcedRuns_;  // of tokens
    std::vector<Hypothesis> found_;
    LetterPoll poll_;
    std::optional<Candidate> result_;
};

/// Whether the model can take a text at once, with room for a longer translation.
bool fitsModel(std::string_view text, const Model& model);

}  // namespace dragoman
