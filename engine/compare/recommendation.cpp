#include "engine/compare/recommendation.h"

#include "platform/error.h"

namespace dragoman {
namespace {

bool isSurelyWorse(const Column& column) {
    return column.quality && column.quality->chrfGap.isReal && column.quality->chrfGap.size > 0;
}

/// The finished ones, the fastest first.
std::vector<const Column*> bySpeed(const Comparison& comparison) {
    std::vector<const Column*> columns;
    for (const Column& column : comparison.columns)
        if (column.isDone()) columns.push_back(&column);
    std::ranges::sort(columns, {}, [](const Column* each) { return each->timing.seconds; });
    return columns;
}

std::string timesOf(const Column& slower, const Column& faster) {
    return fmt::format("{:.1f} times", slower.timing.seconds / faster.timing.seconds);
}

Recommendation ofOnlyGood(const Column& best, const std::vector<const Column*>& all) {
    const std::string speed =
        Comparison::isSurelyFaster(*all[0], best) ? ", though it takes " + timesOf(best, *all[0]) + " as long"
        : Comparison::isSurelyFaster(best, *all[1]) ? ", and is " + timesOf(*all[1], best) + " as fast"
                                                    : "";
    return {&best, fmt::format("{} translates this text better{}.", best.label, speed)};
}

}  // namespace

Recommendation recommendationOf(const Comparison& comparison) {
    const std::vector<const Column*> all = bySpeed(comparison);
    if (all.size() < 2) return {};
    std::vector<const Column*> good = all;
    std::erase_if(good, [](const Column* each) { return isSurelyWorse(*each); });
    if (good.size() == 1) return ofOnlyGood(*good.front(), all);

    const bool isSame = comparison.differingRows() == 0;
    const Column* best = comparison.best();
    const Column& rival = best != nullptr && best != good[0] ? *best : *good[1];
    if (Comparison::isSurelyFaster(*good[0], rival))
        return {good[0],
                fmt::format("{} is {} as fast, {}.", good[0]->label, timesOf(rival, *good[0]),
                            isSame ? "with the same translation"
                            : best != nullptr
                                ? "and this text does not show it to be worse"
                                : "but only a reference or the blind test can tell which reads better")};
    if (isSame) return {nullptr, "They give the same translation, and none is surely faster."};
    if (best == nullptr)
        return {nullptr, "None is surely faster, so let a reference or the blind test decide."};
    if (good.size() < all.size())
        return {best, fmt::format("{} scores highest on this text, though not surely above all the others.",
                                  best->label)};
    return {nullptr, "This text shows no sure difference, in quality or in speed."};
}

}  // namespace dragoman
