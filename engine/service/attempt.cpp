#include "engine/service/attempt.h"

#include <utility>

#include "engine/sentence/model_output.h"
#include "engine/sentence/placements.h"
#include "engine/text/checks.h"
#include "engine/text/numbers.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

constexpr std::size_t mostForcedPlacements = 8;
// A few tokens say little, so a sentence is judged as if it also had this many usual ones.
constexpr double priorTokens = 4;

InputOptions inputOptionsOf(const Model& model) {
    return {model.sourceLexicon(), model.targetLexicon(), model.calibration().standIn};
}

}  // namespace

bool fitsModel(std::string_view text, const Model& model) {
    // A plain character is at most a token, and any other at most a stand-in. That settles most texts.
    constexpr Index tokensOfStandIn = 8;
    Index most = 1;
    for (const char32_t each : charactersOf(text))
        most += each < 0x80 && (isLetter(each) || isOneOf(each, U" ,.")) ? 1 : tokensOfStandIn;
    return most <= model.mostTextTokens() / 2 ||
           std::ssize(model.sourceTokenizer().encode(
               makeModelInput(text, inputOptionsOf(model)).text.text())) <= model.mostTextTokens() / 2;
}

Attempt::Attempt(std::string_view source, const Model& model, const TranslationOptions& options,
                 int leastTokens)
    : source_(source), model_(model), options_(options), leastTokens_(leastTokens) {
    begin();
}

void Attempt::begin() {
    InputOptions inputOptions = inputOptionsOf(model_);
    inputOptions.glossary = options_.glossary.get();
    inputOptions.showsSpans = showsSpans_;
    inputOptions.translatedTerms = translatedTerms_;
    input_ = makeModelInput(source_, inputOptions);
    const TokenizedText encoded = model_.sourceTokenizer().encodeWithSpans(input_.text.text());
    const bool isTooLong = std::ssize(encoded.tokens) > model_.mostTextTokens();
    if (isTooLong && std::exchange(showsSpans_, false)) return begin();
    if (!input_.hasWords || isTooLong) {
        Translation& copy = result_.emplace().translation;
        copy = {.text = std::string(source_), .alignment = {{{0, source_.size()}, {0, source_.size()}}}};
        if (input_.hasWords) copy.flags.insert(Flag::Untranslated);
        if (input_.hasForeignWords) copy.flags.insert(Flag::UnknownInSource);
        return;
    }
    tokenOrigins_.clear();
    forcedRuns_.clear();
    for (const TextSpan& span : encoded.spans) {
        // A token that is only a space belongs to the word after it.
        const TextSpan origin = input_.text.originOf(span);
        tokenOrigins_.push_back(
            origin.empty() && span.end < input_.text.size() ? input_.text.originAt(span.end) : origin);
    }
    request_ = model_.requestFor(encoded.tokens);
    request_.leastTokens = std::min(leastTokens_, request_.mostTokens - 1);
    if (options_.fixedLength > 0) request_.leastTokens = request_.mostTokens = options_.fixedLength;
}

Attention Attempt::attentionOf(const Hypothesis& hypothesis) const {
    return {hypothesis.attention,
            {model_.calibration().heads.size(), request_.source.size(), model_.promptTokens(),
             hypothesis.tokens.size()},
            tokenOrigins_};
}

std::span<const SearchRequest> Attempt::requests() const {
    if (isDone()) return {};
    return found_.empty() ? std::span(&request_, 1) : poll_.requests();
}

void Attempt::take(std::size_t request, std::vector<Hypothesis> results) {
    if (!found_.empty()) {
        if (poll_.take(request, results.front())) finish();
    } else if (!asksAgain(results.front())) {
        found_ = std::move(results);
        poll_ = LetterPoll(model_, request_, found_);
        if (poll_.requests().empty()) finish();
    }
}

void Attempt::finish() {
    std::vector<Candidate> candidates;
    for (const Hypothesis& hypothesis : std::exchange(found_, {}))
        candidates.push_back(candidateOf(hypothesis));
    const auto chosen = options_.search == SearchMode::Auto
                            ? std::ranges::min_element(candidates, {}, &Candidate::faults)
                            : candidates.begin();
    result_ = std::move(*chosen);
    candidates.erase(chosen);
    Translation& translation = result_->translation;
    std::set<std::string> texts{translation.text};
    for (const Candidate& other : candidates)
        if (std::ssize(translation.alternatives) < options_.alternatives &&
            other.faults() <= result_->faults() && texts.insert(other.translation.text).second)
            translation.alternatives.push_back({other.translation.text, other.translation.hypothesis.mean()});
}

