#pragma once

#include "engine/documents/filters/foreign_text.h"
#include "engine/documents/markup/markup_tree.h"
#include "engine/documents/pass.h"

namespace dragoman {

/// Translates a paragraph of DrawingML: that of a slide, a chart, a diagram or a shape.
void translateDrawingParagraph(MarkupTree& xml, const Node& paragraph, const ForeignText& foreign,
                               Pass& pass);

}  // namespace dragoman
