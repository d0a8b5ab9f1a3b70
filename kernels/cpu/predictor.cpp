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
    : kernels_(kernels), pool_(pool), states_(kernels, pool), parts_(pool.size()) {}

void Predictor::run(const PredictOp& op) {
    const Index rows = std::ssize(op.constraints);
    states_.setOperands(hostData(op.input), rows, nullptr, op.projection.weights);
    scan(op);
    pool_.divide(rows, rowGrain, [&](Share share) {
        for (Index row = share.begin; row < share.end; ++row) finishRow(op, row);
    });
}

void Predictor::scan(const PredictOp& op) {
    const Index rows = std::ssize(op.constraints);
    const Index vocabulary = op.projection.weights.rows;
    chunks_ = divideUp(vocabulary, chunkSize);
    masses_.reserve(rows * chunks_);
    forcedLogits_.reserve(rows);
    for (Part& part : parts_) {
        part.logits.reserve(rows * logitStride);
        if (std::ssize(part.rows) < rows) part.rows.resize(rows);
        for (Index row = 0; row < rows; ++row) {
            part.rows[row].best.reset(op.best);
            part.rows[row].peak = minusInfinity;
        }
    }
    partsUsed_ = pool_.divide(chunks_, 1, [&](Share share) {
        Part& part = parts_[share.part];
        const Epilogue epilogue{
            .bias = hostData(op.projection.bias), .output = part.logits.data(), .stride = logitStride};
        for (Index chunk = share.begin; chunk < share.end; ++chunk) {
            const Index count = std::min(chunkSize, vocabulary - chunk * chunkSize);
            states_.compute({rows, chunk * chunkSize, count, epilogue}, share.part);
            for (Index row = 0; row < rows; ++row) {
                const std::span logits(part.logits.data() + row * logitStride, count);
                if (op.softCap > 0) kernels_.softCap(logits.data(), count, op.softCap);
                scanChunk(op.constraints[row], row, chunk, logits, part.rows[row]);
            }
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
    std::array<std::int32_t, chunkSize + listSlack> positions;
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

void Predictor::finishRow(const PredictOp& op, Index row) {
    const auto results = op.results.subspan(row * op.best, op.best);
    if (const TokenConstraint& constraint = op.constraints[row]; constraint.forced != noToken) {
        const ScoredToken forced{constraint.forced, forcedLogits_.data()[row]};
        return writeBest({&forced, forced.score == minusInfinity ? 0U : 1U}, logMass(row), results);
    }
    BestTokens& best = parts_[0].rows[row].best;
    for (int part = 1; part < partsUsed_; ++part)
        for (const ScoredToken& token : parts_[part].rows[row].best.kept()) best.offer(token);
    writeBest(best.kept(), logMass(row), results);
}

}  // namespace dragoman
