#include "engine/pipeline/sentence_task.h"

#include <utility>

#include "engine/language/language_detection.h"
#include "engine/model/samples.h"
#include "engine/sentence/lone_names.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

constexpr double maxShortSegmentLength = 60;  // by weight
constexpr std::array<Frame, 2> frames{{{"\"", "\""}, {"- ", ""}}};

}  // namespace

SentenceTask::SentenceTask(std::string_view source, Strategy strategy, const TranslationOptions& options)
    : source_(source),
      strategy_(std::move(strategy)),
      model_(strategy_.model),
      options_(options),
      stage_(options.startsWithBeam() ? TaskStage::Beam : TaskStage::Greedy) {
    const std::string other = otherLanguageOfSentence(source, model_.direction());
    isForeign_ = !other.empty();
    if (isForeign_ && baseLanguage(other) == baseLanguage(model_.direction().to)) {
        best_ = {{.text = std::string(source), .flags = {Flag::WrongLanguage}}};
        return;
    }
    attempts_.emplace_back(source, strategy_, options_);
    advance();
}

std::vector<Search> SentenceTask::searches() const {
    const int results = stage_ == TaskStage::Choices ? options_.beam : options_.alternatives + 1;
    std::vector<Search> all;
    for (const Attempt& attempt : attempts_)
        for (const SearchRequest& request : attempt.requests())
            all.push_back({request, usesBeam(stage_) ? std::max(options_.beam, results) : 1, results});
    return all;
}

void SentenceTask::take(std::vector<std::vector<Hypothesis>> results) {
    giveResults(attempts_, std::move(results));
    advance();
}

void SentenceTask::advance() {
    while (!attempts_.empty() && std::ranges::all_of(attempts_, &Attempt::isDone)) {
        const bool usedModel = std::ranges::any_of(attempts_, &Attempt::usedModel);
        takeResults(std::exchange(attempts_, {}));
        if (isForeign_ && usedModel) translation().flags.insert(Flag::WrongLanguage);
        if (usedModel && !isForeign_ && options_.search == SearchMode::Auto) beginNextStage();
    }
}

void SentenceTask::takeResults(std::deque<Attempt> attempts) {
    if (stage_ == TaskStage::Greedy) draft_ = attempts.front().result().translation.hypothesis;
    if (stage_ == TaskStage::Clauses) return offer(joinedClauses(attempts));
    if (stage_ == TaskStage::Name) {
        const bool isOrdinary =
            attempts.size() > 1 &&
            isOrdinaryWord(lowerCaseSource_, attempts.back().result().translation.text, translation().text);
        if (!isOrdinary && holdsName(attempts.front().result().translation.text, source_)) keepSource();
        return;
    }
    for (Attempt& attempt : attempts) {
        // A model may copy what it is given in quotation marks, which the checks miss in a word or two.
        if (stage_ == TaskStage::Framed && attempt.result().translation.text == source_ &&
            !holdsName(translation().text, source_))
            continue;
        offer(std::move(attempt.result()));
    }
}

void SentenceTask::offer(Candidate candidate) {
    if (!best_ || earnsItsPlace(candidate, stage_, *best_, model_.calibration().usualScore.value_or(0)))
        best_ = std::move(candidate);
}

Candidate SentenceTask::joinedClauses(std::deque<Attempt>& attempts) const {
    Candidate whole;
    std::vector<Translation> parts;
    for (Attempt& attempt : attempts) {
        Candidate& part = attempt.result();
        whole.logProbability += part.logProbability;
        whole.tokens += part.tokens;
        whole.blemishes += part.blemishes;
        parts.push_back(std::move(part.translation));
    }
    whole.translation = combine(source_, clauses_, parts);
    whole.doubt = model_.calibration().doubtOf(whole.logProbability, whole.tokens);
    if (whole.doubt <= 1) whole.translation.unflag(Flag::LowConfidence);
    return whole;
}

/// The tokens and their scores stay those of the model's answer.
void SentenceTask::keepSource() {
    Translation& own = translation();
    own = {.text = std::string(source_),
           .hypothesis = std::move(own.hypothesis),
           .sourceTokens = own.sourceTokens};
    for (const TextSpan& word : model_.calibration().aligns() ? wordsOf(source_) : std::vector<TextSpan>())
        own.alignment.push_back({word, word});
    isSettled_ = true;
}

/// With a name alone, models write what follows it on the web, or a name that they know better.
bool SentenceTask::settlesName() {
    if (!hasShapeOfName(source_) ||
        (options_.glossary && !options_.glossary->find(composed(source_)).empty()))
        return false;
    const std::string& answer = translation().text;
    const bool mayBeName = couldBeName(source_, model_.sourceLexicon());
    if (holdsName(answer, source_) && !translation().flags.contains(Flag::Untranslated)) {
        // A model also copies a word that it cannot translate, but then it is unsure.
        if (mayBeName || !hasAny(source_, isLower) || answer != source_ ||
            !translation().flags.contains(Flag::LowConfidence))
            keepSource();
    } else if (mayBeName && (best_->faults() > 0 || !looksTranslated(answer))) {
        aboutName_ = sentenceAbout(source_, model_.direction().from);
        stage_ = TaskStage::Name;
        attempts_.emplace_back(aboutName_, strategy_, options_);
        lowerCaseSource_ = lowerCase(source_, model_.direction().from);
        // A sound answer in both cases may be a surname's meaning, such as Olive Tree. With a full stop, it
        // is more likely a sentence, such as "Hello."
        if ((best_->faults() > 0 || source_.ends_with('.')) && wordsOf(source_).size() == 1)
            attempts_.emplace_back(lowerCaseSource_, strategy_, options_);
    }
    return isSettled_ || stage_ == TaskStage::Name;
}

void SentenceTask::beginNextStage() {
    if (options_.alternatives > 0 || isSettled_ || (stage_ == TaskStage::Greedy && settlesName())) return;
    const RetryFacts facts{weightedLength(source_) <= maxShortSegmentLength,
                           model_.calibration().gainsByBeam()};
    if (const auto next = nextStage(stage_, *best_, facts)) begin(*next);
}

void SentenceTask::begin(TaskStage stage) {
    stage_ = stage;
    if (stage == TaskStage::Framed) {
        for (const Frame& frame : frames)
            attempts_.emplace_back(source_, strategy_, options_, AttemptOptions{.frame = frame});
    } else if (stage == TaskStage::Clauses) {
        clauses_ = splitClauses(source_, model_.direction());
        if (clauses_.size() < 2) return;
        for (const Segment& clause : clauses_)
            attempts_.emplace_back(clause.in(source_), strategy_, options_);
    } else {
        AttemptOptions own{.holdsNumbers = stage == TaskStage::Held};
        // A beam likes short answers even more, so one that ended too early may not end there again.
        if (stage == TaskStage::Choices &&
            (translation().flags.contains(Flag::Omission) || best_->lacksNumber) &&
            weightedLength(translation().text) < weightedLength(source_))
            own.minTokens = static_cast<int>(translation().hypothesis.tokens.size());
        attempts_.emplace_back(source_, strategy_, options_, own);
    }
}

}  // namespace dragoman
