#include <unicode/uchar.h>
#include <utility>

#include <map>

#include "engine/text/unicode.h"
#include "engine/tokenizer/moses.h"

namespace dragoman {
namespace {

bool consistsOf(std::string_view word, std::u32string_view set) {
    return !hasAny(word, [&](char32_t each) { return !isOneOf(each, set); });
}

bool opens(std::string_view word) {
    return !hasAny(word, [](char32_t each) {
        return !isOneOf(each, U"([{¿¡") && u_charType(static_cast<UChar32>(each)) != U_CURRENCY_SYMBOL;
    });
}

bool isWide(char32_t character) {
    const int width = u_getIntPropertyValue(static_cast<UChar32>(character), UCHAR_EAST_ASIAN_WIDTH);
    return (width == U_EA_WIDE || width == U_EA_HALFWIDTH) && !isPictograph(character);
}

/// The words of a model's answer, unescaped. The origin of each byte starts at the index of its token.
std::vector<MappedText> unescapedWords(const TokenizedText& answer) {
    std::vector<MappedText> words;
    std::size_t token = 0;
    for (const TextSpan& span : splitAtSpaces(answer.text)) {
        MappedText& word = words.emplace_back();
        for (std::size_t at = span.begin; at < span.end;) {
            while (answer.spans[token].end <= at) ++token;
            const std::string_view rest = TextSpan{at, span.end}.in(answer.text);
            const auto* escape = std::ranges::find_if(
                mosesEscapes, [&](const auto& each) { return rest.starts_with(each.second); });
            word.append({escape == mosesEscapes.end() ? rest.data() : &escape->first, 1}, {token, token + 1});
            at += escape == mosesEscapes.end() ? 1 : escape->second.size();
        }
    }
    return words;
}

/// Says of each word in turn on which sides it has no space.
class Attachments {
public:
    struct Sides {
        bool left = false;
        bool right = false;
    };

    explicit Attachments(const std::string& language) : language_(language) {}

    Sides of(std::string_view before, std::string_view word, std::string_view after) {
        if (word == mosesDash) return {true, true};
        if (isWide(characterAt(word, 0)) && language_ != "ko")
            return {isWide(characterBefore(before, before.size()))};
        if (opens(word)) return {.right = true};
        if (consistsOf(word, U",.?!:;\\%}])"))
            return {language_ != "fr" || word.size() > 1 || !consistsOf(word, U"?!:;\\%")};
        if (language_ == "en" && word.starts_with('\'') && isMosesLetter(characterAt(word, 1))) return {true};
        if ((language_ == "fr" || language_ == "it" || language_ == "ga") && word.ends_with('\'') &&
            isMosesLetter(characterBefore(word, word.size() - 1)) && isMosesLetter(characterAt(after, 0)))
            return {.right = true};
        if (!consistsOf(word, U"'\"„“`")) return {};
        bool& isOpen = openQuotes_[consistsOf(word, U"„“") ? "\"" : std::string(word)];
        if (language_ == "cs" && consistsOf(word, U"„“")) isOpen = word == "“";
        // As in "the dogs' house".
        if (!isOpen && language_ == "en" && word == "'" && before.ends_with('s')) return {true};
        isOpen = !isOpen;
        return {!isOpen, isOpen};
    }

private:
    const std::string& language_;
    std::map<std::string, bool> openQuotes_;
};

}  // namespace

TokenizedText mosesJoin(const TokenizedText& words, const std::string& language) {
    const std::vector<MappedText> all = unescapedWords(words);
    const auto textAt = [&](std::size_t i) { return i < all.size() ? std::string_view(all[i].text()) : ""; };
    DecodedTokens joined(words.tokens);
    Attachments attachments(language);
    bool holdsNext = false;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const auto [left, right] = attachments.of(textAt(i - 1), textAt(i), textAt(i + 1));
        if (!std::exchange(holdsNext, right) && !left) joined.append(all[i].originAt(0).begin, " ");
        const std::string_view text = textAt(i) == mosesDash ? "-" : textAt(i);
        for (std::size_t at = 0; at < text.size(); ++at)
            joined.append(all[i].originAt(at).begin, text.substr(at, 1));
    }
    return joined.finish();
}

}  // namespace dragoman
