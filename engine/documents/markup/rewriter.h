#pragma once

#include <map>
#include <string>

#include "engine/text/text_span.h"

namespace dragoman {

/// A text and the changes to it. What is not replaced stays byte for byte.
class Rewriter {
public:
    /// The text must outlive it.
    explicit Rewriter(std::string_view source) : source_(source) {}

    std::string_view source() const { return source_; }
    /// The span must not be empty, and holds each earlier replacement wholly or not at all.
    void replace(TextSpan span, std::string text);
    /// With the replacements in it.
    std::string current(TextSpan span) const;
    std::string result() const { return current({0, source_.size()}); }
    bool isReplaced(std::size_t offset) const;

private:
    struct Edit {
        std::size_t end = 0;
        std::string text;
    };

    std::string_view source_;
    std::map<std::size_t, Edit> edits_;  // by start
};

}  // namespace dragoman
