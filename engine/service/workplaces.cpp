#include "engine/service/workplaces.h"

#include "engine/support/memory.h"

namespace dragoman {

Workplace& Workplaces::of(const Model& model, int threads) {
    const auto serves = [&](const Workplace& each) { return each.serves(model, threads); };
    // Whoever moves a model to another device expects the first to be free again.
    for (Workplace& each : recent_)
        if (each.sharesWeightsWith(model) && !serves(each)) each.leaveGpu();
    if (const auto found = std::ranges::find_if(recent_, serves); found != recent_.end()) {
        recent_.splice(recent_.begin(), recent_, found);
        return *found;
    }
    if (recent_.size() == mostKept_) {
        recent_.pop_back();
        returnFreedMemory();
    }
    return recent_.emplace_front(model, threads);
}

bool Workplaces::makeRoomOnGpus(const std::vector<const Workplace*>& inUse) {
    bool madeRoom = false;
    for (Workplace& each : recent_)
        madeRoom |= std::ranges::count(inUse, &each) == 0 ? each.leaveGpu() : each.shrinkOnGpu();
    return madeRoom;
}

void Workplaces::tidy(Clock::time_point idleSince) {
    const auto dropped = recent_.remove_if([&](const Workplace& each) {
        return each.isOrphaned() || (each.wantsGpu() && each.lastUse <= idleSince);
    });
    if (dropped > 0) returnFreedMemory();
}

void Workplaces::rest() {
    for (Workplace& each : recent_) each.rest();
    returnFreedMemory();
}

std::optional<Workplaces::Clock::time_point> Workplaces::idlestGpuUse() const {
    std::optional<Clock::time_point> earliest;
    for (const Workplace& each : recent_)
        if (each.wantsGpu()) earliest = std::min(each.lastUse, earliest.value_or(each.lastUse));
    return earliest;
}

}  // namespace dragoman
