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
// The widest vector of logits, which is also a cache line.
constexpr Index tokenStep = 16;

void scoreFloats(const PredictOp& op, const float* state, std::span<const TokenId> tokens, float* logits) {
    std::ranges::transform(tokens, logits, [&](TokenId token) {
        return std::transform_reduce(state, state + op.weightRows->columns, hostRow(*op.weightRows, token),
                                     op.projection.bias ? hostData(op.projection.bias)[token] : 0.0F);
    });
}

}  // namespace

void ShortlistPredictor::run(const PredictOp& op) {
    const Index all = std::ssize(op.constraints);
    const bool isInt8 = op.weightRows->format == Format::Int8Rows;
    stride_ = 0;
    for (const TokenConstraint& each : op.constraints)
        stride_ = std::max(stride_, roundUp(std::ssize(each.shortlist), tokenStep));
    logits_.reserve(std::min(all, maxGroupRows) * stride_);
    for (Part& part : parts_) part.ranker.reserve(op.weightRows->rows);
    for (Index first = 0; first < all; first += maxGroupRows) {
        const auto rows = op.constraints.subspan(first, std::min(maxGroupRows, all - first));
        if (isInt8) {
            states_.setOperands(hostRow(op.input, first), std::ssize(rows), nullptr, op.projection.weights);
            pool_.divide(pool_.size(), 1, [&](Share share) { scoreInt8(op, rows, share.part); });
        }
        pool_.divide(std::ssize(rows), 1, [&](Share share) {
            for (Index row = share.begin; row < share.end; ++row) {
                if (!isInt8)
                    scoreFloats(op, hostRow(op.input, first + row), rows[row].shortlist, logitsOf(row));
                finishRow(rows[row], logitsOf(row), parts_[share.part].ranker,
                          op.results.subspan((first + row) * op.best, op.best));
            }
        });
    }
}

/// Each thread has the same part of every list, so that even one row is shared.
void ShortlistPredictor::scoreInt8(const PredictOp& op, std::span<const TokenConstraint> rows,
                                   Index part) const {
    const Int8Matrix matrix(*op.weightRows, hostData<std::byte>(*op.weightRows));
    std::array<std::span<const TokenId>, maxGroupRows> left;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const Index size = std::ssize(rows[row].shortlist);
        const auto startOf = [&](Index each) {
            return rows[row].shortlist.begin() +
                   std::min(roundUp(size * each / pool_.size(), tokenStep), size);
        };
        left[row] = {startOf(part), startOf(part + 1)};
    }
    const Index stretch = rows.size() == 1 ? op.weightRows->rows : divideUp(stretchBytes, matrix.depth);
    for (Index first = 0; first < op.weightRows->rows; first += stretch) {
        for (Index row = 0; row < std::ssize(rows); ++row) {
            const std::span<const TokenId> tokens = left[row];
            // In whole vectors, even if that takes a few of the next stretch.
            Index count = 0;
            while (count < std::ssize(tokens) && tokens[count] < first + stretch)
                count = std::min(count + tokenStep, std::ssize(tokens));
            kernels_.multiplyChosen(states_.quantizedRows().from(row), matrix, hostData(op.projection.bias),
                                    tokens, count,
                                    logitsOf(row) + (tokens.data() - rows[row].shortlist.data()));
            left[row] = tokens.subspan(count);
        }
    }
}

void ShortlistPredictor::finishRow(const TokenConstraint& constraint, float* logits, CandidateRanker& ranker,
                                   std::span<ScoredToken> results) const {
    const std::span<const TokenId> tokens = constraint.shortlist;
    for (const TokenId token : constraint.banned)
        if (const auto found = std::ranges::lower_bound(tokens, token);
            found != tokens.end() && *found == token)
            logits[found - tokens.begin()] = -std::numeric_limits<float>::infinity();
    ranker.rank(kernels_, {tokens, logits, kernels_.maximum(logits, std::ssize(tokens))}, constraint.forced,
                results);
}

}  // namespace dragoman
