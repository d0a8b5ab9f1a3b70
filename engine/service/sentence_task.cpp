#include "engine/service/sentence_task.h"

#include <utility>

#include "engine/text/language_detection.h"

namespace dragoman {

SentenceTask::SentenceTask(std::string_view source, const Model& model, const TranslationOptions& options)
    : source_(source),
      model_(model),
      options_(options),
      stage_(options.search == SearchMode::Beam || options.alternatives > 0 ? Stage::Beam : Stage::Greedy) {
    attempts_.emplace_back(source, model, options);
    advance();
}

void SentenceTask::advance() {
    while (!isDone() && std::ranges::all_of(attempts_, &Attempt::isDone)) {
        const bool usedModel = std::ranges::any_of(attempts_, &Attempt::usedModel);
        Candidate candidate = takeCandidate();
        if (stage_ == Stage::Greedy) draft_ = candidate.translation.hypothesis;
        const bool isForeign = !best_ && usedModel && isOtherLanguage(source_, model_.direction().from);
        if (isBetter(candidate)) best_ = std::move(candidate);
        if (isForeign) translation().flags.insert(Flag::WrongLanguage);
        if (usedModel && !isForeign && options_.search == SearchMode::Auto) beginNextStage();
    }
}

Candidate SentenceTask::takeCandidate() {
    std::deque<Attempt> attempts = std::exchange(attempts_, {});
    if (stage_ != Stage::Clauses) return std::move(attempts.front().result());
    std::vector<Translation> parts;
    double doubt = 0;
    for (Attempt& attempt : attempts) {
        Candidate& part = attempt.result();
        doubt += part.doubt * static_cast<double>(part.translation.hypothesis.tokens.size());
        parts.push_back(std::move(part.translation));
    }
    Candidate whole{combine(source_, clauses_, parts)};
    whole.doubt = doubt / std::max(static_cast<double>(whole.translation.hypothesis.tokens.size()), 1.0);
    whole.judge();
    return whole;
}

/// A beam usually beats greedy search, and a whole sentence usually beats its clauses.
bool SentenceTask::isBetter(const Candidate& candidate) const {
    if (!best_) return true;
    if (candidate.faults() != best_->faults()) return candidate.faults() < best_->faults();
    return stage_ != Stage::Clauses || candidate.translation.flags.size() < best_->translation.flags.size();
}

void SentenceTask::beginNextStage() {
    if (options_.alternatives > 0 || stage_ == Stage::Clauses) return;
    if (stage_ != Stage::Choices && best_->faults() > 0) {
        stage_ = Stage::Choices;
        attempts_.emplace_back(source_, model_, options_);
    } else if (stage_ == Stage::Greedy && best_->isSuspect()) {
        stage_ = Stage::Beam;
        attempts_.emplace_back(source_, model_, options_);
    } else if (!translation().flags.empty()) {
        stage_ = Stage::Clauses;
        clauses_ = splitClauses(source_, model_.direction());
        if (clauses_.size() < 2) return;
        for (const Segment& clause : clauses_) attempts_.emplace_back(clause.in(source_), model_, options_);
    }
}

}  // namespace dragoman
