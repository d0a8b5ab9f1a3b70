#pragma once

#include <string_view>

namespace dragoman {

/// How weights are stored and multiplied. Int8 is for CPUs, and Float16 for GPUs.
enum class Precision { Int8, Float32, Float16 };

constexpr std::string_view nameOf(Precision precision) {
    return precision == Precision::Int8 ? "int8" : precision == Precision::Float16 ? "float16" : "float32";
}

/// A GPU has float16 where the CPU has int8.
constexpr Precision precisionOnGpu(Precision onCpu) {
    return onCpu == Precision::Int8 ? Precision::Float16 : onCpu;
}

}  // namespace dragoman
