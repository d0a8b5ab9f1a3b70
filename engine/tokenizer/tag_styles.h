#pragma once

#include <array>
#include <string>

namespace dragoman {

/// How a family of models is told its languages.
enum class TagStyle {
    None,
    Opus,    // >>deu<< before the source
    Madlad,  // <2de> before the source
    M2m,     // __en__ before the source, and __de__ to lead the decoder
    Nllb,    // eng_Latn and deu_Latn, likewise
    Mbart,   // en_XX and de_DE, likewise
};

inline constexpr std::array allTagStyles{TagStyle::Opus, TagStyle::Madlad, TagStyle::M2m, TagStyle::Nllb,
                                         TagStyle::Mbart};

/// The code inside a tag. Blank if the piece is no tag of that style.
std::string codeInTag(const std::string& piece, TagStyle style);
/// The same, made canonical.
std::string languageOfTag(const std::string& piece, TagStyle style);
/// Whether a piece has the form of a tag in any style.
bool isLanguageTag(const std::string& piece);

}  // namespace dragoman
