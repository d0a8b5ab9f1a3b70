#include "engine/segmentation/sentence_ends.h"

#include <unicode/uchar.h>

#include "engine/segmentation/layout.h"
#include "engine/text/protected_spans.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// In bytes. Nothing further from a stop has a say, which keeps the time linear.
constexpr std::size_t reach = 48;
constexpr std::size_t maxAsideLength = 200;
// In characters. Thai also puts spaces inside names and lists.
constexpr std::size_t minThaiSentenceLength = 20;

bool isStop(char32_t character) {
    return character == U'…' || u_hasBinaryProperty(static_cast<UChar32>(character), UCHAR_S_TERM) != 0;
}

bool isCloser(char32_t character) {
    return u_charType(static_cast<UChar32>(character)) == U_END_PUNCTUATION ||
           (isQuote(character) && u_charType(static_cast<UChar32>(character)) != U_START_PUNCTUATION);
}

bool isThaiLike(char32_t character) {
    return character >= 0xE01 && character <= 0xEFF && isWordPart(character) && !isDigit(character);
}

class EndFinder {
public:
    EndFinder(std::string_view block, const std::vector<TextSpan>& protectedSpans, const LanguageRules& rules)
        : text_(block), protected_(protectedSpans), rules_(rules), lacksCapitals_(!hasAny(block, isUpper)) {}

    std::vector<std::size_t> find() {
        for (std::size_t at = 0; at < text_.size();) {
            const std::size_t begin = at;
            const char32_t character = nextCharacter(text_, at);
            if (const TextSpan* span = spanAround(protected_, begin + 1)) {
                at = span->end;
            } else if (isStop(character)) {
                const TextSpan stops{begin, skipForward(text_, at, isStop)};
                at = afterClosers(stops.end);
                if (spanAround(protected_, at) == nullptr && endsSentence(stops, at)) ends_.push_back(at);
            } else if (character == '(' && hasLetter(soFar(begin)) && isWordPart(characterAt(text_, at))) {
                // An aside belongs to the sentence around it.
                if (const auto close = text_.substr(at, maxAsideLength).find(')');
                    close != std::string_view::npos)
                    at += close + 1;
            } else if (character == ':' && endsCommand(begin)) {
                ends_.push_back(at);
            } else if (character == ' ' && partsThai(begin)) {
                ends_.push_back(begin);
            }
        }
        if (ends_.empty() || ends_.back() < text_.size()) ends_.push_back(text_.size());
        return std::move(ends_);
    }

private:
    /// The end of the sentence that is open at `offset`.
    std::string_view soFar(std::size_t offset) const {
        const std::size_t begin =
            std::max(ends_.empty() ? 0 : ends_.back(), offset - std::min(offset, 2 * reach));
        return TextSpan{begin, offset}.in(text_);
    }

    std::size_t afterClosers(std::size_t offset) const {
        // After a full-width stop, an opening quote belongs to the next sentence.
        const bool isWide = isUnspaced(characterBefore(text_, offset));
        offset = skipForward(text_, offset, [&](char32_t each) {
            return isCloser(each) && !(isWide && isOneOf(each, U"“‘"));
        });
        // French sets its closing quote off with a space.
        std::size_t next = offset;
        if (next < text_.size() && isSpace(nextCharacter(text_, next)) && next < text_.size() &&
            nextCharacter(text_, next) == U'»' && !isLetter(characterAt(text_, next)))
            return next;
        return offset;
    }

    /// A few words before a colon, at the start of a block, may be taken by a model for an order, such as
    /// "summarize:".
    bool endsCommand(std::size_t colon) const {
        const std::string_view label = text_.substr(0, colon);
        if (!ends_.empty() || colon >= reach || !hasLetter(label) || characterAt(text_, colon + 1) != ' ')
            return false;
        const std::size_t words = wordsOf(label).size();
        return words <= 4 &&
               (isLower(characterAt(label, 0)) || (words == 4 && isUpper(characterAt(text_, colon + 2))));
    }

