#include "kernels/cpu/low_rank_predictor.h"

#include <numeric>
#include <utility>

#include "kernels/host_backend.h"

namespace dragoman {
namespace {

constexpr float minusInfinity = -std::numeric_limits<float>::infinity();
constexpr float lowestFinite = std::numeric_limits<float>::lowest();
constexpr Index rowsAtOnce = 64;
constexpr Index chunkSize = 512;
constexpr Index chunkStride = chunkSize + 16;

/// `scores` are those of the tokens from `first` on.
void leaveOut(std::span<const TokenId> tokens, Index first, std::span<float> scores) {
    for (const TokenId token : tokens)
        if (static_cast<std::size_t>(token - first) < scores.size()) scores[token - first] = minusInfinity;
}

}  // namespace

/// Scores one row's contenders. An estimate becomes minus infinity once its token is scored.
class LowRankPredictor::Row {
public:
    Row(const LowRankPredictor& owner, const PredictOp& op, Index row, Part& part)
        : kernels_(owner.kernels_),
          op_(op),
          lowRank_(*op.lowRank),
          state_(owner.states_.quantizedRows().from(row)),
          part_(part),
          estimates_(part.estimates.data()),
          tokens_(part.tokens.data()),
          headPeak_(owner.headPeaks_.data()[row]),
          peak_(headPeak_),
          taken_(lowRank_.exactHead),
          scored_(taken_) {
        std::iota(tokens_, tokens_ + taken_, 0);
        std::copy_n(owner.headLogits_.data() + row * owner.headStride_, taken_, part.logits.data());
        for (const Chunk& chunk :
             std::span(owner.chunks_.data() + row * owner.chunksPerRow_, owner.chunksPerRow_)) {
            restMass_ += chunk.restMass;
            for (const auto& [token, estimate] : chunk.contenders) {
                part.contenders.data()[contenders_] = token;
                estimates_[contenders_++] = estimate;
            }
        }
    }

    void predict(const TokenConstraint& constraint, std::span<ScoredToken> results) {
        takeConsidered(constraint);
        takeBest(findLeaders(kernels_, {estimates_, estimates_ + contenders_},
                             kernels_.maximum(estimates_, contenders_), lowRank_.minCandidates,
                             part_.found.data()),
                 lowRank_.minCandidates);
        scoreTaken();
        takeBest(kernels_.findAtLeast(estimates_, contenders_, peak_ - lowRank_.margin, part_.found.data()),
                 lowRank_.maxCandidates);
        scoreTaken();
        const float dropped =
            kernels_.sumExp(estimates_, contenders_, peak_) + restMass_ * std::exp(headPeak_ - peak_);
        part_.ranker.rank(
            kernels_,
            {{tokens_, tokens_ + scored_}, part_.logits.data(), peak_, lowRank_.tailWeight * dropped},
            constraint.forced, results);
    }

private:
    void takeConsidered(const TokenConstraint& constraint) {
        const auto take = [&](TokenId token) {
            if (token >= lowRank_.exactHead &&
                std::find(tokens_ + scored_, tokens_ + taken_, token) == tokens_ + taken_ &&
                std::ranges::count(constraint.banned, token) == 0)
                tokens_[taken_++] = token;
        };
        std::ranges::for_each(constraint.considered, take);
        take(constraint.forced);
    }

    /// The best `maximum` of the `count` contenders that were found last.
    void takeBest(Index count, Index maximum) {
        std::span found(part_.found.data(), count);
        if (count > maximum) {
            std::ranges::nth_element(found, found.begin() + maximum, [&](std::int32_t a, std::int32_t b) {
                return ranksBefore({a, estimates_[a]}, {b, estimates_[b]});
            });
            found = found.first(maximum);
        }
        for (const std::int32_t place : found) {
            estimates_[place] = minusInfinity;
            tokens_[taken_++] = part_.contenders.data()[place];
        }
    }

    void scoreTaken() {
        float* logits = part_.logits.data() + scored_;
        const std::span fresh(tokens_ + std::exchange(scored_, taken_), tokens_ + taken_);
        kernels_.multiplyChosen(state_, {lowRank_.exactRows, hostData<std::byte>(lowRank_.exactRows)},
                                hostData(op_.projection.bias), fresh, std::ssize(fresh), logits);
        peak_ = std::max(peak_, kernels_.maximum(logits, std::ssize(fresh)));
    }

