#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kernels/backend.h"

namespace dragoman {

/// Runs one op on operands that depend only on the case, and gives what it computed.
struct OpCase {
    std::string name;
    float tolerance = 0;  // 0: the bits must equal the reference's
    std::function<std::vector<float>(Backend&)> run;

    /// How a backend's result differs from the reference backend's, or blank if it is close enough.
    std::string faultOn(Backend& backend, const std::vector<float>& expected) const;
};

/// The table that every backend must pass, for Float32 weights and for its own compact ones: Int8Panels, with
/// which come low-rank shortlists, or Float16, with which come blank rows.
std::vector<OpCase> opCases(Format compact);

}  // namespace dragoman
