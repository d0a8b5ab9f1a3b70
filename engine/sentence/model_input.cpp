#include "engine/sentence/model_input.h"

#include <utility>

#include "engine/sentence/readable_text.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

constexpr std::size_t maxShownTokens = 12;

bool isInCapitals(std::string_view word) {
    return hasAny(word, isUpper) && !hasAny(word, isLower);
}

/// The words in capitals that are no acronyms. A short one, such as US or IT, is taken for a word only beside
/// another.
std::vector<TextSpan> shoutedWords(std::string_view text, const Lexicon& lexicon) {
    const std::vector<TextSpan> words = wordsOf(text);
    const auto couldBeWord = [&](std::size_t i) {
        if (i >= words.size() || !isInCapitals(words[i].in(text)) || countCharacters(words[i].in(text)) < 2)
            return false;
        const std::string lower = lowerCase(words[i].in(text), lexicon.language());
        const std::size_t maxPieces = 1 + countCharacters(lower) / 7;
        return lexicon.tokenizer().encode(lower).size() <= maxPieces ||
               (countCharacters(lower) > 4 && lexicon.isCommon(capitalized(lower)));
    };
    const auto pairsWithNext = [&](std::size_t i) {
        return i < words.size() && couldBeWord(i + 1) && words[i].end + 1 == words[i + 1].begin &&
               couldBeWord(i);
    };
    const auto isRareInCapitals = [&](std::string_view word) {
        const Tokenizer& tokenizer = lexicon.tokenizer();
        return !lexicon.isCommon(word) ||
               tokenizer.likelihood(lowerCase(word, lexicon.language())) > tokenizer.likelihood(word) + 3;
    };
    std::vector<TextSpan> shouted;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string_view word = words[i].in(text);
        if (couldBeWord(i) && (pairsWithNext(i - 1) || pairsWithNext(i) ||
                               (countCharacters(word) > 3 && isRareInCapitals(word))))
            shouted.push_back(words[i]);
    }
    return shouted;
}

class InputBuilder {
public:
    InputBuilder(std::string_view segment, const InputOptions& options)
        : segment_(segment),
          options_(options),
          readable_(makeReadable(segment, options.source, options.held)),
          text_(readable_.text.text()) {}

    ModelInput build() {
        input_.hasForeignWords = readable_.hasForeignWords;
        input_.protectedSpans = readable_.protectedSpans;
        input_.frame = options_.frame;
        input_.text.append(options_.frame.before, {});
        findCapitals();
        const std::vector<TermMatch> terms =
            options_.glossary ? options_.glossary->find(text_) : std::vector<TermMatch>();
        std::size_t done = 0;
        for (const TermMatch& match : terms) {
            addText({std::exchange(done, match.span.end), match.span.begin});
            addTerm(match);
        }
        addText({done, text_.size()});
        input_.text.append(options_.frame.after, {});
        return std::move(input_);
    }

private:
    void findCapitals() {
        // Alone, US and IT are not "us" and "it".
        if (!isInCapitals(text_) || (text_.size() <= 3 && options_.source.isCommon(text_))) {
            shouted_ = shoutedWords(text_, options_.source);
        } else {
            for (const TextSpan& word : wordsOf(text_))
                if (options_.source.inUsualCase(word.in(text_)) != word.in(text_)) shouted_.push_back(word);
            input_.isAllCapitals = !shouted_.empty() && countCharacters(text_) > 1;
            if (!input_.isAllCapitals) shouted_.clear();
        }
        for (const TextSpan& word : shouted_) input_.shouted.push_back(readable_.text.originOf(word));
    }

    void addText(TextSpan part) {
        while (!part.empty()) {
            const std::string_view rest = part.in(text_);
            std::size_t length = 0;
            const char32_t first = nextCharacter(rest, length);
            if (continuesWord(first)) length = skipForward(rest, 0, continuesWord);
            const TextSpan unit{part.begin, part.begin + length};
            part.begin = unit.end;
            input_.hasWords |= hasLetter(unit.in(text_));
            if (unit.in(text_) == heldBack)
                addSpan(unit);
            else
                addUnit(unit);
        }
    }

