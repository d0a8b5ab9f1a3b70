#pragma once

#include "engine/bitext/spreadsheet.h"
#include "engine/documents/pass.h"

namespace dragoman {

/// Which cells of a CSV or TSV file hold words for people.
struct TextColumns {
    /// Programs find the columns by it, so it stays.
    bool hasHeader = false;
    std::vector<bool> isText;

    /// By the pass's choice of columns, or else by their headings and values, with a notice of what is left.
    /// Throws if a chosen column is not there.
    TextColumns(const std::vector<SheetRow>& rows, Pass& pass);
};

/// Whether a cell of any column stays: a formula, a truth value, or a sign that there is no value.
bool isDataValue(std::string_view cell);

}  // namespace dragoman
