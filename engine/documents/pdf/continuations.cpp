#include "engine/documents/pdf/line_breaks.h"
#include "engine/documents/pdf/stages.h"

namespace dragoman::pdf {
namespace {

using Role = PdfParagraph::Role;

// Between the parts of a paragraph, such as the cells of a table and the labels of a figure.
constexpr std::size_t maxAsides = 400;
constexpr int maxPagesApart = 2;

double indentOf(const Line& line) {
    return (line.box.left - line.columnLeft) / line.size;
}

/// Whether most paragraphs start with an indent, so that a line without one starts none.
bool indentsParagraphs(const std::vector<Passage>& passages) {
    int lead = 0;
    for (const Passage& passage : passages)
        if (passage.role == Role::Body && passage.lines.size() > 1)
            lead += indentOf(passage.first()) > indentOf(*passage.lines[1]) + minIndent ? 1 : -1;
    return lead > 0;
}

/// Whether `other` can stand between the parts of a paragraph that breaks off at `line`.
bool isAside(const Passage& other, const Line& line) {
    const Line& first = other.first();
    if (other.role == Role::Footnote || other.role == Role::Cell || first.isTurned || startsCaption(first))
        return true;
    if (other.role == Role::Heading) return false;
    if (first.size < line.size && !haveSameSize(line, first)) return true;
    // The label of a figure, or a running head that was not known for one.
    return other.lines.size() == 1 && !line.endsSentence() && !first.endsSentence() &&
           !isLower(characterAt(first.text, 0)) && other.role == Role::Body &&
           first.box.width() < 0.7 * line.box.width();
}

bool startsInLine(const Passage& passage, const Passage& next) {
    const double indent = indentOf(next.first());
    if (next.lines.size() > 1) return std::abs(indent - indentOf(*next.lines[1])) < minIndent;
    return passage.lines.size() == 1 ? indent < minIndent || passage.role == Role::ListItem
                                     : std::abs(indent - indentOf(passage.last())) < minIndent;
}

bool continues(const Passage& passage, const Passage& next, bool usesIndents) {
    const Line& line = passage.last();
    const Line& first = next.first();
    if ((next.role != Role::Body && next.role != Role::ListItem) || first.isTurned ||
        !haveSameSize(line, first) || startsItem(passage, first) || startsCaption(first) ||
        hasLeaders(line) || !isFull(line, first) ||
        (line.isMonospaced && first.isMonospaced && passage.lines.size() == 1))
        return false;
    if (runsOn(line, first) && isLower(characterAt(first.text, 0))) return true;
    // The widest line of a small box always looks full.
    const bool isProse =
        passage.lines.size() > 1 ? weightedLength(line.text) >= 20 : weightedLength(line.text) >= 30;
    if (!isProse || !startsInLine(passage, next)) return false;
    // An entry of an index ends in a number, with no stop.
    if (!line.endsSentence())
        return line.isJustified || !isDigit(characterBefore(line.text, line.text.size()));
    if (isLower(characterAt(first.text, 0))) return true;
    const bool hangs = passage.lines.size() > 1 && indentOf(line) > indentOf(passage.first()) + minIndent;
    if (hangs) return std::abs(indentOf(first) - indentOf(line)) < minIndent;
    return (usesIndents || line.isJustified) && first.runs.front().isBold == line.runs.back().isBold;
}

/// The passage that continues the one at `from`, which so far ends as `passage` does.
std::optional<std::size_t> findContinuation(const std::vector<Passage>& passages, const Passage& passage,
                                            std::size_t from, bool usesIndents) {
    const Line& line = passage.last();
    bool isInterrupted = false;
    for (std::size_t i = from + 1; i < std::min(passages.size(), from + maxAsides); ++i) {
        const Passage& next = passages[i];
        if (next.lines.empty() || next.first().page > line.page + maxPagesApart) break;
        const Line& first = next.first();
        const bool isAtBreak =
            first.page > line.page || (first.flow != line.flow && first.box.top < line.box.top);
        // Within a column, only a broken sentence shows that a table or figure is in the way.
        const bool isLabel = isAside(next, line);
        const bool isPastFigure =
            !isLabel && (isInterrupted || first.flow != line.flow || pitchOf(line, first) > maxPitch) &&
            runsOn(line, first) && isLower(characterAt(first.text, 0));
        if (!isLabel && (isAtBreak || isPastFigure) && continues(passage, next, usesIndents)) return i;
        if (!isLabel || (line.endsSentence() && next.role == Role::Cell)) break;
        isInterrupted = true;
    }
    return std::nullopt;
}

}  // namespace

void joinOverBreaks(std::vector<Passage>& passages) {
    const bool usesIndents = indentsParagraphs(passages);
    for (std::size_t i = 0; i < passages.size(); ++i) {
        Passage& passage = passages[i];
        if (passage.lines.empty() || (passage.role != Role::Body && passage.role != Role::ListItem) ||
            passage.first().isTurned || startsCaption(passage.first()))
            continue;
        for (std::size_t from = i;
             const auto found = findContinuation(passages, passage, from, usesIndents);) {
            from = *found;
            passage.lines.insert(passage.lines.end(), passages[from].lines.begin(),
                                 passages[from].lines.end());
            passages[from].lines.clear();
        }
    }
    std::erase_if(passages, [](const Passage& passage) { return passage.lines.empty(); });
}

}  // namespace dragoman::pdf
