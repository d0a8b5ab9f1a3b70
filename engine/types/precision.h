#pragma once

#include <string_view>

namespace dragoman {

/// How weights are stored and multiplied. Float16 is only for GPUs.
enum class Precision { Int8, Float32, Float16 };

constexpr std::string_view nameOf(Precision precision) {
    return precision == Precision::Int8 ? "int8" : precision == Precision::Float16 ? "float16" : "float32";
}

}  // namespace dragoman
