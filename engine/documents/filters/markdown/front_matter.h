#pragma once

#include "engine/documents/markup/rewriter.h"
#include "engine/documents/pass.h"

namespace dragoman {

/// Translates the title and the like in a block of YAML or TOML, and sets its language. Keys and all other
/// values stay.
void translateFrontMatter(Rewriter& file, TextSpan block, Pass& pass);

}  // namespace dragoman
