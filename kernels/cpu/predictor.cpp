#include "kernels/cpu/predictor.h"

#include <array>
#include <cmath>

#include "kernels/host_backend.h"

namespace dragoman {
namespace {

constexpr Index chunkSize = 512;
constexpr Index logitStride = chunkSize + 16;
constexpr float minusInfinity = -std::numeric_limits<float>::infinity();
// A chunk whose best logit is this far below the row's adds under 1e-7 of the mass.
constexpr float negligibleGap = 23;

}  // namespace

Predictor::Predictor(const KernelTable& kernels, ThreadPool& pool)
    : kernels_(kernels),
      pool_(pool),
      states_(kernels, pool),
      reducedStates_(kernels, pool),
      parts_(pool.size()) {}

void Predictor::run(const PredictOp& op) {
    const Index rows = std::ssize(op.constraints);
    const Screen* screen = op.screen;
    states_.setOperands(hostData(op.input), rows, nullptr, (screen ? screen->reduce : op.projection).weights);
    const Index keep = screen ? screen->candidates : op.best;
    if (screen) {
        const Index rank = screen->reduce.weights.rows;
        states_.computeAll(
            {.bias = hostData(screen->reduce.bias), .output = reduced_.reserve(rows * rank), .stride = rank});
        reducedStates_.setOperands(reduced_.data(), rows, nullptr, screen->expand.weights);
        scan(op, screen->expand, reducedStates_, keep);
    } else {
        scan(op, op.projection, states_, keep);
    }

    std::size_t mostConsidered = 0;
    for (const auto& constraint : op.constraints)
        mostConsidered = std::max(mostConsidered, constraint.considered.size());
    for (Part& part : parts_) part.candidates.reserve(keep + op.best + mostConsidered + 1);
    pool_.divide(rows, screen ? 1 : rowGrain, [&](Share share) {
        for (Index row = share.begin; row < share.end; ++row)
            finishRow(op, row, parts_[share.part].candidates);
    });
}

void Predictor::scan(const PredictOp& op, const Projection& projection, const Multiplier& multiplier,
                     Index keep) {
    const Index rows = std::ssize(op.constraints);
    const Index vocabulary = projection.weights.rows;
    chunks_ = divideUp(vocabulary, chunkSize);
    masses_.reserve(rows * chunks_);
    forcedLogits_.reserve(rows);
    for (Part& part : parts_) {
        part.logits.reserve(rows * logitStride);
        if (std::ssize(part.rows) < rows) part.rows.resize(rows);
        for (Index row = 0; row < rows; ++row) {
            part.rows[row].best.reset(keep);
            part.rows[row].peak = minusInfinity;
        }
    }
    partsUsed_ = pool_.divide(chunks_, 1, [&](Share share) {
        Part& part = parts_[share.part];
        const Epilogue epilogue{
            .bias = hostData(projection.bias), .output = part.logits.data(), .stride = logitStride};
        for (Index chunk = share.begin; chunk < share.end; ++chunk) {
            const Index count = std::min(chunkSize, vocabulary - chunk * chunkSize);
            multiplier.compute({rows, chunk * chunkSize, count, epilogue}, share.part);
            for (Index row = 0; row < rows; ++row)
                scanChunk(op.constraints[row], row, chunk,
                          std::span(part.logits.data() + row * logitStride, count), part.rows[row]);
        }
    });
}

void Predictor::scanChunk(const TokenConstraint& constraint, Index row, Index chunk, std::span<float> logits,
                          RowScan& seen) {
    const auto first = static_cast<TokenId>(chunk * chunkSize);
    const Index count = std::ssize(logits);
    const auto inChunk = [&](TokenId token) { return token >= first && token < first + count; };
    for (const TokenId token : constraint.banned)
        if (inChunk(token)) logits[token - first] = minusInfinity;
    if (inChunk(constraint.forced)) forcedLogits_.data()[row] = logits[constraint.forced - first];

    const float peak = kernels_.maximum(logits.data(), count);
    seen.peak = std::max(seen.peak, peak);
    // logMass() ignores at least these chunks, so skipping them changes nothing.
    const bool negligible = peak < seen.peak - negligibleGap;
    masses_.data()[row * chunks_ + chunk] = {peak,
                                             negligible ? 0 : kernels_.sumExp(logits.data(), count, peak)};

    if (peak < seen.best.threshold()) return;
    std::array<std::int32_t, chunkSize> positions;
    const Index found = kernels_.findAtLeast(logits.data(), count, seen.best.threshold(), positions.data());
    for (Index i = 0; i < found; ++i) seen.best.offer({first + positions[i], logits[positions[i]]});
}

double Predictor::logMass(Index row) const {
    const std::span masses(masses_.data() + row * chunks_, chunks_);
    const float peak = std::ranges::max(masses, {}, &ChunkMass::peak).peak;
    double sum = 0;
    for (const ChunkMass& mass : masses)
        if (!(mass.peak < peak - negligibleGap)) sum += mass.sum * std::exp(mass.peak - peak);
    return peak + std::log(sum);
}

/// Replaces the candidates' estimates by exact logits, and returns the log of the whole row's mass.
double Predictor::rescore(const PredictOp& op, Index row, double estimatedMass,
                          std::vector<ScoredToken>& candidates) const {
    const TokenConstraint& constraint = op.constraints[row];
    for (const TokenId token : constraint.considered) candidates.push_back({token, minusInfinity});
    if (constraint.forced != noToken) candidates.push_back({constraint.forced, minusInfinity});
    std::ranges::sort(candidates, [](const auto& a, const auto& b) {
        return a.token != b.token ? a.token < b.token : a.score > b.score;
    });
    candidates.erase(std::ranges::unique(candidates, {}, &ScoredToken::token).begin(), candidates.end());
    std::erase_if(candidates,
                  [&](const auto& each) { return std::ranges::count(constraint.banned, each.token) > 0; });

    const Int8Matrix matrix(op.screen->exactRows, hostData<std::byte>(op.screen->exactRows));
    const QuantizedRows states = states_.quantizedRows();
    const float* bias = hostData(op.projection.bias);
    constexpr std::size_t lookAhead = 4;
    double tailShare = 1;
    float peak = minusInfinity;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        const TokenId later = candidates[std::min(i + lookAhead, candidates.size() - 1)].token;
        for (Index k = 0; k < matrix.depth; k += cacheLine)
            __builtin_prefetch(matrix.weights + later * matrix.depth + k);
        auto& [token, score] = candidates[i];
        tailShare -= std::exp(static_cast<float>(score - estimatedMass));
        const auto sum = kernels_.dot(states.bytes + row * states.stride,
                                      matrix.weights + token * matrix.depth, matrix.depth);
        score = states.scales[row].product(sum, matrix, token) + (bias ? bias[token] : 0);
        peak = std::max(peak, score);
        if (token == constraint.forced) forcedLogits_.data()[row] = score;
    }
    double sum = std::max(tailShare, 0.0) * op.screen->tailWeight * std::exp(estimatedMass - peak);
    for (const ScoredToken& each : candidates) sum += std::exp(each.score - peak);
    return peak + std::log(sum);
}

void Predictor::finishRow(const PredictOp& op, Index row, std::vector<ScoredToken>& candidates) {
    BestTokens& best = parts_[0].rows[row].best;
    for (int part = 1; part < partsUsed_; ++part)
        for (const ScoredToken& token : parts_[part].rows[row].best.kept()) best.offer(token);
    const auto kept = best.kept();
    candidates.assign(kept.begin(), kept.end());
    const double mass = op.screen ? rescore(op, row, logMass(row), candidates) : logMass(row);

    const TokenConstraint& constraint = op.constraints[row];
    if (constraint.forced != noToken) {
        const bool banned = std::ranges::count(constraint.banned, constraint.forced) > 0;
        candidates.assign(banned ? 0 : 1, {constraint.forced, banned ? 0 : forcedLogits_.data()[row]});
    }
    const auto results = op.results.subspan(row * op.best, op.best);
    const auto filled = std::partial_sort_copy(candidates.begin(), candidates.end(), results.begin(),
                                               results.end(), ranksBefore);
    for (auto each = results.begin(); each != filled; ++each)
        each->score = static_cast<float>(each->score - mass);
    std::fill(filled, results.end(), ScoredToken{});
}

}  // namespace dragoman
