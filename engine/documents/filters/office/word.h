#pragma once

#include "engine/documents/filters/foreign_text.h"
#include "engine/documents/markup/markup_tree.h"
#include "engine/documents/pass.h"

namespace dragoman {

/// Translates a paragraph of WordprocessingML, once what is nested in it has been translated.
void translateWordParagraph(MarkupTree& xml, const Node& paragraph, const Node* dropCap,
                            const ForeignText& foreign, Pass& pass);

/// Whether a paragraph holds only the large first letter of the next one.
bool isDropCap(const MarkupTree& xml, const Node& paragraph);

/// Word fills a bound content control anew when it opens the file, which would undo its translation.
void unbindContentControl(MarkupTree& xml, const Node& control);

}  // namespace dragoman
