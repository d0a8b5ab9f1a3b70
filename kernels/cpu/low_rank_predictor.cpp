#include "kernels/cpu/low_rank_predictor.h"

#include <array>
#include <cmath>
#include <utility>

#include "kernels/cpu/best_tokens.h"
#include "kernels/cpu/token_logits.h"

namespace dragoman {
namespace {

constexpr float minusInfinity = -std::numeric_limits<float>::infinity();
constexpr float lowestFinite = std::numeric_limits<float>::lowest();
// Enough to repay reading the low-rank shortlist, and few enough for their estimates to stay in cache.
constexpr Index rowsAtOnce = 20;

}  // namespace

/// A token's estimate becomes minus infinity once it is banned or scored, so what is left is the tail.
class LowRankPredictor::Row {
public:
    Row(const KernelTable& kernels, const PredictOp& op, const QuantizedRows& state, float* estimates,
        Part& part)
        : kernels_(kernels),
          op_(op),
          state_(state),
          estimates_(estimates),
          vocabulary_(op.projection.weights.rows),
          found_(part.found.data()),
          tokens_(part.tokens.data()),
          logits_(part.logits.data()),
          best_(part.best) {}

    void predict(const TokenConstraint& constraint, std::span<ScoredToken> results) {
        const LowRankShortlist& lowRank = *op_.lowRank;
        for (const TokenId token : constraint.banned) estimates_[token] = minusInfinity;
        const Index first = std::max(lowRank.minCandidates, op_.best);
        const float weakest = takeBest(thresholdFor(first), first);
        for (const TokenId token : constraint.considered) take(token);
        scoreTaken();
        if (const float threshold = peak() - lowRank.margin; threshold <= weakest)
            takeBest(threshold, lowRank.maxCandidates);
        if (constraint.forced != noToken) take(constraint.forced);
        scoreTaken();

        const float shift = peak();
        const float mass =
            shift + std::log(kernels_.sumExp(logits_, scored_, shift) +
                             lowRank.tailWeight * kernels_.sumExp(estimates_, vocabulary_, shift));
        best_.clear();
        for (Index i = 0; i < scored_; ++i)
            if (constraint.forced == noToken || constraint.forced == tokens_[i])
                best_.push_back({tokens_[i], logits_[i]});
        writeBest(best_, mass, results);
    }

private:
    float peak() const { return kernels_.maximum(logits_, scored_); }

    /// A level that at least `count` estimates reach, and not many more.
    float thresholdFor(Index count) const {
        if (count > maximaGroups) return lowestFinite;
        std::array<float, maximaGroups> maxima{};
        kernels_.groupMaxima(estimates_, vocabulary_, maxima.data());
        std::ranges::nth_element(maxima, maxima.begin() + count - 1, std::greater());
        return std::max(maxima[count - 1], lowestFinite);
    }

    /// Takes up to `most` of the best tokens whose estimates reach `threshold`, and returns the lowest
    /// estimate.
    float takeBest(float threshold, Index maximum) {
        std::span found(found_, kernels_.findAtLeast(estimates_, vocabulary_, threshold, found_));
        if (std::ssize(found) > maximum) {
            std::ranges::nth_element(found, found.begin() + maximum, [&](TokenId a, TokenId b) {
                return ranksBefore({a, estimates_[a]}, {b, estimates_[b]});
            });
            found = found.first(maximum);
        }
        float lowest = -minusInfinity;
        for (const TokenId token : found) {
            lowest = std::min(lowest, estimates_[token]);
            take(token);
        }
        return lowest;
    }

    void take(TokenId token) {
        if (std::exchange(estimates_[token], minusInfinity) != minusInfinity) tokens_[taken_++] = token;
    }

    void scoreTaken() {
        scoreTokens(kernels_, state_, op_.lowRank->exactRows, op_.projection.bias,
                    {tokens_ + scored_, tokens_ + taken_}, logits_ + scored_);
        scored_ = taken_;
    }

    const KernelTable& kernels_;
    const PredictOp& op_;
    QuantizedRows state_;
    float* estimates_;
    Index vocabulary_;
    TokenId* found_;
    TokenId* tokens_;
    float* logits_;
    std::vector<ScoredToken>& best_;
    Index taken_ = 0;
    Index scored_ = 0;
};

LowRankPredictor::LowRankPredictor(const KernelTable& kernels, ThreadPool& pool)
    : kernels_(kernels), pool_(pool), states_(kernels, pool), parts_(pool.size()) {}

void LowRankPredictor::run(const PredictOp& op) {
    const LowRankShortlist& lowRank = *op.lowRank;
    const Index rows = std::ssize(op.constraints);
    const Index rank = lowRank.reduce.weights.rows;
    const Index vocabulary = op.projection.weights.rows;
    const Index stride = roundUp(vocabulary, 1024) + 16;  // so that rows fall in different cache sets
    float* reduced = reduced_.reserve(rowsAtOnce * rank);
    float* estimates = estimates_.reserve(rowsAtOnce * stride);
    for (Part& part : parts_) {
        part.found.reserve(vocabulary);
        part.tokens.reserve(vocabulary);
        part.logits.reserve(vocabulary);
        part.best.reserve(vocabulary);
    }
    const Index groups = divideUp(rows, rowsAtOnce);
    for (Index group = 0; group < groups; ++group) {
        const Index first = rows * group / groups;
        const Index count = rows * (group + 1) / groups - first;
        const float* input = hostRow(op.input, first);
        states_.setOperands(input, count, nullptr, lowRank.reduce.weights);
        states_.computeAll({.bias = hostData(lowRank.reduce.bias), .output = reduced, .stride = rank});
        states_.setOperands(reduced, count, nullptr, lowRank.expand.weights);
        states_.computeColumns(
            lowRank.exactHead, vocabulary,
            {.bias = hostData(lowRank.expand.bias), .output = estimates, .stride = stride});
        states_.setOperands(input, count, nullptr, op.projection.weights);
        states_.computeColumns(0, lowRank.exactHead,
                               {.bias = hostData(op.projection.bias), .output = estimates, .stride = stride});
        pool_.divide(count, 1, [&](Share share) {
            for (Index i = share.begin; i < share.end; ++i)
                Row(kernels_, op, states_.quantizedRows().from(i), estimates + i * stride, parts_[share.part])
                    .predict(op.constraints[first + i], op.results.subspan((first + i) * op.best, op.best));
        });
    }
}

}  // namespace dragoman
