#include "kernels/cpu/shortlist_predictor.h"

#include <array>
#include <numeric>

#include "kernels/host_backend.h"

namespace dragoman {
namespace {

constexpr Index maxGroupRows = 128;
// Of the output layer. Shortlists overlap, so all rows take their tokens from one stretch while it is in
// cache.
constexpr Index stretchBytes = 512 << 10;

}  // namespace

void ShortlistPredictor::run(const PredictOp& op) {
    const Index rows = std::ssize(op.constraints);
    const bool isInt8 = op.weightRows->format == Format::Int8Rows;
    if (isInt8) states_.setOperands(hostData(op.input), rows, nullptr, op.projection.weights);
    Index longest = 0;
    for (const TokenConstraint& each : op.constraints)
        longest = std::max(longest, std::ssize(each.shortlist));
    for (Part& part : parts_) {
        part.logits.reserve(std::min(rows, maxGroupRows) * longest);
        part.ranker.reserve(op.weightRows->rows);
    }
    pool_.divide(rows, 1, [&](Share share) {
        Part& part = parts_[share.part];
        for (Index begin = share.begin; begin < share.end; begin += maxGroupRows) {
            const Group group{begin, std::min(begin + maxGroupRows, share.end), part.logits.data(), longest};
            isInt8 ? scoreInt8(op, group) : scoreFloats(op, group);
            for (Index row = group.begin; row < group.end; ++row)
                finishRow(op, row, group.logitsOf(row), part.ranker);
        }
    });
}

void ShortlistPredictor::scoreInt8(const PredictOp& op, const Group& group) const {
    const Int8Matrix matrix(*op.weightRows, hostData<std::byte>(*op.weightRows));
    const Index stretch =
        group.end - group.begin == 1 ? op.weightRows->rows : divideUp(stretchBytes, matrix.depth);
    std::array<Index, maxGroupRows> scored{};
    for (Index first = 0; first < op.weightRows->rows; first += stretch) {
        for (Index row = group.begin; row < group.end; ++row) {
            Index& done = scored[row - group.begin];
            const std::span<const TokenId> rest = op.constraints[row].shortlist.subspan(done);
            // In whole vectors, even if that takes a few of the next stretch.
            const Index count =
                std::min(roundUp(std::ranges::lower_bound(rest, first + stretch) - rest.begin(), 16),
                         std::ssize(rest));
            kernels_.multiplyChosen(states_.quantizedRows().from(row), matrix, hostData(op.projection.bias),
                                    rest, count, group.logitsOf(row) + done);
            done += count;
        }
    }
}

void ShortlistPredictor::scoreFloats(const PredictOp& op, const Group& group) {
    for (Index row = group.begin; row < group.end; ++row) {
        const float* state = hostRow(op.input, row);
        std::ranges::transform(op.constraints[row].shortlist, group.logitsOf(row), [&](TokenId token) {
            return std::transform_reduce(state, state + op.weightRows->columns,
                                         hostRow(*op.weightRows, token),
                                         op.projection.bias ? hostData(op.projection.bias)[token] : 0.0F);
        });
    }
}

void ShortlistPredictor::finishRow(const PredictOp& op, Index row, float* logits,
                                   CandidateRanker& ranker) const {
    const TokenConstraint& constraint = op.constraints[row];
    const std::span<const TokenId> tokens = constraint.shortlist;
    for (const TokenId token : constraint.banned)
        if (const auto found = std::ranges::lower_bound(tokens, token);
            found != tokens.end() && *found == token)
            logits[found - tokens.begin()] = -std::numeric_limits<float>::infinity();
    ranker.rank(kernels_, {tokens, logits, kernels_.maximum(logits, std::ssize(tokens))}, constraint.forced,
                op.results.subspan(row * op.best, op.best));
}

}  // namespace dragoman
