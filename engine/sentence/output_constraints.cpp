#include "engine/sentence/output_constraints.h"

#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// A word that starts with a shorter term is seldom made of it.
constexpr std::size_t minInCompoundLength = 5;
// How far past the last placeholder a model may count on.
constexpr int inventedPlaceholders = 4;

std::string asciiLower(std::string_view text) {
    std::string lower(text);
    for (char& each : lower) each = each >= 'A' && each <= 'Z' ? static_cast<char>(each - 'A' + 'a') : each;
    return lower;
}

bool isInsideWord(std::string_view text, std::size_t offset) {
    return continuesWord(characterBefore(text, offset)) && continuesWord(characterAt(text, offset));
}

/// Letters may touch it, since models make compounds, but digits would make it another one.
std::vector<TextSpan> findPlaceholder(std::string_view text, std::string_view placeholder) {
    std::vector<TextSpan> spans = findAll(asciiLower(text), asciiLower(placeholder));
    std::erase_if(spans, [&](const TextSpan& span) {
        return (isDigit(placeholder.back()) && isDigit(characterAt(text, span.end))) ||
               (isDigit(placeholder.front()) && isDigit(characterBefore(text, span.begin)));
    });
    return spans;
}

/// Anything but closing punctuation after it could be taken for a part of it.
std::vector<TextSpan> findVerbatim(std::string_view text, std::string_view span) {
    std::vector<TextSpan> spans = findAll(text, span);
    std::erase_if(spans, [&](const TextSpan& each) {
        const std::size_t end =
            skipForward(text, each.end, [](char32_t mark) { return isOneOf(mark, U"-./_"); });
        return isInsideWord(text, each.begin) || continuesWord(characterAt(text, end));
    });
    return spans;
}

/// The term with a mutated vowel, as Fälle has for Fall.
std::vector<TextSpan> findMutated(std::string_view text, const std::string& term) {
    std::vector<TextSpan> spans = wordsOf(text);
    std::erase_if(spans, [&](const TextSpan& span) {
        const std::string_view word = span.in(text);
        if (word.front() != term.front() || word.starts_with(term)) return true;
        const std::string plain = plainSpelling(word);
        return !plain.starts_with(term) || plain.size() > term.size() + maxEndingLength + 1;
    });
    return spans;
}

std::vector<TextSpan> findTerm(std::string_view text, const OutputConstraint& constraint) {
    const std::string& term = constraint.written;
    std::vector<TextSpan> spans = findAll(text, term);
    if (const std::string capital = capitalized(term); capital != term)
        std::ranges::copy(findAll(text, capital), std::back_inserter(spans));
    const bool startsCompounds = constraint.wasForced || countCharacters(term) >= minInCompoundLength;
    std::erase_if(spans, [&](const TextSpan& span) {
        const TextSpan ending{span.end, wholeWords(text, span).end};
        return isInsideWord(text, span.begin) ||
               (!startsCompounds && countCharacters(ending.in(text)) > maxEndingLength);
    });
    if (constraint.isPlural) std::ranges::copy(findMutated(text, term), std::back_inserter(spans));
    std::ranges::sort(spans);
    return spans;
}

}  // namespace

std::vector<TextSpan> findAll(std::string_view text, std::string_view part) {
    std::vector<TextSpan> spans;
    for (auto at = text.find(part); !part.empty() && at != std::string_view::npos;
         at = text.find(part, at + part.size()))
        spans.push_back({at, at + part.size()});
    return spans;
}

std::vector<TextSpan> findWord(std::string_view text, std::string_view word) {
    std::vector<TextSpan> spans = findAll(asciiLower(text), asciiLower(word));
    std::erase_if(spans, [&](const TextSpan& span) {
        return isInsideWord(text, span.begin) || isInsideWord(text, span.end);
    });
    return spans;
}

std::optional<std::size_t> tokenFor(const OutputConstraint& constraint, const TokenizedText& answer,
                                    const Attention& attention, std::size_t firstToken) {
    // An article looks at its noun too, so the word must draw on it nearly as much as any does.
    constexpr float minShare = 0.7F;
    std::vector<std::pair<std::size_t, float>> words;  // first token, and the strongest draw of any
    for (std::size_t i = firstToken; i < answer.tokens.size(); ++i) {
        const std::string_view piece = answer.spans[i].in(answer.text);
        const bool followsSpace = i > 0 && answer.spans[i - 1].in(answer.text) == " ";
        if (!followsSpace && (piece.empty() || !isInsideWord(answer.text, answer.spans[i].begin)))
            words.emplace_back(i, 0);
        if (!words.empty())
            words.back().second = std::max(words.back().second, attention.weightOn(i, constraint.source));
    }
    if (words.empty()) return {};
    const float maximum = std::ranges::max(words, {}, &std::pair<std::size_t, float>::second).second;
    if (maximum == 0) return {};
    return std::ranges::find_if(words, [&](const auto& word) { return word.second >= minShare * maximum; })
        ->first;
}

FoundConstraints findConstraints(const MappedText& answer, const ModelInput& input,
                                 const PlaceholderStyle& form) {
    const std::vector<OutputConstraint>& wanted = input.constraints;
    FoundConstraints found{.places = std::vector<std::optional<TextSpan>>(wanted.size())};
    const auto isTaken = [&](const TextSpan& span) {
        return std::ranges::any_of(found.places,
                                   [&](const auto& place) { return place && place->overlaps(span); });
    };
    const auto freePlaces = [&](const OutputConstraint& constraint) {
        auto spans = constraint.form == OutputConstraint::Form::Word ? findTerm(answer.text(), constraint)
                     : constraint.form == OutputConstraint::Form::Placeholder
                         ? findPlaceholder(answer.text(), constraint.written)
                         : findVerbatim(answer.text(), constraint.written);
        std::erase_if(spans, isTaken);
        return spans;
    };
    // First the places that are aligned with their source, so that the right one of two equal terms goes
    // missing.
    for (const bool mustAlign : {true, false})
        for (std::size_t i = 0; i < wanted.size(); ++i)
            for (const TextSpan& span : found.places[i] ? std::vector<TextSpan>() : freePlaces(wanted[i]))
                if (!found.places[i] && (!mustAlign || answer.originOf(span).overlaps(wanted[i].source)))
                    found.places[i] = span;

    for (const OutputConstraint& constraint : wanted) {
        for (const TextSpan& span : freePlaces(constraint)) {
            if (constraint.form != OutputConstraint::Form::Word) found.extraSpans.push_back(span);
            // Another word of the source may have the same translation.
            else
                found.hasExtraTerms |=
                    constraint.wasForced || answer.originOf(span).overlaps(constraint.source);
        }
    }
    for (int i = 0; input.placeholders > 0 && i < input.placeholders + inventedPlaceholders; ++i)
        if (findPlaceholder(input.text.text(), form.spell(i)).empty())
            std::ranges::copy(findWord(answer.text(), form.spell(i)), std::back_inserter(found.extraSpans));
    std::erase_if(found.extraSpans, isTaken);
    return found;
}

}  // namespace dragoman
