#pragma once

#include <deque>

#include "engine/service/attempt.h"
#include "engine/service/retry_plan.h"

namespace dragoman {

/// One segment on its way to a checked translation. With automatic search it is translated greedily, and then
/// in each further way that the retry plan calls for. The best of those is kept.
class SentenceTask {
public:
    /// The source and the model must outlive the task, which must not be moved.
    SentenceTask(std::string_view source, const Model& model, const TranslationOptions& options);

    bool isDone() const { return attempts_.empty(); }
    TaskStage stage() const { return stage_; }
    /// Those of the present stage.
    std::deque<Attempt>& attempts() { return attempts_; }
    /// To be called after an attempt took results. If all have a translation, the next stage begins.
    void advance();

    Translation& translation() { return best_->translation; }
    /// What greedy search found, which is what it may find again for a similar text.
    const Hypothesis& draft() const { return draft_; }

private:
    void takeResults(std::deque<Attempt> attempts);
    void offer(Candidate candidate);
    Candidate joinedClauses(std::deque<Attempt>& attempts) const;
    bool settlesName();
    void keepSource();
    void beginNextStage();
    void begin(TaskStage stage);

    std::string_view source_;
    const Model& model_;
    TranslationOptions options_;
    TaskStage stage_;
    bool isForeign_ = false;
    bool isSettled_ = false;
    std::string aboutName_;
    std::vector<Segment> clauses_;
    std::deque<Attempt> attempts_;
    std::optional<Candidate> best_;
    Hypothesis draft_;
};

}  // namespace dragoman
