#pragma once

#include "app/gui/parts/wording.h"
#include "app/gui/translate/text_edit.h"
#include "app/gui/translate/translation_sheet.h"

// Which words of one side stand for which of the other. The source is counted without its soft breaks, and
// the target as it is shown. An empty range is a cursor, and means the word that it touches.
namespace dragoman::gui {

std::vector<Range> matchesInTarget(const TranslationSheet& sheet, Range source);
std::vector<Range> matchesInSource(const TranslationSheet& sheet, Range target);

/// The words of a sentence at `place` that its flags are about, or else all of it.
std::vector<Range> flaggedInTarget(const TranslationSheet::Piece& sentence, Range place);
/// The words that the translation has left out or changed, from the sentence at a position on.
std::vector<Range> flaggedInSource(const TranslationSheet& sheet, int from);

/// The piece of the sentence at a position, or else of the last before it, or else of the first.
std::optional<std::size_t> sentenceInSource(const TranslationSheet& sheet, int position);
std::optional<std::size_t> sentenceInTarget(const TranslationSheet& sheet, int position);

/// The position that is as far into the same sentence on the other side.
int placeInTarget(const TranslationSheet& sheet, int inSource);
int placeInSource(const TranslationSheet& sheet, int inTarget);

}  // namespace dragoman::gui
