#pragma once

#include "engine/documents/markup/markup_tree.h"

namespace dragoman {

/// Puts a property such as `<w:rtl/>` in a run, a paragraph or a style, at its place in the order of
/// Word's schema, and in place of an old one. Blank markup takes it out.
void setWordProperty(MarkupTree& xml, const Node& owner, std::string_view name, const std::string& markup);

/// The `w:val` of a property of a run or a paragraph. Blank if it has none.
std::string wordProperty(const MarkupTree& xml, const Node& owner, std::string_view name);

/// The runs of a paragraph, without those of the paragraphs in its text boxes.
std::vector<const Node*> runsOf(const Node& paragraph);

}  // namespace dragoman
