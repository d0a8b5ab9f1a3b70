#include <unicode/uscript.h>

#include "engine/text/unicode.h"
#include "engine/tokenizer/opennmt.h"

namespace dragoman {
namespace {

using Casing = OpenNmtToken::Casing;
using Mode = OpenNmtOptions::Mode;

Casing casingAfter(Casing before, char32_t next, bool isSecond) {
    if (!isUpper(next) && !isLower(next)) return before;
    if (before == Casing::None) return isUpper(next) ? Casing::Capital : Casing::Lower;
    if (before == Casing::Capital && isSecond && isUpper(next)) return Casing::Upper;
    return isUpper(next) == (before == Casing::Upper) ? before : Casing::Mixed;
}

class OpenNmtSplitter {
public:
    OpenNmtSplitter(std::string_view text, const OpenNmtOptions& options) : text_(text), options_(options) {}

    std::vector<OpenNmtToken> split() {
        for (std::size_t end = 0; end < text_.size();) {
            const std::size_t begin = end;
            const char32_t first = nextCharacter(text_, end);
            const std::size_t close = first == U'｟' ? text_.find("｠", end) : std::string_view::npos;
            if (close != std::string_view::npos) {
                nextCharacter(text_, end = close);
                addPlaceholder({begin, end});
            } else if (isSpace(first) && first >= ' ' && options_.mode != Mode::None) {
                last_ = Kind::Space;
            } else if (first >= ' ' && first != U'\uFEFF') {
                end = skipForward(text_, end, isCombiningMark);
                addCharacter(first, {begin, end});
            } else if (first == '\t' && options_.mode <= Mode::Space) {
                addCharacter(first, {begin, end});
            }
        }
        return std::move(tokens_);
    }

private:
    enum class Kind { Space, Letter, Number, Sign, Placeholder };
    static constexpr int noScript = -1;

    /// The mark goes on the one that is less of a word.
    void beginToken(Kind kind) {
        const bool marksOwn = kind == Kind::Sign || (last_ == Kind::Letter && kind != Kind::Letter) ||
                              (last_ == Kind::Number && kind == Kind::Placeholder);
        if (last_ != Kind::Space && !marksOwn) tokens_.back().joinsRight = true;
        tokens_.push_back({.joinsLeft = last_ != Kind::Space && marksOwn});
        length_ = 0;
    }

    void addPlaceholder(TextSpan span) {
        beginToken(Kind::Placeholder);
        OpenNmtToken& token = tokens_.back();
        for (std::size_t at = span.begin; at < span.end;) {
            const char32_t each = nextCharacter(text_, at);
            const bool isEscaped = isSpace(each) && !options_.noSubstitution;
            token.text.append(isEscaped ? fmt::format("％{:04X}", static_cast<unsigned>(each)) : utf8Of(each),
                              span);
        }
        token.isPlaceholder = true;
        token.isPreserved = options_.preservePlaceholders;
        last_ = Kind::Placeholder;
    }

    Kind kindOf(char32_t own, char32_t next) const {
        if (options_.mode <= Mode::Space) return Kind::Letter;
        if (options_.mode == Mode::Char) return Kind::Sign;
        const bool isConservative = options_.mode == Mode::Conservative;
        if (isLetter(own)) return Kind::Letter;
        if (isNumeral(own)) return isConservative ? Kind::Letter : Kind::Number;
        const bool links = own == '-' || (isOneOf(own, U".,") && (isLetter(next) || isNumeral(next)));
        return isConservative && (own == '_' || (last_ == Kind::Letter && links)) ? Kind::Letter : Kind::Sign;
    }

    /// Whether an option parts two letters, or two digits.
    bool segments(char32_t own, int script) const {
        if (last_ == Kind::Number) return options_.segmentNumbers;
        if (script == script_ ? std::ranges::count(options_.segmentAlphabet, script) > 0
                              : options_.segmentAlphabetChange)
            return true;
        return options_.segmentCase && casingAfter(tokens_.back().casing, own, length_ == 1) == Casing::Mixed;
    }

    void addCharacter(char32_t own, TextSpan span) {
        const Kind kind = kindOf(own, characterAt(text_, span.end));
        UErrorCode status = U_ZERO_ERROR;
        int script = isLetter(own) ? uscript_getScript(static_cast<UChar32>(own), &status) : noScript;
        if (script == USCRIPT_COMMON && last_ == Kind::Letter) script = script_;
        if (kind != last_ || kind == Kind::Sign) {
            beginToken(kind);
        } else if (options_.mode > Mode::Space && segments(own, script)) {
            tokens_.back().isPreserved = options_.preserveSegmentedTokens;
            beginToken(kind);
        }
        OpenNmtToken& token = tokens_.back();
        token.casing = casingAfter(token.casing, own, length_++ == 1);
        // What would be taken for one of its own marks.
        constexpr std::u32string_view reserved = U"▁￭￨％＃：";
        constexpr std::u32string_view substitutes = U"_■│%#:";
        if (const auto at = reserved.find(own); at != std::u32string_view::npos && !options_.noSubstitution)
            token.text.append(utf8Of(substitutes[at]), span);
        else
            token.text.append(span.in(text_), span);
        last_ = kind;
        script_ = script;
    }

    std::string_view text_;
    const OpenNmtOptions& options_;
    std::vector<OpenNmtToken> tokens_;
    // Of the character before, and of its token.
    Kind last_ = Kind::Space;
    int script_ = noScript;
    int length_ = 0;
};

}  // namespace

std::vector<OpenNmtToken> splitForOpenNmt(std::string_view text, const OpenNmtOptions& options) {
    return OpenNmtSplitter(text, options).split();
}

}  // namespace dragoman
