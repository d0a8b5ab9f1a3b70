#include "kernels/op_table/op_cases.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <optional>

#include "kernels/op_table/decoder_cases.h"
#include "kernels/op_table/fusion_cases.h"
#include "kernels/op_table/operands.h"

namespace dragoman {
namespace {

using Values = std::vector<float>;
using enum Format;

struct LinearCase {
    Layout weights;
    Index rows = 0;
    Activation activation = Activation::None;
    Combine combine = Combine::Assign;
    std::optional<NormKind> norm;
    std::function<void(Values& input, Values& weights)> reshape;

    Values operator()(Backend& backend) const {
        Operands make(backend, weights.format);
        Values inputs = make.values(rows * weights.columns);
        Values matrix = make.values(weights.rows * weights.columns, 0.1F);
        if (reshape) reshape(inputs, matrix);
        const Tensor output = make.tensor({Float32, rows + 1, weights.rows});  // the last row must not change
        const Norm before = make.norm(norm.value_or(NormKind::Layer), weights.columns);
        backend.linear({make.packed({Float32, rows, weights.columns}, inputs),
                        rows,
                        norm ? &before : nullptr,
                        {make.packed(weights, matrix), make.tensor({Float32, weights.rows, 1})},
                        activation,
                        combine,
                        output});
        return make.read({output});
    }
};

void mostlyZero(Values& input, Values& /*weights*/) {
    for (float& value : input) value = value > 1.9F ? value : 0;
}

/// The largest bytes against runs of the largest weights: what would saturate a 16-bit sum.
void extreme(Values& input, Values& weights) {
    std::ranges::fill(input, 1);
    for (std::size_t i = 0; i < weights.size(); ++i) weights[i] = i / 128 % 2 == 0 ? 1 : -1;
}

/// As T5's feed-forward layers give: far beyond float16.
void huge(Values& input, Values& /*weights*/) {
    for (std::size_t i = 0; i < input.size(); i += 2) input[i] *= 0x1p20F;
}

void addInt8Cases(std::vector<OpCase>& cases) {
    for (const Index rows : {1, 2, 3, 5, 6, 7, 13, 70})
        cases.push_back({"extreme bytes", 0,
                         LinearCase{.weights = {Int8Panels, 576, 128}, .rows = rows, .reshape = extreme}});
    // Around the sizes of a matrix unit's registers.
    for (const Index rows : {8, 16, 17, 32, 33, 49, 330})
        cases.push_back({fmt::format("{} rows", rows), 0,
                         LinearCase{{Int8Panels, 100, 130}, rows, Activation::Relu, Combine::Add}});
    // Against bytes of 255, these weights leave each 16-bit sum a low byte of 255: the most that can add up.
    const auto fullLowBytes = [](Values& input, Values& weights) {
        std::ranges::fill(input, 1);
        for (std::size_t i = 0; i < weights.size(); ++i) weights[i] = i % 8 == 0 ? 1 : i % 8 == 2 ? 127 : 0;
    };
    for (const Index depth : {2048, 2112})
        cases.push_back({fmt::format("depth {}", depth), 0,
                         LinearCase{.weights = {Int8Panels, 64, depth}, .rows = 4, .reshape = fullLowBytes}});
}

void addLinearCases(std::vector<OpCase>& cases, Format compact) {
    // A GPU scales a sum and adds its bias with one rounding.
    const float exact = compact == Int8Panels ? 0 : 1e-4F;
    for (const Index rows : {1, 2, 3, 5, 6, 7, 13, 70}) {
        for (const auto& [outputs, inputs] : {std::pair<Index, Index>{1, 1}, {67, 45}, {580, 192}}) {
            const std::string shape = fmt::format("{}x{}x{}", rows, outputs, inputs);
            cases.push_back({"int8 " + shape, exact, LinearCase{{Int8Panels, outputs, inputs}, rows}});
            cases.push_back({"sparse " + shape, exact,
                             LinearCase{.weights = {compact, outputs, inputs},
                                        .rows = rows,
                                        .combine = Combine::Add,
                                        .reshape = mostlyZero}});
            cases.push_back({"float " + shape, 1e-4F, LinearCase{{Float32, outputs, inputs}, rows}});
            cases.push_back({"half " + shape, 1e-4F, LinearCase{{Float16, outputs, inputs}, rows}});
        }
    }
    cases.push_back({"huge inputs", 1e-4F * 0x1p20F,
                     LinearCase{.weights = {Float16, 9, 1100}, .rows = 3, .reshape = huge}});
    for (const Format format : {compact, Float32}) {
        using enum Activation;
        for (const Activation activation : {Relu, Swish, GeluErf, GeluTanh, GeluSigmoid})
            for (const Combine combine : {Combine::Assign, Combine::Add, Combine::Multiply})
                cases.push_back({"epilogue", 1e-4F, LinearCase{{format, 75, 64}, 9, activation, combine}});
        // A last-place difference in a norm can move a byte by one level, and float16 rounds what it gives.
        for (const NormKind kind : {NormKind::Layer, NormKind::RootMeanSquare})
            cases.push_back({"fused norm",
                             format == Float32   ? 1e-4F
                             : format == Float16 ? 4e-3F
                                                 : 2e-2F,
                             LinearCase{.weights = {format, 70, 100}, .rows = 20, .norm = kind}});
    }
}

/// The depths at which rows stop fitting a block's shared memory, and a shape for cuBLAS's larger kernels.
void addLargeLinearCases(std::vector<OpCase>& cases) {
    cases.push_back({"huge inputs", 1e-4F * 0x1p20F,
                     LinearCase{.weights = {Float16, 9, 1104}, .rows = 3, .reshape = huge}});
    for (const Format format : {Float32, Float16, Int8Panels}) {
        for (const Index depth : {6200, 12400})
            cases.push_back({fmt::format("depth {}", depth), 1e-3F, LinearCase{{format, 20, depth}, 7}});
        cases.push_back({"many outputs", 1e-4F, LinearCase{{format, 16500, 8}, 2}});
    }
    for (const Format format : {Float16, Int8Panels})
        cases.push_back({"512 rows", 2e-4F, LinearCase{{format, 1024, 256}, 512}});
}

OpCase attentionCase(Format format, int heads, int headSize, Index reach, bool isEncoder) {
    return {
        fmt::format("attention {}x{}, reach {}", heads, headSize, reach), 2e-4F, [=](Backend& backend) {
            Operands make(backend);
            const Index width = Index{heads} * headSize;
            std::vector<KvSlot> stored(60);
            std::iota(stored.rbegin(), stored.rend(), 0);
            const Tensor cache = backend.allocate({format, 60, 2 * width});
            const Tensor headScales = backend.allocate({Float32, 60, 2 * Index{heads}});
            const Tensor* scales = format == Int8 ? &headScales : nullptr;
            backend.writeKvCache(
                {make.tensor({Float32, 60, 3 * width}), width, make.array(stored), cache, scales});

            std::vector<KvSlot> slots(maxKeys + 50);
            for (KvSlot& slot : slots) slot = make.below(60);
            std::vector<KeyRange> keys;
            std::vector<int> positions;
            for (const int count : {1, 2, 7, 8, 16, 17, 33, 50, heads == 1 ? maxKeys : 3}) {
                // Runs of rows with the same keys, as in an encoder or a beam.
                keys.insert(keys.end(), 1 + count % 5, {make.below(50), count});
                while (positions.size() < keys.size()) positions.push_back(make.below(count));
            }
            const Tensor output = backend.allocate({Float32, std::ssize(keys), width});
            std::vector<int> planes(heads, -1);
            planes.front() = 1;
            planes.back() = 0;
            std::vector<int> starts;
            int recorded = 0;
            for (const KeyRange& each : keys) {
                starts.push_back(starts.size() == 3 ? -1 : recorded);
                recorded += 2 * each.count + 1;
            }
            const Tensor weights = make.tensor({Float32, 1, recorded});
            const AttentionRecord record{
                make.array(planes), make.array(starts), {weights.data(), static_cast<std::size_t>(recorded)}};
            const DistanceVectors vectors{make.tensor({Float32, 7, headSize}),
                                          make.tensor({Float32, 7, headSize})};
            backend.attend({make.tensor({Float32, std::ssize(keys), 3 * width}), make.array(keys),
                            make.array(slots), cache, heads, headSize, 0.3F,
                            reach > 0 ? make.tensor({Float32, heads, 2 * reach + 1}) : Tensor{},
                            make.array(positions), output, &record,
                            heads % 2 == 1 && reach == 0 ? &vectors : nullptr, maxKeys, scales, isEncoder});
            return make.read({output, weights});
        }};
}

void addAttentionCases(std::vector<OpCase>& cases, bool hasInt8) {
    for (const auto& [heads, size] : {std::pair{8, 64}, {3, 32}, {5, 20}, {1, 128}}) {
        for (const Index reach : {0, 19}) {
            for (const Format format : {Float32, Float16})
                for (const bool isEncoder : {false, true})
                    cases.push_back(attentionCase(format, heads, size, reach, isEncoder));
            if (hasInt8) cases.push_back(attentionCase(Int8, heads, size, reach, false));
        }
    }
}

OpCase recurrenceCase(Index width) {
    return {
        "recurrence", 1e-5F, [=](Backend& backend) {
            Operands make(backend);
            const Tensor cells = make.tensor({Float32, 8, width});
            const Tensor output = make.tensor({Float32, 5, width});
            backend.recur({make.tensor({Float32, 4, 2 * width}, 4), make.array<KvSlot>({noKvSlot, 3, 7, 7}),
                           make.array<KvSlot>({3, 0, 1, 5}), cells, output});
            return make.read({output, cells});
        }};
}

/// A blank row between two others must write no slot and no result, and must not make a value that is not a
/// number.
OpCase blankRowCase() {
    return {"blank rows", 1e-5F, [](Backend& backend) {
                Operands make(backend);
                const auto slots = make.array<KvSlot>({1, noKvSlot, 0});
                const Tensor input = make.tensor({Float32, 3, 16});
                const Tensor cache = make.tensor({Float32, 2, 16});
                const Tensor cells = make.tensor({Float32, 3, 8});
                const Tensor output = make.tensor({Float32, 3, 8});
                backend.writeKvCache({input, 0, slots, cache});
                backend.attend({input,
                                make.array<KeyRange>({{0, 1}, {}, {2, 1}}),
                                slots,
                                cache,
                                2,
                                4,
                                1,
                                Tensor{},
                                {},
                                output});
                backend.recur({input, make.array<KvSlot>({2, noKvSlot, noKvSlot}), slots, cells, output});
                const auto results = make.array(std::vector<ScoredToken>(3));
                backend.predict({output, make.projection({Float32, 40, 8}), nullptr,
                                 make.array<TokenConstraint>({{}, {.isBlank = true}, {}}), 1, results});
                Values found = make.read({cache, cells, output});
                std::ranges::copy(make.read(results), std::back_inserter(found));
                return found;
            }};
}

/// The values come back through attention over one key.
OpCase clampCase() {
    return {"clamped cache", 0, [](Backend& backend) {
                Operands make(backend);
                const auto slots = make.array<KvSlot>({0});
                const Tensor cache = backend.allocate({Float16, 1, 8});
                const Tensor input = make.packed({Float32, 1, 8}, {0, 0, 0, 0, 1e6F, -7e4F, 65504, 0.1F});
                const Tensor output = backend.allocate({Float32, 1, 4});
                backend.writeKvCache({input, 0, slots, cache});
                backend.attend(
                    {input, make.array<KeyRange>({{0, 1}}), slots, cache, 1, 4, 1, Tensor{}, {}, output});
                return make.read({output});
            }};
}

/// The output layer's weights and `rows` of its input. For Float16 they are so coarse that each sum is exact
/// in float16, which therefore reorders no tokens.
std::pair<Values, Values> outputOperands(Operands& make, const Layout& weights, Index rows) {
    std::pair operands{make.values(weights.rows * weights.columns, 0.4F),
                       make.values(rows * weights.columns)};
    if (weights.format != Float16) return operands;
    for (float& weight : operands.first) weight = std::round(16 * weight) / 16;
    for (float& input : operands.second) input = std::round(input);
    return operands;
}

OpCase shortlistCase(Format format, int best, Index rows = 6, Index vocabulary = 300) {
    return {fmt::format("best {} of a shortlist of {}", best, vocabulary), 1e-4F, [=](Backend& backend) {
                Operands make(backend);
                const auto [matrix, input] = outputOperands(make, {format, vocabulary, 70}, rows);
                const Projection output{make.packed({format, vocabulary, 70}, matrix),
                                        make.tensor({Float32, vocabulary, 1})};
                const Tensor weightRows =
                    make.packed({format == Int8Panels ? Int8Rows : format, vocabulary, 70}, matrix);
                const auto banned = make.array<TokenId>({0, 1});
                std::vector<std::vector<TokenId>> lists(rows);
                std::vector<TokenConstraint> constraints;
                for (Index row = 0; row < rows; ++row) {
                    for (Index token = 0; token < vocabulary; token += 1 + 25 * row)
                        lists[row].push_back(static_cast<TokenId>(token));
                    constraints.push_back({banned, {}, row == 2 ? 51 : noToken, make.array(lists[row])});
                }
                const auto results = make.array(std::vector<ScoredToken>(rows * best));
                backend.predict({make.packed({Float32, rows, 70}, input), output, nullptr,
                                 make.array(constraints), best, results, &weightRows});
                return make.read(results);
            }};
}

OpCase predictionCase(Format format, Index vocabulary, int best, float margin) {
    return {
        fmt::format("prediction {} of {}, margin {}", best, vocabulary, margin), 1e-4F,
        [=](Backend& backend) {
            Operands make(backend);
            const Index rows = vocabulary >= 10000 ? 3 : margin > 0 ? 67 : 23;
            constexpr Index width = 64;
            const auto [matrix, input] = outputOperands(make, {format, vocabulary, width}, rows);
            const Projection output{make.packed({format, vocabulary, width}, matrix),
                                    make.tensor({Float32, vocabulary, 1})};
            LowRankShortlist lowRank;
            if (margin > 0)
                lowRank = {make.projection({Int8Panels, 32, width}),
                           make.projection({Int8Panels, vocabulary, 32}),
                           make.packed({Int8Rows, vocabulary, width}, matrix),
                           vocabulary > 128 ? 128 : 0,
                           12,
                           40,
                           margin,
                           1.5F};
            const auto banned = make.array<TokenId>({0, static_cast<TokenId>(vocabulary - 1)});
            const auto considered = make.array<TokenId>({0, 2, 2, 3, static_cast<TokenId>(vocabulary / 2)});
            std::vector<TokenConstraint> constraints(rows);
            for (Index row = 0; row < rows; row += 2) constraints[row] = {banned, considered};
            for (Index row = 0; row < rows; row += 3)
                constraints[row].forced = row == 0 ? 0 : make.below(vocabulary);

            const auto results = make.array(std::vector<ScoredToken>(rows * best));
            backend.predict({make.packed({Float32, rows, width}, input), output,
                             margin > 0 ? &lowRank : nullptr, make.array(constraints), best, results});
            return make.read(results);
        }};
}

OpCase embeddingCase(Format format) {
    // A fused multiply-add rounds once.
    return {"embedding", format == Int8Rows ? 0 : 1e-6F, [=](Backend& backend) {
                Operands make(backend);
                const Tensor output = backend.allocate({Float32, 3, 50});
                backend.embed({make.tensor({format, 90, 50}), make.array<TokenId>({89, noToken, 7}), 2.5F,
                               make.tensor({Float32, 6, 50}), make.array<int>({0, 5, 1}), output});
                return make.read({output});
            }};
}

OpCase normCase(NormKind kind, Index width) {
    return {"norm", 1e-5F, [=](Backend& backend) {
                Operands make(backend);
                const Tensor values = make.tensor({Float32, 30, width}, 50);
                backend.normalize({make.norm(kind, width), values, 29});
                return make.read({values});
            }};
}

}  // namespace

std::string OpCase::faultOn(Backend& backend, const Values& expected) const {
    const Values actual = run(backend);
    const auto [got, wanted] = std::ranges::mismatch(
        actual, expected, [&](float a, float b) { return std::abs(a - b) <= tolerance; });
    if (got == actual.end()) return {};
    return fmt::format("in the case \"{}\", value {} is {} and should be {}", name, got - actual.begin(),
                       *got, *wanted);
}

std::vector<OpCase> opCases(OpTable table) {
    const bool isCpu = table == OpTable::Cpu;
    std::vector formats{Float32, Int8Panels};
    if (!isCpu) formats.push_back(Float16);
    std::vector cases{clampCase()};
    for (const Format format : formats)
        cases.push_back(embeddingCase(format == Int8Panels ? Int8Rows : format));
    cases.push_back(embeddingCase(Format::Blocks8));
    for (const NormKind kind : {NormKind::Layer, NormKind::RootMeanSquare})
        for (const Index width : {3, 64, 77, 1030}) cases.push_back(normCase(kind, width));
    addLinearCases(cases, formats.back());
    isCpu ? addInt8Cases(cases) : cases.push_back(blankRowCase());
    for (const Index width : {3, 64, 77, 300}) cases.push_back(recurrenceCase(width));
    addAttentionCases(cases, isCpu);
    for (const Format format : formats) {
        const bool isCpuInt8 = isCpu && format == Int8Panels;
        for (const int best : {1, 5}) cases.push_back(shortlistCase(format, best));
        if (isCpuInt8) cases.push_back(shortlistCase(format, 1, 130, 9000));
        cases.push_back(predictionCase(format, 20011, 9, 0));
        for (const Index vocabulary : {5, 1300}) {
            for (const int best : {1, 5, maxBeamSize + 1}) {
                cases.push_back(predictionCase(format, vocabulary, best, 0));
                if (!isCpuInt8) continue;
                for (const float margin : {2.0F, 5.0F, 30.0F})
                    cases.push_back(predictionCase(format, vocabulary, best, margin));
            }
        }
    }
    addDecoderCases(cases);
    if (isCpu) return cases;
    addFusionCases(cases);
    addLargeLinearCases(cases);
    return cases;
}

}  // namespace dragoman
