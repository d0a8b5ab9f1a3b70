#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/types/precision.h"
#include "kernels/gpu_card.h"

namespace dragoman {

/// Where a model is to run.
struct DeviceChoice {
    /// Auto takes a GPU that proves itself, and else the CPU. Gpu never runs on the CPU.
    enum class Kind { Cpu, Auto, Gpu };

    Kind kind = Kind::Cpu;
    std::vector<int> cards;  // with none, the usable one with the most memory

    /// From "auto", "cpu", "cuda" or "cuda:N[,N…]".
    static std::optional<DeviceChoice> parse(std::string_view text);
    std::string text() const;

    bool operator==(const DeviceChoice&) const = default;
};

/// Where some models run.
struct DevicesUsed {
    std::vector<GpuCard> cards;
    bool hasCpu = false;
    Precision gpuPrecision = Precision::Float16;  // of the first model that is on a card

    /// Those of one more model, or with none the CPU.
    void add(const std::vector<GpuCard>& more, Precision precision) {
        hasCpu |= more.empty();
        if (cards.empty()) gpuPrecision = precision;
        for (const GpuCard& card : more)
            if (std::ranges::count(cards, card.index, &GpuCard::index) == 0) cards.push_back(card);
    }
};

class Gpus;
/// With the plug-in that DRAGOMAN_CUDA_PLUGIN names, or else the one beside the program.
std::shared_ptr<Gpus> gpusOfThisComputer();

}  // namespace dragoman
