#include "engine/sentence/lexicon.h"

#include <unicode/translit.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <array>
#include <mutex>

#include "engine/text/unicode.h"

namespace dragoman {
namespace {

/// What may stand for a character, the nearest first. Symbols have nothing, since they must come back
/// exactly.
std::vector<std::string> variantsOf(char32_t character) {
    if (isQuote(character)) return {isOneOf(character, U"‘’‚‛‹›") ? "'" : "\""};
    if (u_charType(static_cast<UChar32>(character)) == U_DASH_PUNCTUATION) return {"-"};
    if (character == U'…') return {"..."};
    if (!isWordPart(character)) return {};
    if (isDigit(character)) return {std::to_string(u_charDigitValue(static_cast<UChar32>(character)))};
    const std::string own = utf8Of(character);
    return {lowerCase(own), plainSpelling(own)};
}

}  // namespace

std::string plainSpelling(std::string_view text) {
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    UErrorCode status = U_ZERO_ERROR;
    static const std::unique_ptr<icu::Transliterator> toAscii(
        icu::Transliterator::createInstance("Latin-ASCII", UTRANS_FORWARD, status));
    auto letters = icu::UnicodeString::fromUTF8({text.data(), static_cast<std::int32_t>(text.size())});
    if (toAscii) toAscii->transliterate(letters);
    std::string plain;
    return letters.toUTF8String(plain);
}

Lexicon::Lexicon(const Tokenizer& tokenizer, std::string language)
    : tokenizer_(tokenizer), language_(std::move(language)) {
    // A vocabulary of whole words may know each letter, and not the word.
    const bool hasPieces = knows("qzxjvk");
    for (char each = '!'; each <= '~'; ++each) knownAscii_[each] = hasPieces && knows(std::string(1, each));
    std::array<UScriptCode, 8> scripts{};
    UErrorCode status = U_ZERO_ERROR;
    const int count =
        language_.empty() ? 0 : uscript_getCode(language_.c_str(), scripts.data(), scripts.size(), &status);
    if (U_FAILURE(status) || count == 0) return;
    scripts_.assign(scripts.begin(), scripts.begin() + count);
    scripts_.insert(scripts_.end(), {USCRIPT_LATIN, USCRIPT_COMMON, USCRIPT_INHERITED});
}

bool Lexicon::knows(std::string_view text) const {
    // Every word of a text is asked about, and tokenizing them all takes as long as the checks do.
    const auto isKnown = [&](unsigned char each) { return each < knownAscii_.size() && knownAscii_[each]; };
    if (!text.empty() && std::ranges::all_of(text, isKnown)) return true;
    const Tokens tokens = tokenizer_.encode(text);
    return !tokens.empty() && std::ranges::count(tokens, tokenizer_.unknownToken()) == 0;
}

bool Lexicon::isCommon(std::string_view word) const {
    const Tokens tokens = tokenizer_.encodeWord(word);
    return tokens.size() == 1 && tokens.front() != tokenizer_.unknownToken();
}

bool Lexicon::isForeign(std::string_view word) const {
    return !scripts_.empty() && hasAny(word, [&](char32_t each) {
        UErrorCode status = U_ZERO_ERROR;
        return each > 0x7F &&
               std::ranges::count(scripts_, uscript_getScript(static_cast<UChar32>(each), &status)) == 0;
    });
}

std::optional<std::string> Lexicon::respelled(std::string_view text) const {
    if (knows(text)) return std::string(text);
    const std::u32string characters = charactersOf(compatible(text));
    // One spelling that keeps accents where it can, by giving up capitals, and one that does the opposite.
    std::array<std::string, 2> spellings;
    for (const char32_t character : characters) {
        std::vector<std::string> variants{utf8Of(character)};
        if (!isSpace(character) && !knows(variants.front())) {
            variants = variantsOf(character);
            std::erase_if(variants, [&](const std::string& each) { return !knows(each); });
        }
        if (variants.empty() && isAccent(character)) continue;
        if (variants.empty()) return {};
        spellings[0] += variants.front();
        spellings[1] += variants.back();
    }
    if (spellings[0].empty()) return {};
    return std::ranges::max(spellings, {},
                            [&](const std::string& each) { return tokenizer_.likelihood(each); });
}

std::string Lexicon::inUsualCase(std::string_view word) const {
    const std::string lower = lowerCase(word, language_);
    return std::ranges::max({lower, capitalized(lower, language_), upperCase(word, language_)}, {},
                            [&](const std::string& each) { return tokenizer_.likelihood(each); });
}

}  // namespace dragoman