    const KernelTable& kernels_;
    const PredictOp& op_;
    const LowRankShortlist& lowRank_;
    QuantizedRows state_;
    Part& part_;
    float* estimates_;
    TokenId* tokens_;
    float headPeak_;
    float peak_;
    float restMass_ = 0;
    Index contenders_ = 0;
    Index taken_;
    Index scored_;
};

LowRankPredictor::LowRankPredictor(const KernelTable& kernels, ThreadPool& pool)
    : kernels_(kernels),
      pool_(pool),
      states_(kernels, pool),
      reducedStates_(kernels, pool),
      parts_(pool.size()) {}

void LowRankPredictor::run(const PredictOp& op) {
    const LowRankShortlist& lowRank = *op.lowRank;
    const Index rank = lowRank.reduce.weights.rows;
    const Index vocabulary = op.projection.weights.rows;
    headStride_ = lowRank.exactHead + 16;  // so that rows fall in different cache sets
    chunksPerRow_ = divideUp(vocabulary - lowRank.exactHead, chunkSize);
    float* reduced = reduced_.reserve(rowsAtOnce * rank);
    headLogits_.reserve(rowsAtOnce * headStride_);
    headPeaks_.reserve(rowsAtOnce);
    chunks_.reserve(rowsAtOnce * chunksPerRow_);
    contenders_.reserve(rowsAtOnce * vocabulary);
    for (Part& part : parts_) {
        part.estimates.reserve(std::max(rowsAtOnce * chunkStride, vocabulary));
        part.found.reserve(vocabulary + listSlack);
        part.contenders.reserve(vocabulary);
        part.tokens.reserve(vocabulary);
        part.logits.reserve(vocabulary);
        part.ranker.reserve(vocabulary);
    }
    const Index groups = divideUp(std::ssize(op.constraints), rowsAtOnce);
    for (Index group = 0; group < groups; ++group) {
        const Index first = std::ssize(op.constraints) * group / groups;
        const Index count = std::ssize(op.constraints) * (group + 1) / groups - first;
        const auto rows = op.constraints.subspan(first, count);
        states_.setOperands(hostRow(op.input, first), count, nullptr, lowRank.reduce.weights);
        states_.computeAll({.bias = hostData(lowRank.reduce.bias), .output = reduced, .stride = rank});
        reducedStates_.setOperands(reduced, count, nullptr, lowRank.expand.weights);
        scoreHead(op, rows);
        estimateRest(op, rows);
        pool_.divide(count, 1, [&](Share share) {
            for (Index row = share.begin; row < share.end; ++row)
                Row(*this, op, row, parts_[share.part])
                    .predict(rows[row], op.results.subspan((first + row) * op.best, op.best));
        });
    }
}

void LowRankPredictor::scoreHead(const PredictOp& op, std::span<const TokenConstraint> rows) {
    const Index size = op.lowRank->exactHead;
    states_.setWeights(op.projection.weights);
    states_.computeColumns(
        0, size, {.bias = hostData(op.projection.bias), .output = headLogits_.data(), .stride = headStride_});
    for (Index row = 0; row < std::ssize(rows); ++row) {
        const std::span logits(headLogits_.data() + row * headStride_, size);
        leaveOut(rows[row].banned, 0, logits);
        headPeaks_.data()[row] = std::max(kernels_.maximum(logits.data(), size), lowestFinite);
    }
}

void LowRankPredictor::estimateRest(const PredictOp& op, std::span<const TokenConstraint> rows) {
    const LowRankShortlist& lowRank = *op.lowRank;
    const Index vocabulary = op.projection.weights.rows;
    pool_.divide(chunksPerRow_, 1, [&](Share share) {
        const Part& part = parts_[share.part];
        ScoredToken* end = contenders_.data() + std::ssize(rows) * share.begin * chunkSize;
        for (Index chunk = share.begin; chunk < share.end; ++chunk) {
            const Index first = lowRank.exactHead + chunk * chunkSize;
            const Index count = std::min(chunkSize, vocabulary - first);
            reducedStates_.compute({std::ssize(rows),
                                    first,
                                    count,
                                    {.bias = hostData(lowRank.expand.bias),
                                     .output = part.estimates.data(),
                                     .stride = chunkStride}},
                                   share.part);
            for (Index row = 0; row < std::ssize(rows); ++row) {
                const std::span estimates(part.estimates.data() + row * chunkStride, count);
                for (const auto& settled : {rows[row].banned, rows[row].considered, {&rows[row].forced, 1}})
                    leaveOut(settled, first, estimates);
                const float peak = headPeaks_.data()[row];
                const Index found = kernels_.findAtLeast(
                    estimates.data(), count, peak - lowRank.margin - LowRankShortlist::extraMargin,
                    part.found.data());
                for (const std::int32_t place : std::span(part.found.data(), found))
                    *end++ = {static_cast<TokenId>(first + place),
                              std::exchange(estimates[place], minusInfinity)};
                chunks_.data()[row * chunksPerRow_ + chunk] = {
                    {end - found, end}, kernels_.sumExp(estimates.data(), count, peak)};
            }
        }
    });
}

}  // namespace dragoman
