#include "engine/sentence/model_output.h"

#include <utility>

#include "engine/language/language_rules.h"
#include "engine/sentence/output_constraints.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

class Restorer {
public:
    Restorer(MappedText answer, std::string_view segment, const ModelInput& input,
             const OutputOptions& options)
        : answer_(std::move(answer)),
          text_(answer_.text()),
          segment_(segment),
          input_(input),
          options_(options) {}

    RestoredText restore() {
        takeOffFrame();
        while (const auto unknown = UnknownSpan::find(text_)) fill(*unknown);
        for (const auto& [given, original] : input_.respellings)
            for (auto places = findWord(text_, given); !places.empty(); places.pop_back())
                if (places.back().in(text_) == given) answer_.replace(places.back(), original);
        matchEnding();
        matchStart();
        return {withConstraints(), std::move(flags_)};
    }

private:
    /// The model may write its own kind of quotation mark or dash, or leave one out.
    void takeOffFrame() {
        if (input_.frame.before.empty()) return;
        const bool isQuoted = !input_.frame.after.empty();
        const auto isFrame = [&](char32_t each) {
            return isSpace(each) || (isQuoted ? isOneOf(each, U"\"„“”«»「」") : isOneOf(each, U"-–—"));
        };
        const std::size_t stops =
            skipBack(text_, text_.size(), [](char32_t each) { return isOneOf(each, U".,!?"); });
        answer_.replace({skipBack(text_, stops, isFrame), stops}, "");
        answer_.replace({0, skipForward(text_, 0, isFrame)}, "");
    }

    void fill(const UnknownSpan& unknown) {
        if (const auto copied = sourceFor(answer_.originOf(unknown.span), unknown.before, unknown.after))
            return answer_.replace(unknown.word, copied->in(segment_), *copied);
        if (const std::string letter = letterFor(unknown); !letter.empty())
            return answer_.replace(unknown.span, letter);
        flags_.push_back({Flag::UnknownInTarget, wholeWords(segment_, answer_.originOf(unknown.word))});
        TextSpan span = unknown.span;
        if (span == unknown.word && characterAt(text_, span.end) == ' ' &&
            !isWordPart(characterBefore(text_, span.begin)))
            ++span.end;
        answer_.replace(span, "");
    }

    std::string letterFor(const UnknownSpan& unknown) const {
        const auto chosen = options_.chosenLetters.find({unknown.before, unknown.after});
        if (chosen != options_.chosenLetters.end()) return chosen->second;
        const std::vector<LetterGuess> guesses = options_.letters.guessesFor(unknown);
        return guesses.empty() ? "" : guesses.front().letter;
    }

    /// What the model was copying: a word of the source with those ends and something unwritable between
    /// them, or else the unwritable thing that it looked at.
    std::optional<TextSpan> sourceFor(TextSpan origin, const std::string& before,
                                      const std::string& after) const {
        const auto isHeldBack = [&](const TextSpan& span) {
            return std::ranges::any_of(
                input_.constraints, [&](const OutputConstraint& each) { return each.source.overlaps(span); });
        };
        if (before.empty() && after.empty()) {
            origin = wholeWords(segment_, origin);
            if (!options_.aligns || origin.empty() || isHeldBack(origin) ||
                options_.target.knows(origin.in(segment_)))
                return {};
            return origin;
        }
        for (const TextSpan& span : wordsOf(segment_)) {
            const std::string_view word = span.in(segment_);
            if (word.size() > before.size() + after.size() && word.starts_with(before) &&
                word.ends_with(after) && !isHeldBack(span) &&
                !options_.target.knows(TextSpan{before.size(), word.size() - after.size()}.in(word)))
                return span;
        }
        return {};
    }

    /// Models make a whole sentence of a clause.
    void matchEnding() {
        // The last mark of ":tada:" or "&amp;" is no punctuation.
        const bool endsHeld = std::ranges::any_of(input_.constraints, [&](const OutputConstraint& each) {
            return each.source.end == segment_.size();
        });
        const char32_t last = endsHeld && !isLetter(characterBefore(segment_, segment_.size()))
                                  ? 0
                                  : characterBefore(segment_, segment_.size());
        if (isOneOf(last, U",;:") && text_.ends_with('.') && !text_.ends_with(".."))
            answer_.replace({text_.size() - 1, text_.size()}, utf8Of(last));
        else if (isOneOf(last, U",;:") && continuesWord(characterBefore(text_, text_.size())))
            answer_.append(utf8Of(last), {});
        else if ((isUpper(last) || isLower(last)) && endsInAddedStop())
            answer_.replace(
                {trimmed(std::string_view(text_).substr(0, text_.size() - 1)).size(), text_.size()}, "");
        closeQuote();
    }

