#include "kernels/reference/reference_backend.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <set>

#include "kernels/half.h"
#include "kernels/host_backend.h"
#include "kernels/packing.h"

namespace dragoman {
namespace {

using Row = std::vector<float>;

Row readRow(const Tensor& tensor, Index row) {
    Row values(tensor.columns);
    for (Index i = 0; i < tensor.columns; ++i)
        values[i] = tensor.format == Format::Float16 ? halfToFloat(hostRow<std::uint16_t>(tensor, row)[i])
                                                     : hostRow(tensor, row)[i];
    return values;
}

Row normalized(Row values, const Norm& norm) {
    const auto count = static_cast<double>(values.size());
    const double mean =
        norm.kind == NormKind::Layer ? std::accumulate(values.begin(), values.end(), 0.0) / count : 0;
    double variance = 0;
    for (const float value : values) variance += (value - mean) * (value - mean) / count;
    for (Index i = 0; i < std::ssize(values); ++i)
        values[i] = static_cast<float>((values[i] - mean) / std::sqrt(variance + norm.epsilon) *
                                           hostData(norm.gain)[i] +
                                       (norm.bias ? hostData(norm.bias)[i] : 0));
    return values;
}

Row floatProduct(const Row& input, const Tensor& weights) {
    Row output(weights.rows);
    for (Index row = 0; row < weights.rows; ++row)
        output[row] = static_cast<float>(
            std::inner_product(input.begin(), input.end(), readRow(weights, row).begin(), 0.0));
    return output;
}

Row int8Product(const Row& input, const Tensor& weights) {
    const auto [lowest, highest] = std::ranges::minmax(input);
    const RowScale scale = RowScale::covering(std::min(lowest, 0.0F), std::max(highest, 0.0F));
    std::vector<int> bytes;
    for (const float value : input)
        bytes.push_back(
            std::clamp(static_cast<int>(std::lrint(value * (1 / scale.scale))) + scale.zeroPoint, 0, 255));

    const Int8Matrix matrix(weights, hostData<std::byte>(weights));
    Row output(weights.rows);
    for (Index row = 0; row < weights.rows; ++row) {
        std::int32_t sum = 0;
        for (Index i = 0; i < weights.columns; ++i) sum += bytes[i] * matrix.weights[matrix.offset(row, i)];
        output[row] = scale.product(sum, matrix, row);
    }
    return output;
}

Row blockProduct(Row input, const Tensor& weights) {
    for (Index first = 0; first < weights.columns; first += blockColumns) {
        const auto block = std::span(input).subspan(first, std::min(blockColumns, weights.columns - first));
        const auto [lowest, highest] = std::ranges::minmax(block);
        const float scale = headScaleFor(std::max(-lowest, highest));
        for (float& value : block) value = scale * std::rint(value * (1 / scale));
    }
    Row output(weights.rows);
    Row values(weights.columns);
    for (Index row = 0; row < weights.rows; ++row) {
        unpackRow(weights, hostData<std::byte>(weights), row, values.data());
        output[row] = static_cast<float>(std::inner_product(input.begin(), input.end(), values.begin(), 0.0));
    }
    return output;
}

double softCapped(double value, float cap) {
    return cap > 0 ? cap * std::tanh(value / cap) : value;
}

Row projected(const Row& input, const Projection& projection) {
    const Tensor& weights = projection.weights;
    Row output = weights.format == Format::Int8Panels ? int8Product(input, weights)
                 : hasBlocks(weights.format)          ? blockProduct(input, weights)
                                                      : floatProduct(input, weights);
    for (Index i = 0; projection.bias && i < weights.rows; ++i) output[i] += hostData(projection.bias)[i];
    return output;
}

double activated(double x, Activation activation) {
    switch (activation) {
        case Activation::Relu:
            return std::max(x, 0.0);
        case Activation::Swish:
            return x / (1 + std::exp(-x));
        case Activation::GeluErf:
            return x / 2 * (1 + std::erf(x / std::numbers::sqrt2));
        case Activation::GeluTanh:
            return x / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
        case Activation::GeluSigmoid:
            return x / (1 + std::exp(-1.702 * x));
        case Activation::None:
            break;
    }
    return x;
}

template <class Range>
double logSumExp(const Range& values) {
    const double peak = std::ranges::max(values);
    double sum = 0;
    for (const double value : values) sum += std::exp(value - peak);
    return peak + std::log(sum);
}

std::vector<ScoredToken> ranked(const Row& logits, const TokenConstraint& constraint) {
    std::vector<ScoredToken> tokens;
    for (TokenId token = 0; token < std::ssize(logits); ++token)
        if (std::ranges::count(constraint.banned, token) == 0 &&
            (constraint.shortlist.empty() || std::ranges::count(constraint.shortlist, token) > 0))
            tokens.push_back({token, logits[token]});
    std::ranges::sort(tokens, ranksBefore);
    return tokens;
}

/// Removes the tokens that the low-rank shortlist drops, and returns the logits that stand in for them.
std::vector<double> applyLowRank(const PredictOp& op, const Row& input, const TokenConstraint& constraint,
                                 std::vector<ScoredToken>& tokens) {
    const LowRankShortlist& lowRank = *op.lowRank;
    const auto estimates = ranked(projected(projected(input, lowRank.reduce), lowRank.expand), constraint);
    std::set<TokenId> kept;
    const auto peak = [&] {
        const auto best =
            std::ranges::find_if(tokens, [&](const ScoredToken& each) { return kept.contains(each.token); });
        return best == tokens.end() ? std::numeric_limits<float>::lowest() : best->score;
    };
    for (TokenId token = 0; token < lowRank.exactHead; ++token) kept.insert(token);
    const float floor = peak() - lowRank.margin - LowRankShortlist::extraMargin;
    kept.insert(constraint.considered.begin(), constraint.considered.end());
    kept.insert(constraint.forced);
    const auto keepFrom = [&](float threshold, int maximum) {
        int added = 0;
        for (const ScoredToken& each : estimates)
            if (each.score >= std::max(threshold, floor) && added < maximum && kept.insert(each.token).second)
                ++added;
    };
    keepFrom(floor, lowRank.minCandidates);
    keepFrom(peak() - lowRank.margin, lowRank.maxCandidates);

    std::vector<double> tail;
    for (const ScoredToken& each : estimates)
        if (!kept.contains(each.token)) tail.push_back(each.score + std::log(lowRank.tailWeight));
    std::erase_if(tokens, [&](const ScoredToken& each) { return !kept.contains(each.token); });
    return tail;
}

Row readEntry(const AttendOp& op, KvSlot slot) {
    if (!op.scales) return readRow(op.cache, slot);
    Row values(op.cache.columns);
    for (Index i = 0; i < op.cache.columns; ++i)
        values[i] = static_cast<float>(hostRow<std::int8_t>(op.cache, slot)[i]) *
                    hostRow(*op.scales, slot)[i / op.headSize];
    return values;
}

void writeInt8Entry(const KvCacheWriteOp& op, std::span<const float> source, KvSlot slot) {
    const Index size = op.cache.columns / op.scales->columns;
    for (Index head = 0; head < op.scales->columns; ++head) {
        const auto values = source.subspan(head * size, size);
        const auto [lowest, highest] = std::ranges::minmax(values);
        const float scale = hostRow(*op.scales, slot)[head] = headScaleFor(std::max(-lowest, highest));
        std::ranges::transform(values, hostRow<std::int8_t>(op.cache, slot) + head * size, [&](float value) {
            return static_cast<std::int8_t>(std::lrint(value * (1 / scale)));
        });
    }
}

void attendOneHead(const AttendOp& op, Index row, Index head) {
    const Index first = head / op.groupSize * op.headSize;
    const Index firstOfQuery = head * op.headSize;
    const Index reach = op.distanceBias.columns / 2;
    std::vector<Row> entries;
    std::vector<double> scores;
    for (Index key = 0; key < op.keys[row].count; ++key) {
        float* entry = entries.emplace_back(readEntry(op, op.slots[op.keys[row].first + key])).data();
        for (Index i = 0; op.distanceVectors && i < op.headSize; ++i) {
            const Index distance = distanceRow(op, row, key);
            entry[first + i] += hostRow(op.distanceVectors->keys, distance)[i];
            entry[op.cache.columns / 2 + first + i] += hostRow(op.distanceVectors->values, distance)[i];
        }
        double score = op.scale * std::inner_product(entry + first, entry + first + op.headSize,
                                                     hostRow(op.queries, row) + firstOfQuery, 0.0);
        score = softCapped(score, op.softCap);
        if (op.window > 0 && key + op.window < op.keys[row].count)
            score = -std::numeric_limits<double>::infinity();
        if (op.distanceBias)
            score +=
                hostRow(op.distanceBias, head)[reach + std::clamp(key - op.positions[row], -reach, reach)];
        scores.push_back(score);
    }
    const double total = scores.empty() ? 0 : logSumExp(scores);
    if (float* weights = recordedWeights(op, row, head))
        for (const double score : std::span(scores).first(recordedKeys(op, row)))
            *weights++ = static_cast<float>(std::exp(score - total));
    for (Index i = 0; i < op.headSize; ++i) {
        double sum = 0;
        for (std::size_t key = 0; key < entries.size(); ++key)
            sum += std::exp(scores[key] - total) * entries[key][op.cache.columns / 2 + first + i];
        if (op.output.format == Format::Float16)
            hostRow<std::uint16_t>(op.output, row)[firstOfQuery + i] = floatToHalf(static_cast<float>(sum));
        else
            hostRow(op.output, row)[firstOfQuery + i] = static_cast<float>(sum);
    }
}

class ReferenceBackend final : public HostBackend {
public:
    std::string description() const override { return "reference"; }

