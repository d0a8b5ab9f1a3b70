#pragma once

#include "engine/scheduler/model_queue.h"

namespace dragoman {

/// Lets a queue's jobs go on after their device has thrown: in smaller batches, with other models out of the
/// way, on the other cards, or on the CPU. Otherwise they fail. Finished segments stay so. No task may be
/// running.
void recoverFromDeviceFault(ModelQueue& queue, std::list<ModelQueue>& all);

/// Whether another model that has jobs is on a GPU.
bool isCrowdedOut(const ModelQueue& queue, const std::list<ModelQueue>& all);

}  // namespace dragoman
