#pragma once

#include "engine/api/translation.h"

namespace dragoman {

/// A translation, with the signs of trouble that are too weak for a flag.
struct Candidate {
    Translation translation;
    // Of the tokens that the model chose.
    double logProbability = 0;
    double tokens = 0;
    /// As Calibration::doubtOf() gives it.
    double doubt = 0;
    bool mayOmit = false;
    /// Small numbers that are gone, and values and units that had to be put right.
    int blemishes = 0;
    bool lacksNumber = false;
    /// Flags for what no search can change, such as a date that may be misread.
    FlagSpans lasting;

    /// One for each blemish, two for each flagged place, and six where there is no translation to speak of.
    /// Doubt and what lasts do not count.
    std::ptrdiff_t faults() const;
};

}  // namespace dragoman
