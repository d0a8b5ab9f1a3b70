#pragma once

#include <map>
#include <set>

#include "engine/documents/filters/office/code_columns.h"
#include "engine/documents/filters/office/formulas.h"
#include "engine/documents/pass.h"

namespace dragoman {

/// Translates the texts in the cells of one workbook so that its formulas give what they gave before. Texts
/// that a formula names stay. Texts that were equal stay equal, and those that differed stay different.
class CellTexts {
public:
    explicit CellTexts(Pass& pass) : pass_(pass) {}

    // These come first, and the sheets before all else.
    void addSheet(std::string_view name, int number);
    void addFormula(std::string_view text, int sheet = CellPlace::any, bool isShared = false);
    /// After all formulas. It may be left out if no formula names a cell, and no text has the shape of a
    /// code.
    void addCell(const CellPlace& place, const std::string& text);
    bool namesCells() const { return !uses_.empty(); }
    /// A text that a filter, a list or a pivot table relies on.
    void keep(std::string_view text);
    /// The heading of a table's column, which must differ from the others.
    void addHeading(std::string_view text);

    bool hasFormulas() const { return hasFormulas_; }
    bool keeps(std::string_view text);

    /// As Pass::rewrite() does.
    std::optional<std::string> rewrite(Passage passage, const Dialect& dialect);
    /// What a cell with this text has now, if that is another text.
    std::optional<std::string> translationOf(const std::string& text) const;

    /// Tells the pass what was kept.
    void report();

private:
    void keepOperand(std::string_view text, bool isPart);
    void keepApart(const Passage& passage, TextCells& cells);

    Pass& pass_;
    bool hasFormulas_ = false;
    bool looksUpSheets_ = false;
    std::map<CellPlace, Formula::Use> uses_;
    CodeColumns codes_;
    // All in lower case, since spreadsheets compare that way.
    std::set<std::string> kept_;
    std::set<std::string> keptParts_;  // a text that holds one is kept
    SheetNumbers sheets_;
    std::set<std::string> headings_;
    std::map<std::string, std::string> sources_;     // by translation
    std::map<std::string, std::u32string> settled_;  // translations, by source

    std::map<std::string, std::string> translations_;
    std::set<std::string> untranslated_;
};

}  // namespace dragoman
