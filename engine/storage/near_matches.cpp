#include "engine/storage/near_matches.h"

#include <algorithm>
#include <set>

namespace dragoman {

std::optional<TranslationMemory::Unit> NearMatches::unitAt(TranslationMemory& memory,
                                                           std::size_t index) const {
    const auto unit = memory.at(places_[index].id);
    return unit && unit->direction == directions_[places_[index].direction] &&
                   wordHashesOf(unit->source) == sources_.at(index)
               ? unit
               : std::nullopt;
}

void NearMatches::catchUp(TranslationMemory& memory) {
    constexpr std::size_t unitsAtOnce = 10'000;
    // SQLite gives the ids of the last units out again when those have been deleted.
    for (; !places_.empty() && !unitAt(memory, places_.size() - 1); places_.pop_back()) sources_.removeLast();
    for (std::size_t count = unitsAtOnce; count == unitsAtOnce;) {
        const auto units = memory.after(places_.empty() ? 0 : places_.back().id, unitsAtOnce);
        count = units.size();
        for (const TranslationMemory::Unit& unit : units) {
            const std::size_t direction =
                std::ranges::find(directions_, unit.direction) - directions_.begin();
            if (direction == directions_.size()) directions_.push_back(unit.direction);
            places_.push_back({unit.id, direction});
            sources_.add(wordHashesOf(unit.source));
        }
    }
}

std::optional<NearMatch> NearMatches::find(TranslationMemory& memory, const Direction& direction,
                                           std::string_view source) {
    const std::lock_guard lock(mutex_);
    catchUp(memory);
    std::vector<bool> serves;
    serves.reserve(directions_.size());
    for (const Direction& each : directions_) serves.push_back(TranslationMemory::serves(each, direction));
    const std::string key = TranslationMemory::keyOf(source);
    const std::u32string words = wordHashesOf(key);
    // Those that are gone stay in the index, since an undo may bring them back under the same id.
    std::set<std::size_t> passed;
    while (const auto match = sources_.find(words, [&](std::size_t index) {
        return serves[places_[index].direction] && !passed.contains(index);
    })) {
        if (const auto unit = unitAt(memory, match->index); unit && unit->source != key)
            return NearMatch{*unit, match->similarity};
        passed.insert(match->index);
    }
    return {};
}

}  // namespace dragoman
