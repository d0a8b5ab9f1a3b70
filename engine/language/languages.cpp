#include "engine/language/languages.h"

#include <re2/re2.h>
#include <unicode/localematcher.h>
#include <unicode/locid.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <map>

#include "engine/text/unicode.h"
#include "platform/error.h"

namespace dragoman {

std::string spelledLanguage(const std::string& code) {
    if (code.empty()) return code;
    UErrorCode status = U_ZERO_ERROR;
    const auto tag = icu::Locale(code.c_str()).toLanguageTag<std::string>(status);
    return U_FAILURE(status) || tag.starts_with("und") ? code : tag;
}

std::string canonicalLanguage(const std::string& code) {
    // Codes that model makers coined, and those that ICU would leave apart, or make less familiar.
    static const std::map<std::string, std::string> own{
        {"no", "nb"},  {"fil", "tl"},   {"tl", "tl"},     {"tw", "tw"},      {"ns", "nso"},
        {"jap", "ja"}, {"pb", "pt-BR"}, {"pob", "pt-BR"}, {"zt", "zh-Hant"}, {"pbt", "ps"},
        {"quy", "qu"}, {"fuv", "ff"},   {"zlm", "ms"}};
    std::string tag = spelledLanguage(code);
    const std::string base = baseLanguage(tag);
    const auto found = own.find(base);
    if (found != own.end()) tag.replace(0, base.size(), found->second);
    UErrorCode status = U_ZERO_ERROR;
    icu::Locale locale = icu::Locale::forLanguageTag(tag, status);
    if (U_FAILURE(status) || base.size() < 2 || base.size() > 3) return tag;
    if (found == own.end()) locale.canonicalize(status);

    // A script is named only where it is not the language's usual one.
    icu::Locale usual(locale.getLanguage());
    usual.addLikelySubtags(status);
    icu::Locale full = locale;
    full.addLikelySubtags(status);
    const std::string script = full.getScript();
    const std::string region = locale.getCountry();
    tag = locale.getLanguage();
    if (script != usual.getScript() && !(tag == "ko" && script == "Hang")) tag += "-" + script;
    // The regions of Chinese only ever stand for its scripts.
    return region.empty() || baseLanguage(tag) == "zh" ? tag : tag + "-" + region;
}

Direction canonicalDirection(const Direction& direction) {
    return {canonicalLanguage(direction.from), canonicalLanguage(direction.to)};
}

std::vector<std::string> languagesOfGroup(const std::string& code) {
    // The macrolanguage, and the families of ISO 639-5 that published models read.
    static const std::map<std::string, std::vector<std::string>> groups{
        {"hbs", {"sr-Latn", "sr", "bs", "hr"}},
        {"sh", {"sr-Latn", "sr", "bs", "hr"}},
        {"zle", {"ru", "uk", "be"}},
        {"zls", {"bg", "bs", "hr", "mk", "sl", "sr", "sr-Latn"}},
        {"zlw", {"pl", "cs", "sk"}},
        {"gmq", {"sv", "da", "fo", "is", "nb", "nn"}},
        {"bat", {"lt", "lv"}},
        {"cel", {"cy", "br", "ga", "gd"}},
        {"fiu", {"fi", "et", "hu"}},
        {"itc", {"es", "ca", "fr", "gl", "it", "pt", "ro"}},
        {"roa", {"es", "ca", "fr", "gl", "it", "pt", "ro"}}};
    const auto found = groups.find(code);
    return found == groups.end() ? std::vector<std::string>() : found->second;
}

std::size_t closestLanguage(const std::string& wanted, const std::vector<std::string>& offered) {
    if (const auto same = std::ranges::find(offered, wanted); same != offered.end())
        return same - offered.begin();
    icu::LocaleMatcher::Builder builder;
    for (const std::string& code : offered) builder.addSupportedLocale(icu::Locale(code.c_str()));
    UErrorCode status = U_ZERO_ERROR;
    const icu::Locale locale(wanted.c_str());
    return std::max(0, builder.build(status).getBestMatchResult(locale, status).getSupportedIndex());
}

std::string languageMeant(const std::string& text) {
    // Looking for a name takes milliseconds.
    if (text.empty()) return {};
    std::string code = canonicalLanguage(text);
    const std::string base = baseLanguage(code);
    // ICU knows every code of two letters, but not the thousands of three.
    if (RE2::FullMatch(text, "[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*") &&
        (base.size() == 3 || languageName(base) != base))
        return code;
    return text.find_first_of("(-_") == std::string::npos ? canonicalLanguage(languageNamed(text, {})) : "";
}

Direction directionMeant(const Direction& given) {
    for (const std::string& text : {given.from, given.to})
        if (!text.empty() && languageMeant(text).empty())
            throw Error("\"{}\" is not a language; give a code such as en or pt-BR", printable(text));
    return {languageMeant(given.from), languageMeant(given.to)};
}

std::string inWords(const Direction& direction) {
    if (direction.to.empty()) return "from " + languageName(direction.from);
    return (direction.from.empty() ? "" : languageName(direction.from) + " ") + "into " +
           languageName(direction.to);
}

std::string baseLanguage(const std::string& code) {
    return code.substr(0, code.find('-'));
}

bool joinsWithoutSpaces(const std::string& code) {
    const std::string base = baseLanguage(code);
    return (base == "zh" || base == "ja" || base == "yue" || base == "cmn") &&
           code.find("-Latn") == std::string::npos;
}

std::string languageName(const std::string& code, const char* inLanguage) {
    icu::UnicodeString name;
    std::string text;
    icu::Locale(code.c_str()).getDisplayName(icu::Locale(inLanguage), name).toUTF8String(text);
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
