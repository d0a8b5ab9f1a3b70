#include "engine/preparation/low_rank_trial.h"

#include <cmath>

namespace dragoman {
namespace {

constexpr int compared = 8;
constexpr Index rowsAtOnce = 96;

}  // namespace

LowRankTrial::LowRankTrial(const Weights& weights, Backend& backend, const StateSample& sample)
    : weights_(weights), backend_(backend), sample_(sample) {
    for (const StateSample::Sentence& sentence : sample.sentences)
        constraints_.insert(constraints_.end(), sentence.states,
                            {weights.spec.bannedTokens, sentence.considered});
    exact_ = predict(nullptr);
}

std::vector<ScoredToken> LowRankTrial::predict(const LowRankShortlist* lowRank) const {
    const Index width = weights_.spec.width;
    std::vector<ScoredToken> results(constraints_.size() * compared);
    for (Index first = 0; first < std::ssize(constraints_); first += rowsAtOnce) {
        const Index rows = std::min(rowsAtOnce, std::ssize(constraints_) - first);
        const auto* bytes = reinterpret_cast<const std::byte*>(&sample_.values[first * width]);
        const Tensor states =
            backend_.adopt({Format::Float32, rows, width}, {std::shared_ptr<void>(), bytes});
        backend_.predict({states, weights_.output, lowRank, std::span(constraints_).subspan(first, rows),
                          compared, std::span(results).subspan(first * compared, rows * compared)});
    }
    return results;
}

double LowRankTrial::concentration() const {
    double mass = 0;
    for (const ScoredToken& each : exact_) mass += each.token == noToken ? 0 : std::exp(each.score);
    return mass / static_cast<double>(constraints_.size());
}

LowRankAccuracy LowRankTrial::accuracyOf(const LowRankShortlist& lowRank) const {
    const std::vector<ScoredToken> byLowRank = predict(&lowRank);
    const auto states = static_cast<double>(constraints_.size());
    LowRankAccuracy accuracy;
    Index at = 0;
    for (const StateSample::Sentence& sentence : sample_.sentences) {
        double error = 0;
        for (Index i = 0; i < sentence.states; ++i, at += compared) {
            const auto found = std::span(byLowRank).subspan(at, compared);
            if (found[0].token == exact_[at].token) accuracy.bestRecall += 1 / states;
            for (const ScoredToken& wanted : std::span(exact_).subspan(at, compared))
                if (std::ranges::count(found, wanted.token, &ScoredToken::token) > 0)
                    accuracy.bestEightRecall += 1 / states / compared;
            error += found[0].score - exact_[at].score;
        }
        accuracy.meanError += error / states;
        accuracy.usualSentenceError += std::abs(error) / states;
        accuracy.worstSentenceError =
            std::max(accuracy.worstSentenceError, std::abs(error) / static_cast<double>(sentence.states));
    }
    return accuracy;
}

}  // namespace dragoman
