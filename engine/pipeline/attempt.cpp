#include "engine/pipeline/attempt.h"

#include <utility>

#include "engine/language/language_detection.h"
#include "engine/sentence/lone_names.h"
#include "engine/sentence/model_output.h"
#include "engine/sentence/output_constraints.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

constexpr std::size_t maxForcedConstraints = 8;

InputOptions inputOptionsOf(const Model& model) {
    return {model.sourceLexicon(), model.targetLexicon(), model.calibration().placeholder};
}

/// Each number with its sign and any sign of a currency, but not the words that have to be translated.
std::vector<TextSpan> numbersToHold(const SourceNumbers& numbers) {
    std::vector<TextSpan> spans;
    for (const Amount& amount : numbers.amounts) {
        if (amount.kind == Amount::Kind::Spelled) continue;
        const bool isSign =
            amount.unitSpan.begin < amount.digits.begin || !hasLetter(amount.unitSpan.in(numbers.text));
        const TextSpan span = amount.digits.with(amount.signSpan)
                                  .with(isSign && amount.scale == 0 ? amount.unitSpan : TextSpan());
        // A range stays together.
        if (!spans.empty() && countCharacters(TextSpan{spans.back().end, span.begin}.in(numbers.text)) <= 1)
            spans.back().end = span.end;
        else
            spans.push_back(wholeWords(numbers.text, span));
    }
    return spans;
}

}  // namespace

bool fitsModel(std::string_view text, const Model& model) {
    // A plain character is at most a token, and any other at most a placeholder. That settles most texts.
    constexpr Index tokensOfPlaceholder = 8;
    Index maximum = 1;
    for (const char32_t each : charactersOf(text))
        maximum += each < 0x80 && (isLetter(each) || isOneOf(each, U" ,.")) ? 1 : tokensOfPlaceholder;
    return maximum <= model.maxTextTokens() / 2 ||
           std::ssize(model.sourceTokenizer().encode(
               makeModelInput(text, inputOptionsOf(model)).text.text())) <= model.maxTextTokens() / 2;
}

Attempt::Attempt(std::string_view source, const Strategy& strategy, const TranslationOptions& options,
                 AttemptOptions own)
    : source_(source),
      strategy_(strategy),
      model_(strategy.model),
      options_(options),
      own_(std::move(own)),
      numbers_(source, model_.direction(), options.numberStyle,
               [&](std::string_view word) { return isUsuallyCapitalized(word, model_.sourceLexicon()); }),
      showsSpans_(!own_.holdsNumbers) {
    held_ = quotationsInTarget(source, model_.direction());
    if (own_.holdsNumbers) std::ranges::copy(numbersToHold(numbers_), std::back_inserter(held_));
    begin();
}

InputOptions Attempt::inputOptions() const {
    InputOptions input = inputOptionsOf(model_);
    input.glossary = options_.glossary.get();
    input.showsSpans = showsSpans_;
    input.translatedTerms = translatedTerms_;
    input.misfitTerms = misfitTerms_;
    input.held = held_;
    input.frame = own_.frame;
    return input;
}

