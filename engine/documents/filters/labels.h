#pragma once

#include "engine/documents/markup/markup_tree.h"
#include "engine/documents/pass.h"

namespace dragoman {

/// Text that is the content of an XML element.
Dialect xmlDialect(std::string lineBreak = " / ");

/// `names` has spaces between them.
void translateAttributes(MarkupTree& tree, const Node& element, std::string_view names, Pass& pass,
                         std::size_t maxLength = std::string::npos);
/// Office takes a file with a longer text for damaged. If there is one that is longer, the pass is told.
bool fitsOfficeLimit(const std::optional<std::string>& text, std::size_t maxLength, Pass& pass);
/// For an element that holds only text.
void translateContent(MarkupTree& tree, const Node& element, Pass& pass);
/// The title, subject, description and language of Dublin Core. Any other node is left alone.
void translateProperty(MarkupTree& tree, const Node& element, Pass& pass);

/// Whether the name of a style says that it is for code.
bool isCodeStyle(std::string_view name);

}  // namespace dragoman
