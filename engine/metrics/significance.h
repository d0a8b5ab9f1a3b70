#pragma once

#include "engine/metrics/counts.h"

namespace dragoman {

inline constexpr int resamples = 1000;
/// With fewer lines, resampling them says little about other text.
inline constexpr std::size_t minLinesToTell = 20;

/// By how much one system's score is above another's.
struct Gap {
    double size = 0;
    // Where 95% of the resampled gaps lie.
    double low = 0;
    double high = 0;
    double p = 1;  // two-sided
    bool isReal = false;
};

/// Paired bootstrap resampling of the lines, with a fixed seed.
Gap gapBetween(std::span<const MetricCounts> first, std::span<const MetricCounts> second,
               double (*score)(const MetricCounts&));

/// The two-sided chance of so uneven a split from a fair coin.
double signTest(int wins, int losses);

/// By linear interpolation. There must be a value.
double quantile(std::vector<double> values, double share);

}  // namespace dragoman
