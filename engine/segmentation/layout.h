#pragma once

#include <vector>

#include "engine/language/language_rules.h"
#include "engine/text/text_span.h"

namespace dragoman {

/// Every line, empty ones included, without its LF or CRLF.
std::vector<TextSpan> splitLines(std::string_view text);

/// In columns. A character of Chinese or Japanese takes two.
std::size_t widthOf(std::string_view text);

/// Which lines of a paragraph are joined: none, those that look wrapped, or all.
enum class LineBreaks { Keep, Rejoin, JoinAll };

/// The stretches of running text: lines, cells, and paragraphs that were wrapped. Indentation, quoting, list
/// markers, tabs and the breaks that mean something lie between them. A block with no letter is a number to
/// rewrite: a cell of a row or, if `takesBareNumbers`, a line.
std::vector<TextSpan> findBlocks(std::string_view text, LineBreaks lineBreaks, const LanguageRules& rules,
                                 bool takesBareNumbers = false);

/// For lines that a person broke by hand, as in a cell: whether a sentence runs on from each into the next.
std::vector<bool> findRunOns(const std::vector<std::string>& lines);

/// Whether the line after this one could be its continuation.
bool mayBeWrapped(std::string_view line);

/// Where the text goes on after the line break at `offset` in a block: past indentation and quoting.
std::size_t skipLineBreak(std::string_view block, std::size_t offset);

}  // namespace dragoman
