#pragma once

#include "engine/documents/inline/passage.h"

namespace dragoman {

/// Changes the styles of a translated sentence until each unique style is in one piece. `sentence` is where
/// its source lies among the passage's cells.
void uniteStyles(const Passage& passage, TextSpan sentence, TextCells& target);

}  // namespace dragoman