void Attempt::begin() {
    input_ = makeModelInput(source_, inputOptions());
    const TokenizedText encoded = model_.sourceTokenizer().encodeWithSpans(input_.text.text());
    const bool isTooLong =
        std::ssize(encoded.tokens) > maxTextTokens(model_.weights().spec, strategy_.prompt);
    if (isTooLong && std::exchange(showsSpans_, false)) return begin();
    if (!input_.hasWords || isTooLong) {
        Translation& copy = result_.emplace(copyOf(numbers_)).translation;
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
    request_ = model_.requestFor(encoded.tokens, strategy_.prompt);
    request_.minTokens = std::min(own_.minTokens, request_.maxTokens - 1);
    if (options_.fixedLength > 0) request_.minTokens = request_.maxTokens = options_.fixedLength;
    if (!own_.typed.empty() || !own_.next.empty()) forceTyped();
}

/// In the form in which the model would have written it.
void Attempt::forceTyped() {
    std::string written(trimmed(own_.typed));
    for (const OutputConstraint& each : input_.constraints) {
        if (each.form != OutputConstraint::Form::Placeholder) continue;
        const std::vector<TextSpan> places = each.touchesBefore || each.touchesAfter
                                                 ? findAll(written, each.text)
                                                 : findWord(written, each.text);
        const auto place =
            std::ranges::find(places, each.text, [&](const TextSpan& span) { return span.in(written); });
        if (place != places.end()) written.replace(place->begin, place->size(), each.written);
    }
    if (input_.isAllCapitals)
        written = capitalized(lowerCase(written, model_.direction().to), model_.direction().to);
    if (!written.empty()) request_.forced = model_.targetTokenizer().encode(written);
    typedTokens_ = request_.forced.size();
    forcedRuns_.push_back({0, typedTokens_});
    request_.forced.insert(request_.forced.end(), own_.next.begin(), own_.next.end());
    if (std::ssize(request_.forced) + 1 >= request_.maxTokens)
        result_ = {{.text = std::string(own_.typed), .flags = {Flag::CutOff}}};
}

Attention Attempt::attentionOf(const Hypothesis& hypothesis) const {
    return {hypothesis.attention,
            {model_.calibration().heads.size(), request_.source.size(), strategy_.prompt.before.size(),
             hypothesis.tokens.size()},
            tokenOrigins_};
}

std::span<const SearchRequest> Attempt::requests() const {
    if (isDone()) return {};
    if (found_.empty()) return {&request_, 1};
    return terms_.requests().empty() ? letters_.requests() : terms_.requests();
}

void Attempt::take(std::size_t request, std::vector<Hypothesis> results) {
    if (found_.empty()) {
        if (asksAgain(results.front())) return;
        found_ = std::move(results);
        rescoreTerms();
    } else if (!terms_.requests().empty()) {
        if (terms_.take(request, results.front())) takeVerdictOnTerms();
    } else if (letters_.take(request, results.front())) {
        finish();
    }
}

/// Those that the model did not write until it was given them.
std::vector<TermRescorer::PlacedTerm> Attempt::imposedTerms(const Hypothesis& hypothesis) const {
    if (translatedTerms_.empty() && forcedRuns_.empty()) return {};
    const TokenizedText answer = model_.targetTokenizer().decodeWithSpans(hypothesis.tokens);
    const auto places =
        findConstraints(mapAnswer(answer, attentionOf(hypothesis)), input_, model_.calibration().placeholder)
            .places;
    std::vector<TermRescorer::PlacedTerm> terms;
    for (std::size_t i = 0; i < places.size(); ++i) {
        const OutputConstraint& constraint = input_.constraints[i];
        if (constraint.form != OutputConstraint::Form::Word || !places[i] ||
            (!constraint.wasForced && std::ranges::count(translatedTerms_, constraint.source) == 0))
            continue;
        TextSpan tokens;
        for (std::size_t token = 0; token < answer.spans.size(); ++token)
            if (answer.spans[token].overlaps(wholeWords(answer.text, *places[i])))
                tokens = tokens.with({token, token + 1});
        // A token that is only a space belongs to the word after it.
        if (tokens.begin > 0 && answer.spans[tokens.begin - 1].in(answer.text) == " ") --tokens.begin;
        terms.push_back({&constraint, tokens});
    }
    return terms;
}

void Attempt::rescoreTerms() {
    if (const auto terms = imposedTerms(found_.front()); !terms.empty()) {
        InputOptions plain = inputOptions();
        plain.translatedTerms = {};
        terms_ = {model_, source_,
                  model_.sourceTokenizer().encode(makeModelInput(source_, plain).text.text()), found_.front(),
                  terms};
    }
    if (terms_.requests().empty()) rescoreLetters();
}

void Attempt::takeVerdictOnTerms() {
    const std::vector<TextSpan> misfits = std::exchange(terms_, {}).misfits();
    if (misfits.empty()) return rescoreLetters();
    misfitTerms_.insert(misfitTerms_.end(), misfits.begin(), misfits.end());
    found_.clear();
    begin();
}

void Attempt::rescoreLetters() {
    letters_ = UnknownTokenRescorer(model_, request_, found_);
    if (letters_.requests().empty()) finish();
}

void Attempt::finish() {
    const ChosenLetters letters = letters_.letters();
    const bool wantsAll = options_.alternatives > 0;
    std::vector<Candidate> candidates;
    for (const Hypothesis& hypothesis : std::exchange(found_, {})) {
        candidates.push_back(reviewAnswer({model_, numbers_, input_, letters, forcedRuns_}, hypothesis,
                                          attentionOf(hypothesis)));
        Translation& answer = candidates.back().translation;
        answer.sourceTokens = std::ssize(request_.source);
        for (const FlagSpan& span : strategy_.check ? strategy_.check(source_, answer) : FlagSpans())
            answer.flag(span);
        if (!wantsAll && candidates.back().faults() == 0) break;
    }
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
    if (input_.constraints.empty()) return false;
    const Attention attention = attentionOf(hypothesis);
    const TokenizedText answer = model_.targetTokenizer().decodeWithSpans(hypothesis.tokens);
    const auto places =
        findConstraints(mapAnswer(answer, attention), input_, model_.calibration().placeholder).places;

    bool changes = false;
    for (std::size_t i = 0; i < places.size(); ++i) {
        const OutputConstraint& constraint = input_.constraints[i];
        if (places[i]) continue;
        // A person who has worded a term otherwise does not want it later in the sentence.
        const bool isOverruled =
            typedTokens_ > 0 && constraint.kind == OutputConstraint::Kind::Term &&
            tokenFor(constraint, answer, attention, 0).value_or(typedTokens_) < typedTokens_;
        if (isOverruled) misfitTerms_.push_back(constraint.source);
        changes |= isOverruled || changesInputFor(constraint);
    }
    if (changes) {
        begin();
        return true;
    }

    // Of what is missing, the one that comes first, since forcing it changes all that follows.
    std::optional<std::pair<std::size_t, std::size_t>> first;  // token and constraint
    for (std::size_t i = 0; i < places.size(); ++i) {
        if (places[i] || input_.constraints[i].wasForced) continue;
        if (const auto token = tokenFor(input_.constraints[i], answer, attention, request_.forced.size()))
            first = std::min(first.value_or(std::pair(*token, i)), std::pair(*token, i));
    }
    return first && forcedRuns_.size() < maxForcedConstraints &&
           force(first->second, first->first, hypothesis);
}

bool Attempt::changesInputFor(const OutputConstraint& missing) {
    if (missing.form == OutputConstraint::Form::Verbatim) return std::exchange(showsSpans_, false);
    // The model would not see that a translated term is a plural.
    if (missing.form != OutputConstraint::Form::Word || missing.isPlural ||
        std::ranges::count(translatedTerms_, missing.source) > 0)
        return false;
    translatedTerms_.push_back(missing.source);
    return true;
}

bool Attempt::force(std::size_t constraint, std::size_t token, const Hypothesis& hypothesis) {
    const std::string& text = input_.constraints[constraint].written;
    const Tokens written =
        token == 0 ? model_.targetTokenizer().encode(text) : model_.targetTokenizer().encodeWord(text);
    if (std::cmp_greater_equal(token + written.size(), request_.maxTokens)) return false;
    request_.forced = hypothesis.tokens;
    request_.forced.resize(token);
    request_.forced.insert(request_.forced.end(), written.begin(), written.end());
    forcedRuns_.push_back({token, request_.forced.size()});
    input_.constraints[constraint].wasForced = true;
    return true;
}

void giveResults(std::deque<Attempt>& attempts, std::vector<std::vector<Hypothesis>> results) {
    auto next = results.begin();
    for (Attempt& attempt : attempts)
        for (std::size_t i = 0, count = attempt.requests().size(); i < count; ++i)
            attempt.take(i, std::move(*next++));
}

}  // namespace dragoman