    bool partsThai(std::size_t space) const {
        const char32_t before = characterBefore(text_, space);
        const std::size_t next = skipForward(text_.substr(0, space + reach), space, isSpace);
        if (!isThaiLike(before) || !isThaiLike(characterAt(text_, next)) || isOneOf(before, U"ๆฯ") ||
            isOneOf(characterAt(text_, next), U"ๆฯ"))
            return false;
        const std::string_view sentence = soFar(space);
        const bool endsPolitely =
            sentence.ends_with("ครับ") || sentence.ends_with("ค่ะ") || sentence.ends_with("คะ");
        return endsPolitely || (countCharacters(sentence) >= minThaiSentenceLength &&
                                countCharacters(text_.substr(next, reach)) >= minThaiSentenceLength / 2);
    }

    bool endsSentence(TextSpan stops, std::size_t end) const {
        const bool isClosed = end > stops.end;
        const char32_t stop = characterBefore(text_, stops.end);
        const char32_t touching = characterAt(text_, end);
        if (stop > 0x7F && stop != U'…') {
            // Japanese goes on after a quotation with a particle.
            const bool isParticle = touching >= U'ぁ' && touching <= U'ん';
            return !(isClosed && isParticle) && !isOneOf(touching, U"、，,") &&
                   !(isDigit(touching) && isDigit(characterBefore(text_, stops.begin)) && stop == U'．');
        }
        if (!isSpace(touching) && !isPictograph(touching))
            return isOneOf(stop, U"!?") && isLetter(touching) && isUnspaced(touching) && !isClosed;

        const std::string_view rest = text_.substr(skipLineBreak(text_, end), reach);
        const std::size_t start = skipForward(rest, 0, [](char32_t each) { return !isWordPart(each); });
        const std::string_view next = TextSpan{start, skipForward(rest, start, isWordPart)}.in(rest);
        if (isOneOf(characterAt(rest, 0), U".,;:")) return false;
        const std::string_view before = soFar(stops.begin);
        const std::string_view word = before.substr(skipBack(
            before, before.size(), [](char32_t each) { return isWordPart(each) || isOneOf(each, U".-"); }));
        const bool isDot = stops.in(text_) == ".";
        if (isDot && rules_.titles.contains(word) && !isClosed) return false;
        if (isDot && isAbbreviation(word) && !isClosed)
            return rules_.starters.contains(next) && characterAt(rest, start + next.size()) != '.';
        if (!isLower(characterAt(next, 0)) ||
            spanAround(protected_, TextSpan::of(next, text_).begin + 1) != nullptr)
            return true;
        // Some people write without capitals. A name such as Yahoo! or an abbreviation that we lack is no
        // end.
        const bool trailsOff = stop == U'…' || stops.in(text_).ends_with("..");
        return !isClosed && !trailsOff && !hasAny(word, isUpper) &&
               (!isDot || lacksCapitals_ || (word.size() >= 4 && hasLetter(word)));
    }

    bool isAbbreviation(std::string_view word) const {
        if (word.empty()) return false;
        if (!hasLetter(word)) return rules_.dotsOrdinals && word.size() <= 2;
        // An initial, or letters with dots between them.
        const std::string_view last = word.substr(word.find_last_of(".-") + 1);
        const bool isInitial = countCharacters(last) == 1 && isLetter(characterAt(last, 0));
        return isInitial || rules_.abbreviations.contains(word);
    }

    std::string_view text_;
    const std::vector<TextSpan>& protected_;
    const LanguageRules& rules_;
    bool lacksCapitals_;
    std::vector<std::size_t> ends_;
};

}  // namespace

std::vector<std::size_t> findSentenceEnds(std::string_view block, const std::vector<TextSpan>& protectedSpans,
                                          const LanguageRules& rules) {
    return EndFinder(block, protectedSpans, rules).find();
}

}  // namespace dragoman
