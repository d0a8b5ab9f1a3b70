#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

namespace dragoman {

/// A range of bytes in a text.
struct TextSpan {
    std::size_t begin = 0;
    std::size_t end = 0;

    std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
};

/// Every line, empty ones included, without its LF or CRLF.
std::vector<TextSpan> splitLines(std::string_view text);

struct SplitOptions {
    std::string language;
    /// Whether the model can take this much at once. What it cannot is split at clauses, then at words.
    std::function<bool(std::string_view)> fits;
    std::stop_token stop;  // the result is then incomplete
};

/// The sentences of valid UTF-8, in order. White space around them, line breaks, tabs and stretches with no
/// letter lie between the spans, to be copied.
std::vector<TextSpan> splitSentences(std::string_view text, const SplitOptions& options);

}  // namespace dragoman
