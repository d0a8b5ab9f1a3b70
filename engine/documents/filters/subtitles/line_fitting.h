#pragma once

#include <string>

namespace dragoman {

/// Of the longest line, in characters. One of Chinese or Japanese counts twice.
std::size_t widthOfCue(std::string_view text);

/// Wraps anew, into even lines, each speaker's words that have a line over `maxWidth`. `lead` stands before
/// the first line. Lines end in `lineBreak`.
std::string withFittedLines(std::string_view text, std::string_view lead, std::string_view lineBreak,
                            std::size_t maxWidth);

}  // namespace dragoman
