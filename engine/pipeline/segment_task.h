#pragma once

#include "engine/api/job.h"
#include "engine/model/model.h"

namespace dragoman {

/// One segment on its way to a translation, in rounds: it asks for searches, and is given their results. It
/// never waits, and knows nothing of batches, threads or devices.
class SegmentTask {
public:
    SegmentTask() = default;
    SegmentTask(const SegmentTask&) = delete;
    SegmentTask& operator=(const SegmentTask&) = delete;
    virtual ~SegmentTask() = default;

    /// Those of the present round. None once it is done.
    virtual std::vector<Search> searches() const = 0;
    /// The results of each, in order.
    virtual void take(std::vector<std::vector<Hypothesis>> results) = 0;

    virtual Translation& translation() = 0;
    /// What a greedy search may find again for a similar text.
    virtual const Hypothesis& draft() const = 0;
};

/// For a segment of a raw job, which goes to the model as it is. The model must outlive the task. Throws
/// BadInput for the job's first line that is too long, if this one is.
std::unique_ptr<SegmentTask> makeRawTask(const Job& job, std::size_t index, const Model& model);

}  // namespace dragoman
