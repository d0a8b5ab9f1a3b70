#include "kernels/op_table/decoder_cases.h"

#include <fmt/core.h>

#include <numeric>
#include <optional>

#include "kernels/block_packing.h"
#include "kernels/op_table/operands.h"

namespace dragoman {
namespace {

/// The first row has only the largest level, which is where a sum would saturate.
Tensor weightBlocks(Backend& backend, Operands& make, const Layout& layout) {
    const auto bytes = std::make_shared<std::vector<std::byte>>(byteSize(layout));
    const int levels = layout.format == Format::Blocks4 ? 16 : 256;
    for (Index row = 0; row < layout.rows; ++row)
        for (Index block = 0; block * blockColumns < layout.columns; ++block) {
            const std::vector<float> drawn = make.values(2, 0.05F);
            WeightBlock weights{drawn[0] / static_cast<float>(levels), drawn[1]};
            for (std::uint8_t& level : weights.levels)
                level = static_cast<std::uint8_t>(row == 0 ? levels - 1 : make.below(levels));
            packBlock(BlockPlaces(layout), row, block, weights, bytes->data());
        }
    return backend.adopt(layout, {bytes, bytes->data()});
}

std::vector<float> blockProduct(Backend& backend, const Layout& layout, Index rows) {
    Operands make(backend);
    const Projection projection{weightBlocks(backend, make, layout),
                                make.tensor({Format::Float32, layout.rows, 1})};
    std::vector<float> inputs = make.values(rows * layout.columns);
    std::fill_n(inputs.begin(), layout.columns, -1.0F);
    inputs.back() = 300;
    const Tensor output = make.tensor({Format::Float32, rows, layout.rows + 5});
    backend.linear({.input = make.packed({Format::Float32, rows, layout.columns}, inputs),
                    .rows = rows,
                    .projection = projection,
                    .combine = Combine::Add,
                    .output = output,
                    .firstColumn = 5});
    return make.read({output});
}

std::vector<float> groupedAttention(Backend& backend, int headSize, int window, int keys) {
    constexpr int heads = 6;
    constexpr int recorded = 7;
    Operands make(backend);
    std::vector<KvSlot> slots(3 + keys);
    std::iota(slots.rbegin(), slots.rend(), 0);
    const Tensor queries = make.tensor({Format::Float32, 3, heads * headSize});
    const Tensor output = backend.allocate(queries);
    const Tensor weights = make.tensor({Format::Float32, 3, recorded});
    const AttentionRecord record{make.array<int>({-1, -1, -1, -1, 0, -1}),
                                 make.array<int>({0, recorded, 2 * recorded}),
                                 {weights.data(), 3 * recorded},
                                 make.array(std::vector(3, KeyRange{0, recorded}))};
    backend.attend({.queries = queries,
                    .keys = make.array<KeyRange>({{0, 9}, {0, 23}, {3, keys}}),
                    .slots = make.array(slots),
                    .cache = make.tensor({Format::Float16, 3 + keys, 4 * headSize}),
                    .heads = heads,
                    .headSize = headSize,
                    .scale = 0.2F,
                    .distanceBias = {},
                    .output = output,
                    .record = &record,
                    .groupSize = 3,
                    .window = window,
                    .softCap = 2});
    return make.read({output, weights});
}

std::vector<float> rotation(Backend& backend, Index headSize, bool pairsNeighbours,
                            std::optional<bool> normalizesFirst) {
    Operands make(backend);
    std::vector<float> table = make.values(5 * headSize, 3);
    for (Index i = 0; i < std::ssize(table); ++i)
        if (i % headSize < headSize / 2) {
            table[i + headSize / 2] = std::sin(table[i]);
            table[i] = std::cos(table[i]);
        }
    const auto norm = [&] {
        return normalizesFirst ? make.norm(NormKind::RootMeanSquare, headSize) : Norm();
    };
    const Tensor values = make.tensor({Format::Float32, 3, 4 * headSize});
    backend.rotate({values, make.array<int>({4, 0, 2}), 2, 1,
                    make.packed({Format::Float32, 5, headSize}, table), pairsNeighbours, norm(), norm(),
                    normalizesFirst.value_or(false)});
    return make.read({values});
}

std::vector<float> normWithSum(Backend& backend) {
    Operands make(backend);
    const Tensor values = make.tensor({Format::Float32, 4, 72});
    const Tensor sum = make.tensor(values);
    backend.normalize({make.norm(NormKind::RootMeanSquare, values.columns), values, 3, &sum});
    return make.read({values, sum});
}

std::vector<float> cappedPrediction(Backend& backend) {
    constexpr int best = 3;
    Operands make(backend);
    const auto results = make.array(std::vector<ScoredToken>(2 * best));
    backend.predict({.input = make.tensor({Format::Float32, 2, 64}),
                     .projection = {weightBlocks(backend, make, {Format::Blocks4, 300, 64})},
                     .constraints = make.array(std::vector<TokenConstraint>(2)),
                     .best = best,
                     .results = results,
                     .softCap = 1.5F});
    return make.read(results);
}

}  // namespace

void addDecoderCases(std::vector<OpCase>& cases) {
    for (const Format format : {Format::Blocks8, Format::Blocks4})
        for (const Index rows : {1, 2, 3, 4, 5, 6, 17}) {
            const Layout layout{format, 70 + rows, rows % 2 == 0 ? 96 : 200};
            cases.push_back(
                {fmt::format("linear, blocks of {} bits, {} rows", format == Format::Blocks8 ? 8 : 4, rows),
                 2e-4F, [=](Backend& backend) { return blockProduct(backend, layout, rows); }});
        }
    for (const auto& [size, window, keys] :
         {std::tuple{24, 0, 47}, {64, 20, 47}, {128, 5, 47}, {80, 0, maxKeys + 70}})
        cases.push_back({fmt::format("attend, grouped heads of {}, window {}, {} keys", size, window, keys),
                         2e-5F, [size = size, window = window, keys = keys](Backend& backend) {
                             return groupedAttention(backend, size, window, keys);
                         }});
    cases.push_back(
        {"rotate neighbours", 2e-5F, [](Backend& backend) { return rotation(backend, 6, true, {}); }});
    for (const bool isFirst : {false, true})
        cases.push_back({fmt::format("rotate, with the norm {}", isFirst ? "before" : "after"), 2e-5F,
                         [=](Backend& backend) { return rotation(backend, 80, false, isFirst); }});
    cases.push_back({"norm, added to a sum", 2e-5F, normWithSum});
    cases.push_back({"predict, with a soft cap", 2e-4F, cappedPrediction});
}

}  // namespace dragoman
