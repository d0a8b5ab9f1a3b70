#include <algorithm>

#include "kernels/cuda/row_stages.h"

namespace dragoman::cuda {
namespace {

constexpr int maxPickThreads = 512;
constexpr int packTokens = 8;

struct PickArguments {
    ScaledMatrix logits;
    int vocabulary;
    const TokenConstraint* constraints;
    int best;
    ScoredToken* results;
    float softCap;
};

/// The tokens that a row may give, by their places: in its shortlist, or else in the vocabulary. Those that
/// are banned, or lie beyond the end, score minus infinity.
template <class T>
struct Candidates {
    MatrixRow logits;
    TokenConstraint constraint;
    int count;
    float softCap;

    __device__ TokenId tokenAt(int place) const {
        return constraint.shortlist.empty() ? place : constraint.shortlist[place];
    }

    __device__ bool mayWin(int place) const {
        return constraint.forced == noToken || tokenAt(place) == constraint.forced;
    }

    __device__ float scoreAt(int place) const {
        if (place >= count) return -INFINITY;
        const TokenId token = tokenAt(place);
        for (const TokenId banned : constraint.banned)
            if (token == banned) return -INFINITY;
        return softCapped(logits.readAs<T, 1>(token)[0], softCap);
    }

    __device__ Floats<packTokens> scoresFrom(int first) const {
        bool isPlain = softCap == 0 && constraint.shortlist.empty() && first + packTokens <= count;
        for (const TokenId banned : constraint.banned)
            isPlain = isPlain && (banned < first || banned >= first + packTokens);
        if (isPlain) return logits.readAs<T, packTokens>(first);
        Floats<packTokens> scores;
#pragma unroll
        for (int i = 0; i < packTokens; ++i) scores[i] = scoreAt(first + i);
        return scores;
    }
};

// Here a ScoredToken holds a place, which ranks as its token does.
__device__ ScoredToken belowAll() {
    return {noToken, -INFINITY};
}

__device__ ScoredToken bestOfBlock(ScoredToken own) {
    const float score = wholeBlock().fold(own.score, Largest());
    return {wholeBlock().fold(own.score == score ? own.token : INT_MAX, Smallest()), score};
}

/// The best after `last` among the places of the thread that had it. The whole block looks at those again.
template <class T>
__device__ ScoredToken nextOfOwner(const Candidates<T>& candidates, int owner, ScoredToken last) {
    ScoredToken next = belowAll();
    for (int i = threadIdx.x;; i += blockDim.x) {
        const int place = (i / packTokens * blockDim.x + owner) * packTokens + i % packTokens;
        if (place >= candidates.count) break;
        const ScoredToken each{place, candidates.scoreAt(place)};
        if (ranksBefore(last, each) && ranksBefore(each, next) && candidates.mayWin(place)) next = each;
    }
    return bestOfBlock(next);
}

/// A block for each row. It reads the logits once, and each thread keeps only its best and its sum.
template <class T>
__global__ void __launch_bounds__(maxPickThreads, 1) topKKernel(PickArguments a) {
    const Index row = blockIdx.x;
    const TokenConstraint constraint = a.constraints[row];
    if (constraint.isBlank) return;
    const Candidates<T> candidates{
        {a.logits, row},
        constraint,
        constraint.shortlist.empty() ? a.vocabulary : static_cast<int>(constraint.shortlist.size()),
        a.softCap};

    ScoredToken own = belowAll();
    float peak = -FLT_MAX;
    float sum = 0;  // of exp(score - peak)
    for (int first = threadIdx.x * packTokens; first < candidates.count; first += blockDim.x * packTokens) {
        const Floats<packTokens> scores = candidates.scoresFrom(first);
        const float before = peak;
#pragma unroll
        for (int i = 0; i < packTokens; ++i) {
            peak = fmaxf(peak, scores[i]);
            if (scores[i] > own.score && candidates.mayWin(first + i)) own = {first + i, scores[i]};
        }
        sum *= expf(before - peak);
#pragma unroll
        for (int i = 0; i < packTokens; ++i) sum += expf(scores[i] - peak);
    }
    const float rowPeak = wholeBlock().fold(peak, Largest());
    const float logSum = logf(wholeBlock().fold(sum * expf(peak - rowPeak), Sum()));

    for (int rank = 0;; ++rank) {
        const ScoredToken found = bestOfBlock(own);
        if (threadIdx.x == 0)
            a.results[row * a.best + rank] =
                found.token == noToken
                    ? ScoredToken()
                    : ScoredToken{candidates.tokenAt(found.token), found.score - rowPeak - logSum};
        if (rank + 1 == a.best) return;
        const unsigned owner = found.token / packTokens % blockDim.x;
        const ScoredToken next = nextOfOwner(candidates, owner, found);
        if (threadIdx.x == owner) own = next;
    }
}

}  // namespace

void pickTokens(const Stream& stream, const PredictOp& op, const ScaledMatrix& logits) {
    const auto vocabulary = static_cast<int>(op.projection.weights.rows);
    const auto threads =
        std::min<Index>(roundUp(divideUp(vocabulary, 4 * packTokens), warpLanes), maxPickThreads);
    launch(stream,
           logits.element == Element::Int32     ? topKKernel<int>
           : logits.element == Element::Float16 ? topKKernel<__half>
                                                : topKKernel<float>,
           {grid(std::ssize(op.constraints)), static_cast<int>(threads), foldFloats},
           {logits, vocabulary, op.constraints.data(), op.best, op.results.data(), op.softCap});
}

}  // namespace dragoman::cuda
