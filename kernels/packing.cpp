#include "kernels/packing.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "kernels/block_packing.h"
#include "kernels/half.h"

namespace dragoman {
namespace {

/// `row` is padded with zeros to whole eights.
float limitedScale(std::span<const float> row) {
    using Four = float __attribute__((vector_size(16)));
    const auto larger = [](Four a, Four b) { return a > b ? a : b; };
    Four widths{};
    for (std::size_t first = 0; first < row.size(); first += 8) {
        // Each of the two groups, as it is and negated.
        Four sums{};
        for (const std::size_t i : {first, first + 1, first + 4, first + 5})
            sums += larger(Four{row[i], row[i + 2], -row[i], -row[i + 2]}, Four{});
        widths = larger(widths, sums);
    }
    const float widest = std::max({minRange, widths[0], widths[1], widths[2], widths[3]});
    // Rounding adds at most one half to each of the four, so their whole-number sum stays within 128.
    return widest / 126.9F;
}

}  // namespace

void packRows(const Layout& layout, Index firstRow, std::span<const float> values, std::byte* matrix) {
    if (layout.format == Format::Float32) {
        std::memcpy(matrix + firstRow * layout.columns * 4, values.data(), values.size_bytes());
        return;
    }
    if (layout.format == Format::Float16) {
        std::ranges::transform(values, reinterpret_cast<std::uint16_t*>(matrix) + firstRow * layout.columns,
                               [](float value) { return floatToHalf(value); });
        return;
    }
    if (layout.format == Format::Blocks8) {
        const BlockPlaces places(layout);
        for (Index row = 0; row < std::ssize(values) / layout.columns; ++row)
            for (Index first = 0; first < layout.columns; first += blockColumns)
                packBlock(places, firstRow + row, first / blockColumns,
                          eightBitBlockOf(values.subspan(row * layout.columns + first,
                                                         std::min(blockColumns, layout.columns - first))),
                          matrix);
        return;
    }
    const Int8Matrix parts(layout, matrix);
    std::vector<float> source(parts.depth);
    std::vector<std::int8_t> bytes(parts.depth);
    for (Index i = 0; i < std::ssize(values) / layout.columns; ++i) {
        std::ranges::copy(values.subspan(i * layout.columns, layout.columns), source.begin());
        const Index row = firstRow + i;
        const float scale = limitedScale(source);
        std::int32_t sum = 0;
        std::ranges::transform(source, bytes.data(), [&sum, scale](float value) {
            // Rounds as lrint() does, in a way that the compiler can vectorise.
            const auto level = static_cast<std::int32_t>(value / scale + 0x1.8p23F - 0x1.8p23F);
            sum += level;
            return static_cast<std::int8_t>(level);
        });
        std::byte* quad = matrix + parts.offset(row, 0);
        const Index step = parts.offset(row, quadColumns) - parts.offset(row, 0);
        for (Index column = 0; column < parts.depth; column += quadColumns, quad += step)
            std::memcpy(quad, &bytes[column], quadColumns);
        const_cast<float&>(parts.scales[row]) = scale;
        const_cast<std::int32_t&>(parts.sums[row]) = sum;
    }
}

void unpackRow(const Layout& layout, const std::byte* matrix, Index row, float* values) {
    if (layout.format == Format::Float32) {
        std::memcpy(values, matrix + row * layout.columns * 4, layout.columns * 4);
        return;
    }
    if (layout.format == Format::Float16) {
        const auto* halves = reinterpret_cast<const std::uint16_t*>(matrix) + row * layout.columns;
        std::transform(halves, halves + layout.columns, values, halfToFloat);
        return;
    }
    if (hasBlocks(layout.format))
        return unpackBlocks(BlockPlaces(layout), matrix, row, std::span(values, layout.columns));
    const Int8Matrix parts(layout, matrix);
    for (Index column = 0; column < layout.columns; ++column)
        values[column] = parts.scales[row] * static_cast<float>(parts.weights[parts.offset(row, column)]);
}

}  // namespace dragoman
