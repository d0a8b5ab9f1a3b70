#include "kernels/cuda/weight_layout.h"

#include <cstring>

namespace dragoman::cuda {
namespace {

Index paddedRows(const Layout& layout) {
    return roundUp(layout.rows,
                   layout.format == Format::Int8Rows || hasBlocks(layout.format) ? int8Block : 8);
}

std::vector<std::byte> rowsOfPanels(const Layout& layout, const std::byte* bytes) {
    const Int8Matrix panels(layout, bytes);
    std::vector<std::byte> rows(bytes, bytes + byteSize(layout));  // with the scales and sums
    for (Index row = 0; row < roundUp(layout.rows, int8Block); ++row)
        for (Index column = 0; column < panels.depth; column += quadColumns)
            std::memcpy(&rows[row * panels.depth + column], bytes + panels.offset(row, column), quadColumns);
    return rows;
}

}  // namespace

DeviceWeights::DeviceWeights(const Tensor& weights, const Tensor& bias)
    : format(weights.format),
      values(weights.data()),
      outputs(static_cast<int>(weights.rows)),
      paddedOutputs(static_cast<int>(paddedRows(weights))),
      depth(static_cast<int>(weights.columns)),
      stride(depth),
      scaling{.bias = bias.data()} {
    if (hasBlocks(format)) stride = static_cast<int>(roundUp(depth, int8Block));
    if (format != Format::Int8Rows) return;
    const Int8Matrix parts(weights, weights.data<std::byte>());
    stride = static_cast<int>(parts.depth);
    scaling = {parts.scales, parts.sums, bias.data()};
}

Tensor uploadWeights(Stream& stream, const Layout& layout, const std::byte* bytes) {
    if (layout.format == Format::Int8Panels)
        return uploadWeights(stream, {Format::Int8Rows, layout.rows, layout.columns},
                             rowsOfPanels(layout, bytes).data());
    const auto buffer = std::make_shared<DeviceBuffer>(
        stream.device(), byteSize({layout.format, paddedRows(layout), layout.columns}));
    stream.fill({bytes, static_cast<std::size_t>(byteSize(layout))}, buffer->bytes);
    return {layout, buffer};
}

}  // namespace dragoman::cuda
