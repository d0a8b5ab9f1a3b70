#pragma once

#include "engine/compare/comparison.h"

namespace dragoman {

struct Recommendation {
    const Column* column = nullptr;  // null if the figures favour none
    std::string sentence;            // in plain words; blank until two columns are done
};

/// The fastest of the columns that are not surely worse than the best.
Recommendation recommendationOf(const Comparison& comparison);

}  // namespace dragoman
