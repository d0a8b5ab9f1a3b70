#include "engine/scheduler/device_recovery.h"

namespace dragoman {
namespace {

bool isOnCard(const ModelQueue& queue) {
    return queue.searcher() != nullptr && queue.runtime()->isOnGpu();
}

void evict(ModelRuntime& runtime, std::list<ModelQueue>& all) {
    for (ModelQueue& each : all)
        if (each.runtime().get() == &runtime) each.close();
    runtime.leaveGpus();
}

/// Takes models off the GPUs that are idle, or of a lower priority. False if there was none.
bool makeRoomFor(const ModelQueue& queue, std::list<ModelQueue>& all) {
    bool madeRoom = false;
    for (const ModelQueue& other : all) {
        const auto outranks = [&](const ModelQueue& each) {
            return each.runtime() == other.runtime() && each.hasJobs() && each.priority() >= queue.priority();
        };
        if (!isOnCard(other) || std::ranges::any_of(all, outranks)) continue;
        evict(*other.runtime(), all);
        madeRoom = true;
    }
    return madeRoom;
}

/// Throws if the jobs cannot go on.
void recover(ModelQueue& queue, std::list<ModelQueue>& all) {
    ModelRuntime& runtime = *queue.runtime();
    try {
        std::rethrow_exception(queue.takeDeviceFault());
    } catch (const OutOfDeviceMemory& error) {
        if (queue.searcher() != nullptr && queue.searcher()->makeDoWithLess()) return;
        const bool hadIdleLanes = std::ranges::any_of(all, [&](const ModelQueue& each) {
            return each.runtime().get() == &runtime && isOnCard(each) && !each.hasJobs();
        });
        evict(runtime, all);
        if (makeRoomFor(queue, all) || hadIdleLanes) return;
        queue.turn.waitsForRoom = isCrowdedOut(queue, all);
        if (!queue.turn.waitsForRoom) runtime.giveUp(error);
    } catch (const DeviceError& error) {
        evict(runtime, all);
        runtime.giveUp(error);
    } catch (const NotANumber&) {
        evict(runtime, all);
        runtime.giveUpAllCards("it gave a score that is not a number");
    }
}

}  // namespace

void recoverFromDeviceFault(ModelQueue& queue, std::list<ModelQueue>& all) {
    try {
        recover(queue, all);
    } catch (...) {
        queue.close();
        queue.failJobs(std::current_exception());
    }
    // Its device may be another one now.
    for (ModelQueue& each : all) each.turn.heldUntil.reset();
}

bool isCrowdedOut(const ModelQueue& queue, const std::list<ModelQueue>& all) {
    return std::ranges::any_of(all, [&](const ModelQueue& each) {
        return each.runtime() != queue.runtime() && each.hasJobs() && isOnCard(each);
    });
}

}  // namespace dragoman