    std::vector<std::unique_ptr<Backend>> lanes() const override {
        std::vector<std::unique_ptr<Backend>> one;
        one.push_back(makeReferenceBackend());
        return one;
    }

    void normalize(const NormOp& op) override {
        for (Index row = 0; row < op.rows; ++row)
            std::ranges::copy(normalized(readRow(op.values, row), op.norm), hostRow(op.values, row));
        for (Index i = 0; op.sum && i < op.rows * op.values.columns; ++i)
            hostData(*op.sum)[i] += hostData(op.values)[i];
    }

    void linear(const LinearOp& op) override {
        for (Index row = 0; row < op.rows; ++row) {
            const Row input = readRow(op.input, row);
            float* output = hostRow(op.output, row) + op.firstColumn;
            for (const float sum : projected(op.norm ? normalized(input, *op.norm) : input, op.projection)) {
                auto value = static_cast<float>(activated(sum, op.activation));
                if (op.combine == Combine::Add) value += *output;
                if (op.combine == Combine::Multiply) value *= *output;
                *output++ = value;
            }
        }
    }

    void writeKvCache(const KvCacheWriteOp& op) override {
        for (Index row = 0; row < std::ssize(op.slots); ++row) {
            if (op.slots[row] == noKvSlot) continue;
            const std::span source(hostRow(op.source, row) + op.firstColumn, op.cache.columns);
            if (op.scales)
                writeInt8Entry(op, source, op.slots[row]);
            else if (op.cache.format == Format::Float16)
                std::ranges::transform(source, hostRow<std::uint16_t>(op.cache, op.slots[row]), floatToHalf);
            else
                std::ranges::copy(source, hostRow(op.cache, op.slots[row]));
        }
    }

