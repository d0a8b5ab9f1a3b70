#pragma once

#include "engine/documents/pdf/page.h"

// What the end of a line and the start of the next say about whether they are one paragraph.
namespace dragoman::pdf {

/// In units of the font's size. Less is the protrusion of a quote or the like.
constexpr double minIndent = 0.55;

/// From one line of a paragraph to the next, with double spacing.
constexpr double maxPitch = 2.7;

bool endsInHyphen(const Line& line);
/// Whether the first word of `next` had no room on `line`.
bool isFull(const Line& line, const Line& next);
/// Whether a sentence plainly runs over the break.
bool runsOn(const Line& line, const Line& next);
/// Whether `next` starts with a marker that is not just a word of the sentence before it.
bool startsItem(const Passage& passage, const Line& next);
/// Dots that lead to a page number, as in a table of contents.
bool hasLeaders(const Line& line);
/// Such as "Figure 3: …".
bool startsCaption(const Line& line);

}  // namespace dragoman::pdf
