#pragma once

#include <optional>
#include <string>
#include <vector>

namespace dragoman {

/// BCP 47 codes. A blank one is unknown or left open.
struct Direction {
    std::string from;
    std::string to;

    /// Whether a model with this direction gives what is `wanted`. A region in `wanted` need not match.
    bool serves(const Direction& wanted) const;

    bool operator==(const Direction&) const = default;
};

/// The place of `wanted` itself among `offered`, or else of the first direction that serves it.
std::optional<std::size_t> findDirection(const std::vector<Direction>& offered, const Direction& wanted);

/// "deu" gives "de", and "pt_br" gives "pt-BR". What is not a language code comes back unchanged.
std::string canonicalLanguage(const std::string& code);

/// Without a script or a region: "pt-BR" gives "pt".
std::string baseLanguage(const std::string& code);

/// Whether the language puts nothing between two sentences, as Chinese and Japanese do.
bool joinsWithoutSpaces(const std::string& code);

/// In English, or the code itself if it is not known.
std::string languageName(const std::string& code);

/// The two-letter code of the language that a text names, by a code, in English, or in a language of
/// `spokenIn`. Blank if it names none.
std::string languageNamed(std::string_view text, const Direction& spokenIn);

/// Such as "en-de, en-fr".
std::string describe(const std::vector<Direction>& directions);

}  // namespace dragoman
