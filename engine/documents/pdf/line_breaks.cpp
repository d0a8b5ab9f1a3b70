#include "engine/documents/pdf/line_breaks.h"

#include <set>

namespace dragoman::pdf {
namespace {

/// A rough width in units of the font's size, to be scaled by that of the whole line.
double roughWidthOf(std::string_view text) {
    double width = 0;
    for (const char32_t each : charactersOf(text))
        width += weightedLength(each) > 1                ? 1
                 : isOneOf(each, U" fijlrtI.,;:'!()-")   ? 0.3
                 : isUpper(each) || isOneOf(each, U"mw") ? 0.72
                                                         : 0.5;
    return width;
}

/// The width of what cannot be broken at the start of a line.
double firstWordWidthOf(const Line& line) {
    // A French quote or a number is tied to the word after it.
    const std::size_t tied =
        skipForward(line.text, 0, [](char32_t each) { return isDigit(each) || each == U'«'; });
    std::size_t end = skipForward(line.text, tied > 0 && characterAt(line.text, tied) == ' ' ? tied + 1 : 0,
                                  [](char32_t each) { return each != ' ' && !isUnspaced(each); });
    // Some characters may not start or end a line, and take their neighbours along.
    if (isUnspaced(characterAt(line.text, end)))
        for (int i = 0; i < 2 && end < line.text.size(); ++i) nextCharacter(line.text, end);
    const double scale = line.box.width() / std::max(roughWidthOf(line.text), 0.3);
    return roughWidthOf(std::string_view(line.text).substr(0, end)) * std::min(scale, 1.6 * line.size);
}

}  // namespace

bool endsInHyphen(const Line& line) {
    std::size_t end = line.text.size();
    return end > 0 && isOneOf(previousCharacter(line.text, end), U"-\u2010\u00AD") &&
           isWordPart(characterBefore(line.text, end));
}

bool isFull(const Line& line, const Line& next) {
    const double room = line.margin - line.box.right;
    if (line.isJustified && line.endsSentence()) return room < 0.4 * line.size;
    // Lines beside a picture end together, short of the margin.
    const bool isEven =
        std::abs(line.box.right - next.box.right) + std::abs(line.box.left - next.box.left) < 0.2 * line.size;
    if (isEven && runsOn(line, next) && !next.isMonospaced) return true;
    // Typesetters that even out their lines leave more room than they must.
    return room < 1.1 * firstWordWidthOf(next) + (line.endsSentence() ? 0.4 : 1.5) * line.size;
}

bool runsOn(const Line& line, const Line& next) {
    constexpr double minWrappedLineLength = 20;  // in letters
    const char32_t first = characterAt(next.text, 0);
    if (!isLetter(first) || line.isMonospaced || hasLeaders(line)) return false;
    if (endsInHyphen(line) && !isUpper(first)) return true;
    const bool endsOpen = line.text.ends_with(',');
    return !line.endsSentence() && weightedLength(line.text) >= minWrappedLineLength &&
           (!isUpper(first) || (endsOpen && line.box.width() > 0.8 * next.box.width()));
}

bool startsItem(const Passage& passage, const Line& next) {
    const Line& line = passage.last();
    if (next.startsRaised()) return passage.first().startsRaised() || line.endsSentence();
    const Marker marker = markerOf(next.text);
    if (marker == Marker::None) return false;
    if (marker == Marker::Bullet || !isFull(line, next)) return true;
    if (markerOf(passage.first().text) != Marker::None)
        return next.box.left - next.columnLeft <
                   passage.first().box.left - passage.first().columnLeft + minIndent * next.size ||
               (line.endsSentence() && !line.isJustified);
    const bool isInBlock =
        line.isJustified && std::abs(next.box.left - line.box.left) < minIndent * next.size;
    return line.endsSentence() && !isInBlock && next.text != firstWordOf(next.text);
}

bool hasLeaders(const Line& line) {
    return line.text.find("......") != std::string::npos || line.text.find(". . . . .") != std::string::npos;
}

bool startsCaption(const Line& line) {
    static const std::set<std::string_view> names{
        "figure",    "fig.",  "table",   "tab.",    "chart",   "listing", "algorithm", "exhibit",
        "abbildung", "abb.",  "tabelle", "tableau", "figura",  "tabla",   "tabella",   "tabela",
        "figuur",    "tabel", "рис.",    "рисунок", "таблица", "图",      "図",        "表"};
    const std::string_view text = line.text;
    const std::size_t end = std::min(text.find_first_of(" 0123456789"), text.size());
    if (isLower(characterAt(text, 0)) || !names.contains(lowerCase(text.substr(0, end)))) return false;
    const std::string_view rest = trimmed(text.substr(end));
    const std::string_view number = firstWordOf(rest);
    // "Figure 3 shows" starts a sentence.
    return hasAny(number, isDigit) && !isLower(characterAt(rest, number.size() + 1));
}

}  // namespace dragoman::pdf
