#pragma once

#include "engine/documents/markup/references.h"
#include "engine/documents/pass.h"

namespace dragoman {

/// How a paragraph of Markdown spelled its text.
struct MarkdownHabits {
    std::u32string bare;     // signs that it had as text without a backslash
    std::u32string escaped;  // and with one
    Spellings references;
};

/// A translation as Markdown that renders as it should, with HTML for the emphasis that Markdown cannot
/// express.
std::string writtenAsMarkdown(Passage passage, TextCells translation, const MarkdownHabits& habits,
                              const Pass& pass);

}  // namespace dragoman
