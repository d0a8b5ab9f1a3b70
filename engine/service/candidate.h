#pragma once

#include "engine/service/translation.h"
#include "engine/text/checks.h"

namespace dragoman {

/// A translation, with the signs of trouble that are too weak for a flag.
struct Candidate {
    Translation translation;
    /// The mean log-probability of what the model chose, as a multiple of its usual one. 0 if that is not
    /// known.
    double doubt = 0;
    Omissions omissions;
    bool lacksNumber = false;

    /// Sets the flags that those signs call for.
    void judge();
    /// Whether it is worth another search.
    bool isSuspect() const;
    /// Two for each flag apart from that for doubt, and one for a missing number, however small.
    std::ptrdiff_t faults() const;
};

}  // namespace dragoman