    void attend(const AttendOp& op) override {
        for (Index row = 0; row < std::ssize(op.keys); ++row)
            for (Index head = 0; head < op.heads; ++head) attendOneHead(op, row, head);
    }

    void recur(const RecurOp& op) override {
        const Index width = op.cells.columns;
        for (Index row = 0; row < std::ssize(op.slots); ++row) {
            if (op.slots[row] == noKvSlot) continue;
            const Row input = readRow(op.input, row);
            const Row before =
                op.previous[row] == noKvSlot ? Row(width) : readRow(op.cells, op.previous[row]);
            for (Index i = 0; i < width; ++i) {
                const double gate = 1 / (1 + std::exp(-static_cast<double>(input[width + i])));
                const auto cell = static_cast<float>(gate * before[i] + (1 - gate) * input[i]);
                hostRow(op.cells, op.slots[row])[i] = cell;
                hostRow(op.output, row)[i] += std::max(cell, 0.0F);
            }
        }
    }

    void predict(const PredictOp& op) override {
        for (Index row = 0; row < std::ssize(op.constraints); ++row) {
            const TokenConstraint& constraint = op.constraints[row];
            if (constraint.isBlank) continue;
            const Row input = readRow(op.input, row);
            Row all = projected(input, op.projection);
            for (float& logit : all) logit = static_cast<float>(softCapped(logit, op.softCap));
            auto tokens = ranked(all, constraint);
            auto logits = op.lowRank ? applyLowRank(op, input, constraint, tokens) : std::vector<double>();
            for (const ScoredToken& each : tokens) logits.push_back(each.score);
            const double total = logSumExp(logits);
            if (constraint.forced != noToken)
                std::erase_if(tokens,
                              [&](const ScoredToken& each) { return each.token != constraint.forced; });
            for (ScoredToken& each : tokens) each.score = static_cast<float>(each.score - total);
            tokens.resize(op.best);
            std::ranges::copy(tokens, &op.results[row * op.best]);
        }
    }
};

}  // namespace

std::unique_ptr<Backend> makeReferenceBackend() {
    return std::make_unique<ReferenceBackend>();
}

}  // namespace dragoman
