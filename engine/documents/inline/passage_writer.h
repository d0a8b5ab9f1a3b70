#pragma once

#include <functional>

#include "engine/documents/inline/passage.h"

namespace dragoman {

/// How a format writes text.
struct Dialect {
    std::function<std::string(std::string_view)> escape;  // by default, text is written as it is
    /// Between the two languages of a bilingual result.
    std::string lineBreak = " / ";
    /// Around text that is in no style that holds only text.
    InlineStyle bareText;
};

/// With what each inline object shows, and no markup.
std::string plainTextOf(const Passage& passage, const TextCells& cells);

/// Always well nested. A unique style that has lost all its cells is written empty, at the end.
std::string written(const Passage& passage, const TextCells& cells, const Dialect& dialect);

/// The source, without what may be in a document only once, and then the translation.
std::string writtenInBoth(const Passage& passage, const TextCells& translation, const Dialect& dialect);

}  // namespace dragoman