    /// Models start a heading with a small letter, and a clause with a capital.
    void matchStart() {
        const TextSpan first{0, skipForward(text_, 0, continuesWord)};
        const std::string_view word = first.in(text_);
        const std::string& language = options_.target.language();
        if (std::ranges::any_of(input_.constraints,
                                [&](const auto& each) { return text_.starts_with(each.written); }))
            return;
        if (isUpper(characterAt(segment_, 0)) && isLower(characterAt(word, 0)) && !hasAny(word, isUpper)) {
            answer_.replace(first, capitalized(word, language));
        } else if (isLower(characterAt(segment_, 0)) && isUpper(characterAt(word, 0)) &&
                   hasAny(word, isLower)) {
            const std::string lower = lowerCase(word, language);
            if (options_.target.inUsualCase(lower) == lower) answer_.replace(first, lower);
        }
    }

    /// Not the dot of an abbreviation or an ordinal.
    bool endsInAddedStop() const {
        if (!text_.ends_with('.')) return false;
        const std::string_view before = std::string_view(text_).substr(0, text_.size() - 1);
        const std::string_view word = before.substr(skipBack(before, before.size(), isLetter));
        return countCharacters(word) != 1 &&
               !(word.empty() && isDigit(characterBefore(before, before.size())) &&
                 input_.placeholders == 0) &&
               !LanguageRules::of(options_.target.language()).abbreviations.contains(word);
    }

    /// Models often stop at the full stop before a closing quote.
    void closeQuote() {
        const char32_t last = characterBefore(segment_, segment_.size());
        const std::u32string characters = charactersOf(text_);
        const auto isDoubleQuote = [](char32_t each) { return isOneOf(each, U"\"„“”«»"); };
        if (!isDoubleQuote(last) || characters.empty() || isQuote(characters.back())) return;
        const auto quotes = std::ranges::count_if(characters, isDoubleQuote);
        if (quotes + 1 != std::ranges::count_if(charactersOf(segment_), isDoubleQuote)) return;
        const auto opening = std::find_if(characters.rbegin(), characters.rend(), isDoubleQuote);
        const std::size_t kind =
            quotes % 2 == 1 ? std::u32string_view(U"\"„“«»").find(*opening) : std::u32string_view::npos;
        answer_.append(utf8Of(kind == std::u32string_view::npos ? last : U"\"“”»«"[kind]), {});
    }

    bool isShouted(TextSpan origin) const {
        return input_.isAllCapitals ||
               (options_.aligns && std::ranges::any_of(input_.shouted, [&](const TextSpan& word) {
                    return word.overlaps(origin);
                }));
    }

    /// Copies a part of the answer, in capitals where its source was.
    void copy(TextSpan part, MappedText& result) const {
        const std::size_t start = part.begin;
        for (const TextSpan& each : wordsOf(part.in(text_))) {
            const TextSpan word = each.shifted(start);
            if (!isShouted(answer_.originAt(word.begin))) continue;
            result.append(answer_, {std::exchange(part.begin, word.end), word.begin});
            result.append(upperCase(word.in(text_), options_.target.language()), answer_.originOf(word));
        }
        result.append(answer_, part);
    }

    /// Before the first word that stands for something later in the source, or else before the closing marks.
    TextSpan placeFor(const OutputConstraint& constraint,
                      const std::vector<std::pair<TextSpan, const OutputConstraint*>>& taken) const {
        std::size_t at =
            skipBack(text_, text_.size(), [](char32_t each) { return isOneOf(each, U".!?…。！？"); });
        if (!hasLetter(segment_.substr(constraint.source.end))) return {at, at};
        for (const TextSpan& word : wordsOf(text_)) {
            const bool isFree =
                std::ranges::none_of(taken, [&](const auto& each) { return each.first.overlaps(word); });
            if (isFree && answer_.originAt(word.begin).end > constraint.source.begin)
                return {word.begin, word.begin};
        }
        return {at, at};
    }

