#include "engine/pipeline/answer_review.h"

#include "engine/numbers/number_mending.h"
#include "engine/quality/accounting.h"
#include "engine/quality/checks.h"
#include "engine/sentence/model_output.h"
#include "engine/sentence/output_constraints.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// Scores of stretches. docs/quality.md says how they were chosen.
constexpr double retriedOmission = 3;
constexpr double flaggedOmission = 5;
// Beside a word or two, one more is a large addition.
constexpr double flaggedAdditionToWord = 1;
constexpr double flaggedAdditionPerWord = 0.25;
constexpr double flaggedAddition = 4;
// Smaller numbers are often months, or words of the source that ICU does not know as numbers.
constexpr std::size_t minAddedDigits = 3;

/// Where words of the model's answer are in the restored text. Empty if restoring changed them.
TextSpan relocated(TextSpan span, std::string_view answer, std::string_view text) {
    const auto nearest = [&](TextSpan part) {
        const auto distance = [&](std::size_t at) {
            return std::max(at, part.begin) - std::min(at, part.begin);
        };
        TextSpan best;
        for (auto at = text.find(part.in(answer)); !part.empty() && at != std::string_view::npos;
             at = text.find(part.in(answer), at + 1))
            if (best.empty() || distance(at) < distance(best.begin)) best = {at, at + part.size()};
        return best;
    };
    if (const TextSpan whole = nearest(span); !whole.empty()) return whole;
    TextSpan found;
    for (const TextSpan& word : wordsOf(span.in(answer)))
        found = found.with(nearest(word.shifted(span.begin)));
    return wholeWords(text, found);
}

void flagNumbers(const MendedNumbers& mended, Candidate& candidate) {
    for (const FlagSpan& span : checkNumbers(mended.pairs)) candidate.translation.flag(span);
    candidate.blemishes += mended.changes;
    for (const NumberPair& pair : mended.pairs.pairs) {
        using enum NumberPair::Fault;
        candidate.blemishes += pair.fault == SmallOneLost ? 1 : 0;
        candidate.lacksNumber |= pair.fault == SmallOneLost || pair.fault == Lost;
        if (pair.fault == Date || pair.fault == NewScale)
            candidate.lasting.push_back({Flag::Number, pair.source->span, pair.target->span});
    }
    if (candidate.translation.flags.contains(Flag::Number)) return;
    for (const Amount& added : mended.pairs.added)
        if (added.allDigits().size() >= minAddedDigits || added.isListed)
            candidate.translation.flag({Flag::Number, {}, added.span});
}

class Review {
public:
    Review(const Question& question, const Hypothesis& answer, const Attention& attention)
        : question_(question),
          calibration_(question.model.calibration()),
          source_(question.numbers.text),
          hypothesis_(answer),
          attention_(attention),
          answer_(question.model.targetTokenizer().decodeWithSpans(answer.tokens)) {}

    Candidate run() {
        const Model& model = question_.model;
        auto [text, flags] = restoreAnswer(mapAnswer(answer_, attention_), source_, question_.input,
                                           {model.targetLexicon(), model.letters(), question_.letters,
                                            calibration_.placeholder, calibration_.aligns()});
        const MendedNumbers mended = mendNumbers(question_.numbers, text, calibration_.aligns());
        translation() = {.text = text.text(),
                         .hypothesis = {hypothesis_.tokens, hypothesis_.logProbabilities},
                         .alignment = calibration_.aligns() ? linksOf(text, source_) : std::vector<Link>()};
        for (const auto& [flag, source, target] : flags)
            translation().flag({flag, source, standingFor(source, text)});
        for (const TextSpan& term : question_.input.misfitTerms)
            translation().flag(
                candidate_.lasting.emplace_back(FlagSpan{Flag::Glossary, term, standingFor(term, text)}));
        for (const FlagSpan& span :
             checkWording(source_, question_.input.protectedSpans, text.text(), model.direction()))
            translation().flag(span);
        flagNumbers(mended, candidate_);
        if (hypothesis_.tokens.back() != model.weights().spec.endToken) translation().flag({Flag::CutOff});
        if (calibration_.aligns()) checkAccounts();
        checkConfidence();
        return std::move(candidate_);
    }

private:
    Translation& translation() { return candidate_.translation; }

