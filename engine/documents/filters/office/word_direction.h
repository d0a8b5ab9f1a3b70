#pragma once

#include "engine/documents/markup/markup_tree.h"

namespace dragoman {

/// Sets the direction of the paragraphs and runs of a part that has been translated. Word does not work it
/// out: a run must say that it is right to left, and then may hold no Latin letter. So runs are split.
void setWordDirection(MarkupTree& xml, bool isRightToLeft);

}  // namespace dragoman
