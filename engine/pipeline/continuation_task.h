#pragma once

#include "engine/pipeline/attempt.h"
#include "engine/pipeline/segment_task.h"

namespace dragoman {

/// For a segment whose translation a person has begun. The model writes the rest, once for each of the
/// likeliest next words. The segment must outlive the task.
std::unique_ptr<SegmentTask> makeContinuationTask(const SegmentInput& segment, Strategy strategy,
                                                  const TranslationOptions& options);

}  // namespace dragoman
