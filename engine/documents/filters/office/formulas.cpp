#include "engine/documents/filters/office/formulas.h"

#include <re2/re2.h>

#include <charconv>

#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {

CellPlace CellPlace::named(int sheet, std::string_view name) {
    CellPlace place{sheet};
    const std::size_t digits = std::min(name.find_first_of("0123456789"), name.size());
    for (const char letter : name.substr(0, std::min<std::size_t>(digits, 4)))
        if (letter != '$') place.column = 26 * place.column + (letter - 'A' + 1);
    std::from_chars(name.data() + digits, name.data() + name.size(), place.row);
    return place;
}

namespace {

/// Of a prefix such as "'Q1 plan'!" or "$Rates.". Any sheet, for a range of them or one that is not known.
int sheetNamed(std::string_view prefix, const SheetNumbers& sheets) {
    prefix.remove_suffix(1);
    if (prefix.starts_with('$')) prefix.remove_prefix(1);
    if (prefix.starts_with('\'')) prefix = prefix.substr(1, prefix.size() - 2);
    const auto found = sheets.find(lowerCase(replaced(prefix, "''", "'")));
    return found == sheets.end() ? CellPlace::any : found->second;
}

}  // namespace

Formula::Formula(std::string_view text, int sheet, bool isShared, const SheetNumbers& sheets) {
    static const RE2 literal(R"re("((?:[^"]|"")*)")re");
    static const RE2 column(R"re(\[@?((?:[^\[\]']|'.)+)\])re");
    static const RE2 searches(
        R"re((?i)\b(?:SEARCH|FIND|SUBSTITUTE|LEFT|RIGHT|MID|TEXTBEFORE|TEXTAFTER|TEXTSPLIT|REGEX\w*|begins-with|ends-with|contains-text)\()re");
    static const RE2 joins(R"re((?i)&|\b(?:CONCAT\w*|TEXTJOIN)\()re");
    static const RE2 compares(R"re((?i)(?:LOOKUP|MATCH|[A-Z]IFS?|EXACT)\(|[\w\])"] ?(?:=|<>))re");
    static const RE2 converts(
        R"re((?i)\b(?:TEXT|\w*VALUE|LEN|CODE|INDIRECT|CONVERT|DATEDIF|YEAR|MONTH|DAY|WEEKDAY|CELL)\()re");
    static const RE2 reference(
        R"re(([-+*/^]?) ?\[?((?:\$?'(?:[^']|'')*'|[\pL\pN_$]+(?::[\pL\pN_]+)?)[!.]|\.?)(\$?[A-Z]{1,3}(\$?)\d+)\b\]?(:[^,;()]*|\(| ?[-+*/^]?))re");
    std::string code(text);
    re2::StringPiece rest(text);
    for (std::string found; RE2::FindAndConsume(&rest, literal, &found);)
        literals.push_back(replaced(found, "\"\"", "\""));
    if (!literals.empty()) RE2::GlobalReplace(&code, literal, "\"\"");
    rest = code;
    for (std::string found; RE2::FindAndConsume(&rest, column, &found);)
        columns.push_back(replaced(found, "'", ""));
    readsParts = RE2::PartialMatch(code, searches) ||
                 (RE2::PartialMatch(code, joins) && RE2::PartialMatch(code, compares));
    const Use usual = readsParts ? Use::Part : RE2::PartialMatch(code, converts) ? Use::Exact : Use::Whole;
    rest = code;
    for (std::string before, other, name, fixed, after;
         RE2::FindAndConsume(&rest, reference, &before, &other, &name, &fixed, &after);) {
        if (after.starts_with(':') || after == "(") continue;
        CellPlace place = CellPlace::named(other.size() > 1 ? sheetNamed(other, sheets) : sheet, name);
        const bool isNumber = !before.empty() || !trimmed(after).empty();
        if (isShared && fixed.empty() && usual != Use::Whole) place.row = CellPlace::any;
        cells.emplace_back(place, isNumber ? std::max(usual, Use::Exact) : usual);
        // The sign after one cell is also before the next.
        if (!trimmed(after).empty()) rest = {rest.data() - 1, rest.size() + 1};
    }
}

bool isOperand(std::string_view text) {
    static const RE2 pattern(R"re((?is)true|false|[<>=].*|.*\*.*|.*\?\S.*)re");
    return RE2::FullMatch(trimmed(text), pattern);
}

}  // namespace dragoman