    /// A word, or any other character.
    void addUnit(TextSpan unit) {
        const Lexicon& lexicon = options_.source;
        std::string word(unit.in(text_));
        if (std::ranges::binary_search(shouted_, unit)) {
            word = input_.isAllCapitals || !lexicon.isCommon(lowerCase(word, lexicon.language()))
                       ? lexicon.inUsualCase(word)
                       : lowerCase(word, lexicon.language());
            if (!hasAny(input_.text.text(), isWordPart)) word = capitalized(word, lexicon.language());
        }
        const std::string given = word == " " ? word : lexicon.respelled(word).value_or(word);
        if (given != word && hasLetter(word)) input_.respellings.push_back({given, word});
        if (given == unit.in(text_))
            input_.text.append(readable_.text, unit);
        else
            input_.text.append(given, readable_.text.originOf(unit));
    }

    bool leavesOutTermAt(TextSpan source) {
        const bool isMisfit = std::ranges::count(options_.misfitTerms, source) > 0;
        if (isMisfit) input_.misfitTerms.push_back(source);
        return isMisfit;
    }

    void addSpan(TextSpan unit) {
        const TextSpan source = readable_.text.originOf(unit);
        const std::string text(source.in(segment_));
        // The user's term counts even if it looks like code.
        for (const TermMatch& match :
             options_.glossary ? options_.glossary->find(text) : std::vector<TermMatch>())
            if (match.span.size() == text.size() && !match.term->target.empty()) {
                input_.hasWords = true;
                if (leavesOutTermAt(source)) return input_.text.append(text, source);
                return addPlaceholder(unit,
                                      {.kind = OutputConstraint::Kind::Term, .text = match.term->target});
            }
        const auto survives = [&](const Lexicon& lexicon) {
            const Tokens tokens = lexicon.tokenizer().encode(text);
            return tokens.size() <= maxShownTokens && lexicon.knows(text) &&
                   lexicon.tokenizer().decode(tokens) == text;
        };
        const bool touches =
            continuesWord(characterBefore(text_, unit.begin)) || continuesWord(characterAt(text_, unit.end));
        if (!options_.showsSpans || touches || text.size() > 8 * maxShownTokens ||
            options_.source.isForeign(text) || !survives(options_.source) || !survives(options_.target))
            return addPlaceholder(unit, {.text = text});
        input_.text.append(text, source);
        input_.constraints.push_back(
            {OutputConstraint::Kind::Span, OutputConstraint::Form::Verbatim, text, text, source});
    }

    void addPlaceholder(TextSpan unit, OutputConstraint constraint) {
        const std::string lower = lowerCase(text_);
        do constraint.written = options_.placeholder.spell(input_.placeholders++);
        while (lower.find(lowerCase(constraint.written)) != std::string::npos);
        constraint.source = readable_.text.originOf(unit);
        constraint.touchesBefore = continuesWord(characterBefore(text_, unit.begin));
        constraint.touchesAfter = continuesWord(characterAt(text_, unit.end));
        if (constraint.touchesBefore ||
            continuesWord(characterBefore(input_.text.text(), input_.text.size())))
            input_.text.append(" ", {});
        input_.text.append(constraint.written, constraint.source);
        if (constraint.touchesAfter) input_.text.append(" ", {});
        input_.constraints.push_back(std::move(constraint));
    }

    void addTerm(const TermMatch& match) {
        const std::string& target = match.term->target;
        if (target.empty()) return addPlaceholder(match.span, {.text = std::string(match.span.in(text_))});
        const TextSpan source = readable_.text.originOf(match.span);
        if (leavesOutTermAt(source)) return addText(match.span);
        input_.hasWords = true;
        auto written = options_.target.respelled(target);
        if (!written)
            return addPlaceholder(match.span, {.kind = OutputConstraint::Kind::Term, .text = target});
        written = options_.target.tokenizer().decode(options_.target.tokenizer().encode(*written));
        input_.constraints.push_back({OutputConstraint::Kind::Term, OutputConstraint::Form::Word, *written,
                                      target, source, match.isPlural});
        if (std::ranges::count(options_.translatedTerms, source) == 0 || !options_.source.knows(*written) ||
            options_.source.isForeign(*written))
            addText(match.span);
        else
            input_.text.append(*written, source);
    }

    std::string_view segment_;
    const InputOptions& options_;
    ReadableText readable_;
    const std::string& text_;
    std::vector<TextSpan> shouted_;
    ModelInput input_;
};

}  // namespace

ModelInput makeModelInput(std::string_view segment, const InputOptions& options) {
    return InputBuilder(segment, options).build();
}

}  // namespace dragoman
