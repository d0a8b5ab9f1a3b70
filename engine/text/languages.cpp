#include "engine/text/languages.h"

#include <unicode/locid.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "engine/text/unicode.h"

namespace dragoman {
namespace {

bool covers(const std::string& offered, const std::string& wanted) {
    return offered.empty() || wanted.empty() || offered == wanted || wanted.starts_with(offered + "-");
}

}  // namespace

bool Direction::serves(const Direction& wanted) const {
    return covers(from, wanted.from) && covers(to, wanted.to);
}

std::optional<std::size_t> findDirection(const std::vector<Direction>& offered, const Direction& wanted) {
    auto found = std::ranges::find(offered, wanted);
    if (found == offered.end())
        found = std::ranges::find_if(offered, [&](const Direction& each) { return each.serves(wanted); });
    if (found == offered.end()) return {};
    return found - offered.begin();
}

std::string canonicalLanguage(const std::string& code) {
    if (code.empty()) return code;
    UErrorCode status = U_ZERO_ERROR;
    const auto tag = icu::Locale(code.c_str()).toLanguageTag<std::string>(status);
    return U_FAILURE(status) || tag.starts_with("und") ? code : tag;
}

std::string baseLanguage(const std::string& code) {
    return code.substr(0, code.find('-'));
}

bool joinsWithoutSpaces(const std::string& code) {
    const std::string base = baseLanguage(code);
    return (base == "zh" || base == "ja" || base == "yue" || base == "cmn") &&
           code.find("-Latn") == std::string::npos;
}

std::string languageName(const std::string& code) {
    icu::UnicodeString name;
    std::string text;
    icu::Locale(code.c_str()).getDisplayName(icu::Locale::getEnglish(), name).toUTF8String(text);
    return text.empty() ? code : text;
}

std::string languageNamed(std::string_view text, const Direction& spokenIn) {
    // Without a region, as in "English (UK)" or "en_GB".
    std::string name = lowerCase(trimmed(text.substr(0, text.find_first_of("(-_"))));
    for (const char* const* code = icu::Locale::getISOLanguages(); *code != nullptr; ++code) {
        if (std::string_view(*code).size() != 2) continue;
        if (name == *code) return name;
        for (const char* language : {"en", spokenIn.from.c_str(), spokenIn.to.c_str()}) {
            icu::UnicodeString shown;
            std::string lower;
            if (icu::Locale(*code).getDisplayLanguage(language, shown).toLower().toUTF8String(lower) == name)
                return *code;
        }
    }
    return {};
}

std::string describe(const std::vector<Direction>& directions) {
    const auto shown = [](const std::string& code) { return code.empty() ? "any" : code; };
    std::string text;
    for (const Direction& each : directions)
        text.append(text.empty() ? "" : ", ").append(shown(each.from)).append("-").append(shown(each.to));
    return text;
}

}  // namespace dragoman
