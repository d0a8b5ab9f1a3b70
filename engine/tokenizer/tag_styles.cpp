#include "engine/tokenizer/tag_styles.h"

#include <re2/re2.h>
#include <algorithm>

#include "engine/language/languages.h"

namespace dragoman {

std::string codeInTag(const std::string& piece, TagStyle style) {
    static const std::array<RE2, allTagStyles.size()> forms{
        RE2(">>([A-Za-z][A-Za-z0-9_-]*)<<"), RE2("<2([a-z]{2,3}(?:_[A-Z][a-z]{3})?(?:_[A-Z]{2})?)>"),
        RE2("__([a-z]{2,3}(?:[_-][A-Z][A-Za-z]{1,3})?)__"), RE2("([a-z]{3}_[A-Z][a-z]{3})"),
        RE2("([a-z]{2})_[A-Z]{2}")};
    std::string code;
    // Nearly every piece is ruled out by this alone.
    if (style != TagStyle::None && piece.size() > 4 && piece.find_first_of("_<") != std::string::npos)
        RE2::FullMatch(piece, forms.at(static_cast<std::size_t>(style) - 1), &code);
    return code;
}

bool isLanguageTag(const std::string& piece) {
    return std::ranges::any_of(allTagStyles,
                               [&](TagStyle style) { return !codeInTag(piece, style).empty(); });
}

std::string languageOfTag(const std::string& piece, TagStyle style) {
    const std::string code = codeInTag(piece, style);
    return code.empty() ? code : canonicalLanguage(code);
}

}  // namespace dragoman
