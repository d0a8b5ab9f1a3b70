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

/// Both have Float32, int8 and blocks for weights. A CPU's has low-rank shortlists and an int8 KV cache. A
/// GPU's has Float16 for all weights, blank rows, and the runs of ops that it fuses.
enum class OpTable { Cpu, Gpu };

std::vector<OpCase> opCases(OpTable table);

}  // namespace dragoman
