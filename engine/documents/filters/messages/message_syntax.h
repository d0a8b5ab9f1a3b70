#pragma once

#include <functional>

#include "engine/documents/inline/passage_builder.h"

namespace dragoman {

/// Finds the structure in a message: the choices of ICU's MessageFormat, tags of HTML, the marks of Markdown,
/// of po4a and of Apple's inflection, and the bars between plural forms.
class MessageSyntax {
public:
    using Escape = std::function<std::string(std::string_view)>;

    /// `escape` makes markup of what is text to the file. With `fixesTags`, tags stay in their places.
    MessageSyntax(Escape escape, bool fixesTags) : escape_(std::move(escape)), fixesTags_(fixesTags) {}

    /// Gives what is no structure to `addWords`. A message may come in several parts.
    void add(std::string_view text, PassageBuilder& builder,
             const std::function<void(std::string_view)>& addWords);

private:
    enum class Kind { None, Divider, Argument, Start, End };
    using Token = std::pair<Kind, std::string_view>;

    // These take the token that a text starts with, if there is one.
    Token takeChoice(std::string_view text);
    Token takeTag(std::string_view text);
    Token takeMark(std::string_view text, bool startsWord);

    Escape escape_;
    bool fixesTags_;
    std::size_t depth_ = 0;          // of braces: odd in a list of choices, and even in one of them
    std::vector<std::string> ends_;  // of the open elements
};

}  // namespace dragoman
