#pragma once

#include "engine/scheduler/model_queue.h"

namespace dragoman {

/// Lets a queue's jobs go on after their device has thrown. A full GPU gets smaller batches, and then other
/// queues out of the way. If that is not enough, or the card has failed, the work moves to the other cards or
/// the CPU. Where it may not, the jobs fail. No finished segment is lost. No task may be running.
void recoverFromDeviceFault(ModelQueue& queue, std::list<ModelQueue>& all);

/// Whether another queue that has jobs, and is not itself waiting for room, works on one of its cards.
bool isCrowdedOut(const ModelQueue& queue, const std::list<ModelQueue>& all);

}  // namespace dragoman
