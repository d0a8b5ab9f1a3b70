#pragma once

#include "engine/documents/filters/subtitles/cue.h"
#include "engine/documents/markup/rewriter.h"
#include "engine/documents/pass.h"

namespace dragoman {

enum class CueSyntax { SubRip, WebVtt, SubStation };

/// A sentence that spans cues is translated whole, and shared back over them.
void translateCues(Rewriter& file, std::span<const Cue> cues, CueSyntax syntax, Pass& pass);

}  // namespace dragoman