bool Attempt::asksAgain(const Hypothesis& hypothesis) {
    if (input_.placements.empty()) return false;
    const Attention attention = attentionOf(hypothesis);
    const TokenizedText answer = model_.targetTokenizer().decodeWithSpans(hypothesis.tokens);
    const auto places =
        findPlacements(mapAnswer(answer, attention), input_, model_.calibration().standIn).places;

    bool changes = false;
    for (std::size_t i = 0; i < places.size(); ++i)
        changes |= !places[i] && changesInputFor(input_.placements[i]);
    if (changes) {
        begin();
        return true;
    }

    // Of what is missing, the one that comes first, since forcing it changes all that follows.
    std::optional<std::pair<std::size_t, std::size_t>> first;  // token and placement
    for (std::size_t i = 0; i < places.size(); ++i) {
        if (places[i] || input_.placements[i].wasForced) continue;
        if (const auto token = tokenFor(input_.placements[i], answer, attention, request_.forced.size()))
            first = std::min(first.value_or(std::pair(*token, i)), std::pair(*token, i));
    }
    return first && forcedRuns_.size() < mostForcedPlacements &&
           force(first->second, first->first, hypothesis);
}

bool Attempt::changesInputFor(const Placement& missing) {
    if (missing.form == Placement::Form::Verbatim) return std::exchange(showsSpans_, false);
    // The model would not see that a translated term is a plural.
    if (missing.form != Placement::Form::Word || missing.isPlural ||
        std::ranges::count(translatedTerms_, missing.source) > 0)
        return false;
    translatedTerms_.push_back(missing.source);
    return true;
}

bool Attempt::force(std::size_t placement, std::size_t token, const Hypothesis& hypothesis) {
    const Tokens written = model_.targetTokenizer().encode(input_.placements[placement].written);
    if (std::cmp_greater_equal(token + written.size(), request_.mostTokens)) return false;
    request_.forced = hypothesis.tokens;
    request_.forced.resize(token);
    request_.forced.insert(request_.forced.end(), written.begin(), written.end());
    forcedRuns_.push_back({token, request_.forced.size()});
    input_.placements[placement].wasForced = true;
    return true;
}

Candidate Attempt::candidateOf(const Hypothesis& hypothesis) const {
    const Calibration& calibration = model_.calibration();
    const Attention attention = attentionOf(hypothesis);
    auto [text, flags] = restoreAnswer(
        mapAnswer(model_.targetTokenizer().decodeWithSpans(hypothesis.tokens), attention), source_, input_,
        {model_.targetLexicon(), model_.letters(), poll_.letters(), calibration.standIn,
         calibration.aligns()});
    Flags found = checkText(source_, text.text(), model_.direction());
    found.erase(Flag::ProtectedSpan);  // restoring knows better, since a term may have replaced one
    flags.merge(found);
    if (hypothesis.tokens.back() != model_.weights().spec.endToken) flags.insert(Flag::CutOff);
    Candidate candidate{{.text = text.text(),
                         .hypothesis = {hypothesis.tokens, hypothesis.logProbabilities},
                         .flags = std::move(flags),
                         .sourceTokens = std::ssize(request_.source),
                         .alignment = calibration.aligns() ? linksOf(text, source_) : std::vector<Link>()},
                        doubtOf(hypothesis),
                        calibration.aligns() ? findOmissions(source_, text.text(), attention) : Omissions{},
                        lostNumbers(source_, text.text(), model_.direction()) != NumberLoss::None};
    candidate.judge();
    return candidate;
}

double Attempt::doubtOf(const Hypothesis& hypothesis) const {
    const std::optional<double> usual = model_.calibration().usualScore;
    if (!usual) return 0;
    double total = priorTokens * *usual;
    double tokens = priorTokens;
    for (std::size_t i = 0; i < hypothesis.tokens.size(); ++i) {
        if (std::ranges::any_of(forcedRuns_, [&](const TextSpan& run) { return run.overlaps({i, i + 1}); }))
            continue;
        total += hypothesis.logProbabilities[i];
        ++tokens;
    }
    return total / tokens / *usual;
}

}  // namespace dragoman
