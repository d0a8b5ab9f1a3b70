#include "engine/metrics/significance.h"

#include <cmath>
#include <numbers>
#include <random>

namespace dragoman {

Gap gapBetween(std::span<const MetricCounts> first, std::span<const MetricCounts> second,
               double (*score)(const MetricCounts&)) {
    if (first.empty()) return {};
    std::mt19937_64 random(12345);
    std::vector<double> gaps;
    std::vector<std::uint32_t> times;
    for (int i = 0; i < resamples; ++i) {
        // Tallied first, so that the lines are read in order.
        times.assign(first.size(), 0);
        for (std::size_t draw = 0; draw < first.size(); ++draw) ++times[random() % first.size()];
        MetricCounts ours;
        MetricCounts theirs;
        for (std::size_t line = 0; line < first.size(); ++line) {
            for (; times[line] > 0; --times[line]) {
                ours += first[line];
                theirs += second[line];
            }
        }
        gaps.push_back(score(ours) - score(theirs));
    }
    // A tie speaks against either side, so that equal systems get 1.
    const auto against = std::min(std::ranges::count_if(gaps, [](double gap) { return gap <= 0; }),
                                  std::ranges::count_if(gaps, [](double gap) { return gap >= 0; }));
    const double p = std::min(1.0, 2 * static_cast<double>(against + 1) / (resamples + 1));
    return {score(sumOf(first)) - score(sumOf(second)), quantile(gaps, 0.025), quantile(gaps, 0.975), p,
            p < 0.05 && first.size() >= minLinesToTell};
}

double signTest(int wins, int losses) {
    const int tosses = wins + losses;
    double logChance = -tosses * std::numbers::ln2;
    double tail = 0;
    for (int heads = 0; heads <= std::min(wins, losses); ++heads) {
        if (heads > 0) logChance += std::log(static_cast<double>(tosses - heads + 1) / heads);
        tail += std::exp(logChance);
    }
    return std::min(1.0, 2 * tail);
}

double quantile(std::vector<double> values, double share) {
    std::ranges::sort(values);
    const double place = share * static_cast<double>(values.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                     place - static_cast<double>(below));
}

}  // namespace dragoman
