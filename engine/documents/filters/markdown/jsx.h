#pragma once

#include <string_view>

namespace dragoman {

// MDX is Markdown with JavaScript in it. These return the length of what a text starts with, or 0.

/// An import or export statement. It runs to the first blank line outside its brackets.
std::size_t statementLength(std::string_view text);

/// A start or end tag of a component, whose attributes may hold expressions and run over lines.
std::size_t componentTagLength(std::string_view text);

}  // namespace dragoman
