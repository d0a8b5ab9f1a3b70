#include "engine/documents/filters/office/open_document_sheets.h"

#include <charconv>

namespace dragoman {
namespace {

void surveyFormulas(const MarkupTree& xml, const Node& spreadsheet, CellTexts& texts) {
    int sheet = CellPlace::any;
    for (const Node& node : spreadsheet.descendants()) {
        if (!node.isElement() || node.is("text:p")) continue;
        for (const char* name : {"formula", "condition", "expression"})
            if (const std::string formula = xml.attribute(node, name); !formula.empty())
                texts.addFormula(formula, sheet);
        if (localName(node.name) == "condition") texts.addFormula(xml.attribute(node, "value"), sheet);
        if (node.is("table:filter-condition table:filter-set-item")) texts.keep(xml.attribute(node, "value"));
        if (node.is("table:data-pilot-field")) texts.keep(xml.attribute(node, "source-field-name"));
        if (node.is("table:data-pilot-member")) texts.keep(xml.attribute(node, "name"));
        if (node.is("table:table")) ++sheet;
    }
}

/// The number of the row or column that follows an element, which may stand for many.
int past(int number, const std::string& repeats) {
    constexpr int farthest = 1 << 24;
    int count = 1;
    std::from_chars(repeats.data(), repeats.data() + repeats.size(), count);
    return std::min(number + std::clamp(count, 1, farthest), farthest);
}

void surveyCells(const MarkupTree& xml, const Node& spreadsheet, CellTexts& texts) {
    CellPlace place{CellPlace::any};
    int nextRow = 1;
    for (const Node& node : spreadsheet.descendants()) {
        if (node.is("table:table")) {
            ++place.sheet;
            nextRow = 1;
        } else if (node.is("table:table-row")) {
            place = {place.sheet, 1, nextRow};
            nextRow = past(nextRow, xml.attribute(node, "number-rows-repeated"));
        } else if (node.is("table:table-cell table:covered-table-cell")) {
            if (const Node* text = node.child("text:p");
                text != nullptr && xml.attribute(node, "value-type") == "string")
                texts.addCell(place, xml.textOf(*text));
            place.column = past(place.column, xml.attribute(node, "number-columns-repeated"));
        }
    }
}

}  // namespace

void surveySpreadsheet(const MarkupTree& xml, const Node& spreadsheet, CellTexts& texts) {
    int sheet = 0;
    for (const Node& node : spreadsheet.descendants())
        if (node.is("table:table")) texts.addSheet(xml.attribute(node, "name"), sheet++);
    surveyFormulas(xml, spreadsheet, texts);
    surveyCells(xml, spreadsheet, texts);
}

}  // namespace dragoman