    /// The first words that stand for a part of the source.
    static TextSpan standingFor(TextSpan source, const MappedText& text) {
        TextSpan found;
        for (std::size_t at = 0; at < text.size() && (found.empty() || found.end == at); ++at)
            if (text.originAt(at).overlaps(source)) found = found.with({at, at + 1});
        return wholeWords(text.text(), TextSpan::of(trimmed(found.in(text.text())), text.text()));
    }

    bool isForced(std::size_t token) const {
        return std::ranges::any_of(question_.forcedRuns, [&](const TextSpan& run) {
            return run.overlaps({token, token + 1});
        });
    }

    /// A model wavers between 2.5 and 2,5, but that is not left to it.
    bool isInNumber(std::size_t token) const {
        const TextSpan& span = answer_.spans[token];
        const std::string_view piece = span.in(answer_.text);
        return !question_.numbers.amounts.empty() && !hasLetter(piece) &&
               (hasAny(piece, isDigit) || (isDigit(characterBefore(answer_.text, span.begin)) &&
                                           isDigit(characterAt(answer_.text, span.end))));
    }

    void flagInAnswer(Flag flag, TextSpan span) {
        translation().flag({flag, {}, relocated(span, answer_.text, translation().text)});
    }

    void checkAccounts() {
        const Accounting accounting(source_, answer_.text, answer_.spans, attention_);
        const Stretch omission = accounting.omission();
        if (omission.score >= flaggedOmission) translation().flag({Flag::Omission, omission.span});
        candidate_.mayOmit = omission.score >= retriedOmission || accounting.lacksName();

        std::vector<TextSpan> given;
        for (std::size_t token = 0; token < answer_.spans.size(); ++token)
            if (isForced(token)) given.push_back(answer_.spans[token]);
        for (const OutputConstraint& constraint : question_.input.constraints)
            std::ranges::copy(findWord(answer_.text, constraint.written), std::back_inserter(given));
        const Stretch addition = accounting.addition(calibration_.minSupport, given);
        const double limit =
            std::min(flaggedAdditionToWord +
                         flaggedAdditionPerWord * (static_cast<double>(accounting.sourceWords()) - 1),
                     flaggedAddition);
        if (const TextSpan aside = accounting.addedAside(calibration_.minSupport); !aside.empty())
            flagInAnswer(Flag::Addition, aside);
        else if (addition.score >= limit)
            flagInAnswer(Flag::Addition, addition.span);
    }

    void checkConfidence() {
        std::vector<double> surprises(hypothesis_.tokens.size());
        for (std::size_t token = 0; token < surprises.size(); ++token) {
            if (isForced(token) || isInNumber(token)) continue;
            surprises[token] = -hypothesis_.logProbabilities[token];
            candidate_.logProbability -= surprises[token];
            ++candidate_.tokens;
        }
        candidate_.doubt = calibration_.doubtOf(candidate_.logProbability, candidate_.tokens);
        if (candidate_.doubt <= 1) return;
        // The words that it was less sure of than of the whole.
        for (double& each : surprises) each += candidate_.logProbability / candidate_.tokens;
        const TextSpan worst = worstStretch(answer_.spans, surprises).span;
        flagInAnswer(Flag::LowConfidence,
                     wholeWords(answer_.text, TextSpan::of(trimmed(worst.in(answer_.text)), answer_.text)));
    }

    const Question& question_;
    const Calibration& calibration_;
    std::string_view source_;
    const Hypothesis& hypothesis_;
    const Attention& attention_;
    TokenizedText answer_;
    Candidate candidate_;
};

}  // namespace

Candidate reviewAnswer(const Question& question, const Hypothesis& answer, const Attention& attention) {
    return Review(question, answer, attention).run();
}

Candidate copyOf(const SourceNumbers& numbers) {
    MappedText text;
    for (std::size_t at = 0; at < numbers.text.size(); ++at)
        text.append(numbers.text.substr(at, 1), {at, at + 1});
    const MendedNumbers mended = mendNumbers(numbers, text, true);
    Candidate copy{{.text = text.text(), .alignment = {{{0, numbers.text.size()}, {0, text.size()}}}}};
    flagNumbers(mended, copy);
    return copy;
}

}  // namespace dragoman
