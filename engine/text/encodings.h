#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace dragoman {

inline constexpr std::string_view byteOrderMark = "\uFEFF";

struct EncodingHints {
    std::string declared;  // by the text itself, as its format provides
    std::string given;     // by the user, for a text that declares none and is not UTF-8
    std::size_t firstLine = 1;
};

struct DecodedText {
    std::string text;  // UTF-8, with any byte order mark
    std::string encoding = "UTF-8";
    /// What the user should know, if the encoding was guessed. It reads on from the text's name.
    std::string notice;
};

/// The one way from bytes to text: by a byte order mark or the declaration, else as UTF-8, else in the given
/// encoding or the detected one. An error reads on from the text's name.
DecodedText decodeText(std::string_view bytes, const EncodingHints& hints = {});
/// The same, with errors and a notice that start with `name`.
DecodedText decodeFile(const std::filesystem::path& name, std::string_view bytes,
                       const EncodingHints& hints = {});

/// "UTF-16LE" or the like, if the first character shows that. Blank for any other text.
std::string wideEncodingOf(std::string_view bytes);
std::string_view withoutByteOrderMark(std::string_view text);

bool isKnownEncoding(const std::string& name);
// These give nothing if the encoding is not known, or lacks a character.
std::optional<std::string> decodedFrom(const std::string& encoding, std::string_view bytes);
std::optional<std::string> encodedIn(const std::string& encoding, std::string_view text);

}  // namespace dragoman
