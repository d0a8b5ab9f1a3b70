#pragma once

#include <deque>

#include "engine/pipeline/attempt.h"
#include "engine/pipeline/retry_plan.h"
#include "engine/pipeline/segment_task.h"

namespace dragoman {

/// One segment on its way to a checked translation. With automatic search it is translated greedily, and then
/// in each further way that the retry plan calls for. The best of those is kept.
class SentenceTask final : public SegmentTask {
public:
    /// The source and the model must outlive the task.
    SentenceTask(std::string_view source, Strategy strategy, const TranslationOptions& options);

    std::vector<Search> searches() const override;
    void take(std::vector<std::vector<Hypothesis>> results) override;
    Translation& translation() override { return best_->translation; }
    std::ptrdiff_t faults() const { return best_->faults(); }
    const Hypothesis& draft() const override { return draft_; }

private:
    /// If all attempts have a translation, the next stage begins.
    void advance();
    void takeResults(std::deque<Attempt> attempts);
    void offer(Candidate candidate);
    Candidate joinedClauses(std::deque<Attempt>& attempts) const;
    bool settlesName();
    void keepSource();
    void beginNextStage();
    void begin(TaskStage stage);

    std::string_view source_;
    Strategy strategy_;
    const Model& model_;
    TranslationOptions options_;
    TaskStage stage_;
    bool isForeign_ = false;
    bool isSettled_ = false;
    std::string aboutName_;
    std::string lowerCaseSource_;
    std::vector<Segment> clauses_;
    std::deque<Attempt> attempts_;
    std::optional<Candidate> best_;
    Hypothesis draft_;
};

}  // namespace dragoman
