#pragma once

#include <cstdint>
#include <string>

namespace dragoman {

struct GpuCard {
    int index = 0;
    std::string name;
    std::string uuid;
    std::uint64_t memoryBytes = 0;
    int capability = 0;   // 86 for 8.6
    std::string problem;  // why it cannot be used, if it cannot
};

/// Such as "GPU 0 (NVIDIA T4)".
inline std::string nameOf(const GpuCard& card) {
    return "GPU " + std::to_string(card.index) + " (" + card.name + ")";
}

}  // namespace dragoman
