#include "engine/documents/filters/office/code_columns.h"

#include <unicode/locid.h>

#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// Fewer may be YES and NO, or ON and OFF.
constexpr std::size_t minCodes = 3;
// Above the codes.
constexpr int maxHeadings = 2;

bool isCountry(const std::string& code) {
    return *icu::Locale("", code.c_str()).getISO3Country() != '\0';
}

}  // namespace

bool hasShapeOfCode(std::string_view text) {
    text = trimmed(text);
    return text.size() >= 2 && text.size() <= 3 && skipForward(text, 0, isUpper) == text.size();
}

void CodeColumns::add(const CellPlace& place, std::string_view text) {
    Column& column = columns_[{place.sheet, place.column}];
    if (!hasShapeOfCode(text)) {
        column.otherCells += hasLetter(text) ? 1 : 0;
        return;
    }
    column.codes.emplace(trimmed(text));
    ++column.codeCells;
}

bool CodeColumns::has(std::string_view text) {
    if (!codes_) {
        codes_.emplace();
        for (const auto& [place, column] : columns_)
            if (column.otherCells <= maxHeadings + column.codeCells / 4 &&
                (column.codes.size() >= minCodes ||
                 (column.codes.size() > 1 && std::ranges::all_of(column.codes, isCountry))))
                codes_->insert(column.codes.begin(), column.codes.end());
    }
    return codes_->contains(trimmed(text));
}

}  // namespace dragoman