    MappedText withConstraints() {
        const FoundConstraints found = findConstraints(answer_, input_, options_.placeholder);
        std::vector<std::pair<TextSpan, const OutputConstraint*>> edits;  // with no constraint, a removal
        edits.reserve(found.extraSpans.size() + found.places.size());
        for (const TextSpan& extra : found.extraSpans) edits.emplace_back(extra, nullptr);
        if (!edits.empty()) flags_.push_back({Flag::ProtectedSpan});
        if (found.hasExtraTerms) flags_.push_back({Flag::Glossary});
        for (std::size_t i = 0; i < found.places.size(); ++i)
            if (found.places[i]) edits.emplace_back(*found.places[i], &input_.constraints[i]);
        for (std::size_t i = 0; i < found.places.size(); ++i) {
            if (found.places[i]) continue;
            const OutputConstraint& lost = input_.constraints[i];
            flags_.push_back(
                {lost.kind == OutputConstraint::Kind::Term ? Flag::Glossary : Flag::ProtectedSpan,
                 lost.source});
            edits.emplace_back(placeFor(lost, edits), &lost);
        }
        std::ranges::sort(edits);

        MappedText result;
        std::size_t done = 0;
        for (const auto& [span, constraint] : edits) {
            copy({done, std::max(done, span.begin)}, result);
            done = std::max(done, span.end);
            if ((!constraint || constraint->touchesBefore) && result.text().ends_with(' '))
                result.replace({result.size() - 1, result.size()}, "");
            if (!constraint) continue;
            place(*constraint, span, result);
            if (constraint->wasForced && constraint->form == OutputConstraint::Form::Word)
                done = skipSecondTerm(*constraint, done);
            const char32_t next = characterAt(text_, done);
            const bool isLooseStop = isOneOf(characterAt(text_, done + 1), U".,") &&
                                     !isWordPart(characterAt(text_, done + 2)) &&
                                     characterAt(segment_, constraint->source.end) != ' ';
            if (next == ' ' && (constraint->touchesAfter || isLooseStop)) ++done;
            const bool takesEnding = constraint->form == OutputConstraint::Form::Word && !span.empty();
            if (!takesEnding && !constraint->touchesAfter && continuesWord(next)) result.append(" ", {});
        }
        copy({done, text_.size()}, result);
        return result;
    }

    /// After a forced term, a model may go on with its own word for the same thing. That is no ending.
    std::size_t skipSecondTerm(const OutputConstraint& constraint, std::size_t offset) const {
        const TextSpan ending{offset, skipForward(text_, offset, continuesWord)};
        return countCharacters(ending.in(text_)) > maxEndingLength &&
                       answer_.originOf(ending).overlaps(constraint.source)
                   ? ending.end
                   : offset;
    }

    void place(const OutputConstraint& constraint, TextSpan span, MappedText& result) const {
        const char32_t last = characterBefore(result.text(), result.size());
        if (!constraint.touchesBefore &&
            ((continuesWord(last) && constraint.form != OutputConstraint::Form::Verbatim) ||
             (span.empty() && last != 0 && !isSpace(last) && !isUnspaced(last))))
            result.append(" ", {});
        const std::string& language = options_.target.language();
        const bool isAsWanted = constraint.form == OutputConstraint::Form::Word && !span.empty() &&
                                constraint.written == constraint.text;
        std::string text(isAsWanted ? span.in(text_) : constraint.text);
        if (constraint.kind == OutputConstraint::Kind::Term) {
            const bool startsSentence =
                !hasAny(result.text(), isWordPart) && !isLower(characterAt(segment_, 0));
            if (startsSentence && !hasAny(text, isUpper)) text = capitalized(text, language);
            if (isShouted(constraint.source)) text = upperCase(text, language);
        }
        result.append(text, constraint.source);
    }

    MappedText answer_;
    const std::string& text_;
    std::string_view segment_;
    const ModelInput& input_;
    const OutputOptions& options_;
    FlagSpans flags_;
};

}  // namespace

MappedText mapAnswer(const TokenizedText& answer, const Attention& attention) {
    MappedText mapped;
    for (std::size_t i = 0; i < answer.spans.size(); ++i)
        mapped.append(answer.spans[i].in(answer.text), attention.strongest(i));
    return mapped;
}

RestoredText restoreAnswer(MappedText answer, std::string_view segment, const ModelInput& input,
                           const OutputOptions& options) {
    return Restorer(std::move(answer), segment, input, options).restore();
}

}  // namespace dragoman
