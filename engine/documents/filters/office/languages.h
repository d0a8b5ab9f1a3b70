#pragma once

#include "engine/documents/filters/foreign_text.h"
#include "engine/documents/markup/markup_tree.h"
#include "engine/documents/pass.h"

namespace dragoman {

/// Sets the language and the direction of an element of Office Open XML, if it has them.
void retagOfficeElement(MarkupTree& xml, const Node& element, const Pass& pass, const ForeignText& foreign);

/// The same for OpenDocument.
void retagOpenDocumentElement(MarkupTree& xml, const Node& element, const Pass& pass,
                              const ForeignText& foreign);

}  // namespace dragoman
