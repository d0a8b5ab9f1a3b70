#include "engine/documents/filters/office/cell_texts.h"

#include <fmt/core.h>

#include "engine/documents/filters/labels.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// Excel's limits, in characters.
constexpr std::size_t maxHeading = 255;
constexpr std::size_t maxCell = 32'767;

std::string keyOf(std::string_view text) {
    return lowerCase(trimmed(replaced(text, "\n", " ")));
}

void append(TextCells& cells, std::u32string_view characters, int inlineStyle) {
    for (const char32_t each : characters) cells.push_back({each, inlineStyle});
}

}  // namespace

void CellTexts::addFormula(std::string_view text, int sheet, bool isShared) {
    const Formula formula(text, sheet, isShared, sheets_);
    hasFormulas_ = true;
    looksUpSheets_ |= contains(text, "INDIRECT(");
    for (const std::string& column : formula.columns) keep(column);
    for (const std::string& literal : formula.literals) keepOperand(literal, formula.readsParts);
    for (const auto& [place, use] : formula.cells) uses_[place] = std::max(uses_[place], use);
}

void CellTexts::addCell(const CellPlace& place, const std::string& text) {
    codes_.add(place, text);
    for (const int sheet : {place.sheet, CellPlace::any}) {
        for (const int row : {place.row, CellPlace::any}) {
            const auto found = uses_.find({sheet, place.column, row});
            if (found == uses_.end() || text.empty() ||
                (found->second == Formula::Use::Whole && !isOperand(text)))
                continue;
            keep(text);
            keepOperand(text, found->second == Formula::Use::Part && row != CellPlace::any);
        }
    }
}

/// With the texts that it matches as a criterion.
void CellTexts::keepOperand(std::string_view text, bool isPart) {
    text.remove_prefix(std::min(text.find_first_not_of("<>="), text.size()));
    keep(text);
    if (!isPart && text.find_first_of("*?") == std::string_view::npos) return;
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
        end = std::min(text.find_first_of("*?", begin), text.size());
        if (const std::string part = keyOf(text.substr(begin, end - begin)); hasLetter(part))
            keptParts_.insert(part);
    }
}

void CellTexts::addSheet(std::string_view name, int number) {
    sheets_[keyOf(name)] = number;
}

void CellTexts::keep(std::string_view text) {
    kept_.insert(keyOf(text));
}

void CellTexts::addHeading(std::string_view text) {
    headings_.insert(keyOf(text));
}

bool CellTexts::keeps(std::string_view text) {
    const std::string key = keyOf(text);
    if (!hasLetter(text)) return hasAny(text, isDigit) && kept_.contains(key);
    const bool isNamed =
        kept_.contains(key) || (looksUpSheets_ && sheets_.contains(key)) ||
        std::ranges::any_of(keptParts_, [&](const std::string& part) { return contains(key, part); });
    if (isNamed) untranslated_.emplace(text);
    return isNamed;
}

void CellTexts::keepApart(const Passage& passage, TextCells& cells) {
    const std::string source = keyOf(passage.text);
    const int inlineStyle = cells.back().style;
    if (const auto known = settled_.find(source); known != settled_.end() && passage.inlineObjects.empty()) {
        std::u32string own;
        for (const TextCell& cell : cells) own += cell.character;
        if (own != known->second) append(cells = {}, known->second, inlineStyle);
        return;
    }
    const std::string translation = keyOf(plainTextOf(passage, cells));
    if (sources_.try_emplace(translation, source).first->second != source || kept_.contains(translation))
        append(cells, charactersOf(" (" + replaced(passage.text, "\n", " ") + ")"), inlineStyle);
    settled_[source] = charactersOf(plainTextOf(passage, cells));
}

std::optional<std::string> CellTexts::rewrite(Passage passage, const Dialect& dialect) {
    if (keeps(passage.text) || codes_.has(passage.text)) return {};
    std::optional<TextCells> cells = pass_.translate(passage);
    if (!cells || cells->empty()) return {};
    if (hasFormulas_ || headings_.contains(keyOf(passage.text))) keepApart(passage, *cells);
    if (*cells == passage.cells) return {};
    // It is stored as text, but would turn into a formula once it was edited or saved as CSV.
    if (isOneOf(cells->front().character, U"=+-@") &&
        cells->front().character != passage.cells.front().character)
        cells->insert(cells->begin(), {' ', cells->front().style});
    const std::string source = plainTextOf(passage, passage.cells);
    const std::string text = (pass_.isBilingual ? source + "\n" : "") + plainTextOf(passage, *cells);
    const bool isHeading = headings_.contains(keyOf(passage.text));
    if (!fitsOfficeLimit(isHeading ? replaced(text, "\n", "_x000a_") : text, isHeading ? maxHeading : maxCell,
                         pass_))
        return {};
    translations_[source] = text;
    return pass_.write(passage, *cells, dialect);
}

std::optional<std::string> CellTexts::translationOf(const std::string& text) const {
    const auto found = translations_.find(text);
    return found == translations_.end() ? std::nullopt : std::optional(found->second);
}

void CellTexts::report() {
    if (untranslated_.empty()) return;
    const std::string example =
        replaced(*std::ranges::min_element(untranslated_, {}, &std::string::size), "\n", " ");
    pass_.notice(
        untranslated_.size() == 1
            ? fmt::format("\"{}\" stays untranslated, because a formula or a filter relies on it", example)
            : fmt::format(
                  "{} texts, such as \"{}\", stay untranslated, because formulas or filters rely on them",
                  untranslated_.size(), example));
}

}  // namespace dragoman
