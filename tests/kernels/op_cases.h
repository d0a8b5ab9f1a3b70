#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kernels/backend.h"

namespace dragoman::testing {

/// Runs one op on operands that depend only on the case, and gives what it computed.
struct OpCase {
    std::string name;
    float tolerance = 0;  // 0: the bits must equal the reference's
    std::function<std::vector<float>(Backend&)> run;
};

/// The table that every backend must pass.
std::vector<OpCase> opCases();

}  // namespace dragoman::testing
