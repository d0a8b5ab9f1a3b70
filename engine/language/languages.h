#pragma once

#include <string>
#include <vector>

namespace dragoman {

/// BCP 47 codes. A blank one is unknown or left open.
struct Direction {
    std::string from;
    std::string to;

    /// With each blank side taken from `other`.
    Direction orElse(const Direction& other) const {
        return {from.empty() ? other.from : from, to.empty() ? other.to : to};
    }

    auto operator<=>(const Direction&) const = default;
};

/// "deu" gives "de", and "pt_br" gives "pt-BR". What is not a language code comes back unchanged.
std::string spelledLanguage(const std::string& code);

/// The one code that Dragoman has for all the names of a language. Beyond spelledLanguage(), "iw" gives "he",
/// "no" gives "nb", "arb_Arab" gives "ar", and "cmn_Hans" gives "zh".
std::string canonicalLanguage(const std::string& code);
Direction canonicalDirection(const Direction& direction);

/// The languages that a code such as "hbs" or "zle" stands for, if it is that of a group. Otherwise none.
std::vector<std::string> languagesOfGroup(const std::string& code);

/// The place of the one of `offered` that a reader of `wanted` would take first: "pt-PT" for "pt-AO".
std::size_t closestLanguage(const std::string& wanted, const std::vector<std::string>& offered);

/// The canonical code for what a user gave: a code, or a name in English. Blank if that is no language.
std::string languageMeant(const std::string& text);
/// The same for both sides, of which a blank one stays blank. Throws, naming what is no language.
Direction directionMeant(const Direction& given);

/// Without a script or a region: "pt-BR" gives "pt".
std::string baseLanguage(const std::string& code);

/// Whether the language puts nothing between two sentences, as Chinese and Japanese do.
bool joinsWithoutSpaces(const std::string& code);

/// In English, or the code itself if it is not known.
std::string languageName(const std::string& code, const char* inLanguage = "en");

/// The two-letter code of the language that a text names, by a code, in English, or in a language of
/// `spokenIn`. Blank if it names none.
std::string languageNamed(std::string_view text, const Direction& spokenIn);

/// Such as "English into German" or "into German".
std::string inWords(const Direction& direction);

/// Such as "en-de, en-fr".
std::string describe(const std::vector<Direction>& directions);

}  // namespace dragoman
