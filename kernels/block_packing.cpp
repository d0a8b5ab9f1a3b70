#include "kernels/block_packing.h"

#include <cstring>

#include "kernels/half.h"

namespace dragoman {
namespace {

float halfAt(const std::byte* bytes) {
    std::uint16_t half = 0;
    std::memcpy(&half, bytes, sizeof half);
    return halfToFloat(half);
}

void putHalf(float value, std::byte* bytes) {
    const std::uint16_t half = floatToHalf(value);
    std::memcpy(bytes, &half, sizeof half);
}

}  // namespace

WeightBlock eightBitBlockOf(std::span<const float> values) {
    std::array<float, blockColumns> padded{};
    std::ranges::copy(values, padded.begin());
    float largest = 0;
    for (const float value : padded) largest = std::max(largest, std::abs(value));
    WeightBlock block{halfToFloat(floatToHalf(largest / 127))};
    const float inverse = block.scale > 0 ? 1 / block.scale : 0;
    std::ranges::transform(padded, block.levels.begin(), [inverse](float value) {
        const float level = std::clamp(value * inverse, -127.0F, 127.0F) + 0x1.8p23F - 0x1.8p23F;
        return static_cast<std::uint8_t>(static_cast<int>(level) + levelOfZero);
    });
    return block;
}

void packBlock(const BlockPlaces& places, Index row, Index block, const WeightBlock& weights,
               std::byte* matrix) {
    std::array<std::uint8_t, blockColumns> bytes = weights.levels;
    for (Index i = 0; places.isFourBit && i < blockColumns / 2; ++i)
        bytes[i] |= bytes[i + blockColumns / 2] << 4U;
    std::byte* levels = matrix + places.levels(row, block);
    for (Index quad = 0; quad < places.levelBytes() / stripQuadBytes; ++quad)
        std::memcpy(levels + quad * stripQuadBytes, &bytes[quad * quadColumns], quadColumns);
    putHalf(weights.scale, matrix + places.scale(row, block));
    if (places.isFourBit) putHalf(weights.offset, matrix + places.offset(row, block));
}

void unpackBlocks(const BlockPlaces& places, const std::byte* matrix, Index row, std::span<float> values) {
    for (Index block = 0; block * blockColumns < std::ssize(values); ++block) {
        const float scale = halfAt(matrix + places.scale(row, block));
        const float offset =
            places.isFourBit ? halfAt(matrix + places.offset(row, block)) : -levelOfZero * scale;
        for (Index i = block * blockColumns; i < std::min((block + 1) * blockColumns, std::ssize(values));
             ++i)
            values[i] = scale * static_cast<float>(places.levelIn(matrix, row, i)) + offset;
    }
}

}  // namespace dragoman
