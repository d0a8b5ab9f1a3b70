#pragma once

#include "kernels/block_packing.h"
#include "kernels/cuda/stream.h"

// On a card a matrix lies row after row. Tensor cores want a multiple of 8 outputs, which a vocabulary seldom
// is, so weights get rows of zeros. Int8Rows has enough of those already. Blocks lie as on the host, where a
// strip's rows are just a warp's lanes.
namespace dragoman::cuda {

/// What a product's sums need for each output.
struct OutputScaling {
    const float* scales = nullptr;       // of int8 weights
    const std::int32_t* sums = nullptr;  // likewise
    const float* bias = nullptr;         // optional
};

struct DeviceWeights {
    DeviceWeights() = default;
    explicit DeviceWeights(const Tensor& weights, const Tensor& bias = {});

    constexpr BlockPlaces blocks() const { return BlockPlaces({format, outputs, depth}); }

    Format format = Format::Float32;  // any but Int8Panels
    const void* values = nullptr;
    int outputs = 0;
    int paddedOutputs = 0;
    int depth = 0;
    int stride = 0;
    OutputScaling scaling;
};

constexpr int valueBytes(Format format) {
    return format == Format::Float32 ? 4 : format == Format::Float16 ? 2 : 1;
}

/// Waits until they are on the card. Int8Panels become Int8Rows.
Tensor uploadWeights(Stream& stream, const Layout& layout, const std::byte* bytes);

}  // namespace dragoman::cuda
