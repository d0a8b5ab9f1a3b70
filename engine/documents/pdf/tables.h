#pragma once

#include <span>

#include "engine/documents/pdf/bands.h"

namespace dragoman::pdf {

// Both columns of text and tables leave gutters. What tells them apart is the order of drawing: a table is
// drawn row by row, and a column to its end before the next.

/// Gathers bands into slabs, each of which is drawn completely before those below it.
std::vector<Band> slabsOf(std::span<const Band> bands);

/// Whether each side of the gutters has many long lines of like width, however they are drawn.
bool looksLikeColumns(const Band& band);

/// How many of the slabs, from the first on, are the rows of a table. It is 0 or at least 2.
std::size_t countTableRows(std::span<const Band> slabs);

Gutters columnsOfTable(std::span<const Band> rows);

}  // namespace dragoman::pdf
