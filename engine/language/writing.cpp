#include "engine/language/writing.h"

#include <unicode/locid.h>
#include <unicode/ubidi.h>
#include <unicode/unistr.h>

#include "engine/language/languages.h"

namespace dragoman {
namespace {

icu::Locale likeliestLocale(const std::string& language) {
    UErrorCode status = U_ZERO_ERROR;
    icu::Locale locale = icu::Locale::forLanguageTag(language, status);
    locale.addLikelySubtags(status);
    return locale;
}

}  // namespace

bool isRightToLeft(const std::string& language) {
    return !language.empty() && likeliestLocale(language).isRightToLeft() != 0;
}

std::string regionalLanguage(const std::string& language) {
    const std::string region = likeliestLocale(language).getCountry();
    return region.size() == 2 ? baseLanguage(language) + "-" + region : language;
}

std::string threeLetterCode(const std::string& language) {
    const std::string base = baseLanguage(language);
    return base.size() == 3 ? base : icu::Locale(base.c_str()).getISO3Language();
}

std::string nativeLanguageName(const std::string& language) {
    const icu::Locale locale(language.c_str());
    icu::UnicodeString name;
    std::string text;
    locale.getDisplayName(locale, name).toUTF8String(text);
    return text.empty() || text == language ? languageName(language) : text;
}

std::vector<bool> rightToLeftBytes(std::string_view paragraph) {
    const icu::UnicodeString text = icu::UnicodeString::fromUTF8(paragraph);
    const icu::LocalUBiDiPointer order(ubidi_open());
    UErrorCode status = U_ZERO_ERROR;
    ubidi_setPara(order.getAlias(), text.getBuffer(), text.length(), UBIDI_RTL, nullptr, &status);
    std::vector<bool> directions;
    for (int unit = 0; unit < text.length(); unit = text.moveIndex32(unit, 1))
        directions.insert(directions.end(), U8_LENGTH(text.char32At(unit)),
                          ubidi_getLevelAt(order.getAlias(), unit) % 2 == 1);
    directions.resize(paragraph.size());
    return directions;
}

}  // namespace dragoman
