#include "engine/scheduler/device_recovery.h"

namespace dragoman {
namespace {

// Long beside the upload of a model, so that two that take turns on a card both get on.
constexpr std::chrono::seconds maxWaitForRoom(10);

bool areRivals(const ModelQueue& a, const ModelQueue& b) {
    return &a != &b && a.runtime()->sharesCardWith(*b.runtime());
}

/// The weights go with the last lanes that use them.
void evict(ModelQueue& queue, const std::list<ModelQueue>& all) {
    queue.close();
    const auto usesWeights = [&](const ModelQueue& each) {
        return each.runtime() == queue.runtime() && each.searcher() != nullptr;
    };
    if (std::ranges::none_of(all, usesWeights)) queue.runtime()->leaveGpus();
}

void evictModelOf(const ModelQueue& queue, std::list<ModelQueue>& all) {
    for (ModelQueue& each : all)
        if (each.runtime() == queue.runtime()) evict(each, all);
}

/// Evicts the queues that are idle or of a lower priority, or of the same once this one has waited. False if
/// there was none.
bool makeRoomFor(const ModelQueue& queue, std::list<ModelQueue>& all) {
    const ModelQueue::Clock::time_point now = ModelQueue::Clock::now();
    const bool hasWaited = queue.waitsForRoomUntil && *queue.waitsForRoomUntil <= now;
    bool madeRoom = false;
    for (ModelQueue& other : all) {
        const bool holdsMemory =
            other.searcher() != nullptr || (!other.hasJobs() && other.runtime()->isUploaded());
        const bool yields = !other.hasJobs() || other.priority() < queue.priority() ||
                            (hasWaited && other.priority() == queue.priority());
        // One that ran out at the same time may be why this one did.
        if (!areRivals(queue, other) || !(other.hasDeviceFault() || (holdsMemory && yields))) continue;
        const bool hadAny = other.searcher() != nullptr || other.hasDeviceFault();
        evict(other, all);
        if (other.hasJobs()) other.waitsForRoomUntil = now + maxWaitForRoom;
        madeRoom |= hadAny || !other.runtime()->isUploaded();
    }
    return madeRoom;
}

/// Throws if the jobs cannot go on.
void recover(ModelQueue& queue, std::list<ModelQueue>& all) {
    ModelRuntime& runtime = *queue.runtime();
    try {
        std::rethrow_exception(queue.takeDeviceFault());
    } catch (const OutOfDeviceMemory& error) {
        if (queue.searcher() != nullptr &&
            queue.searcher()->makeDoWithLess(runtime.weightsOn(error.device())))
            return;
        evict(queue, all);
        const bool madeRoom = makeRoomFor(queue, all);
        queue.waitsForRoomUntil.reset();
        if (madeRoom) return;
        if (isCrowdedOut(queue, all)) {
            queue.waitsForRoomUntil = ModelQueue::Clock::now() + maxWaitForRoom;
            return;
        }
        evictModelOf(queue, all);
        runtime.giveUp(error);
    } catch (const DeviceError& error) {
        evictModelOf(queue, all);
        runtime.giveUp(error);
    } catch (const NotANumber&) {
        evictModelOf(queue, all);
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
        return areRivals(queue, each) && each.hasJobs() && !each.waitsForRoomUntil;
    });
}

}  // namespace dragoman
