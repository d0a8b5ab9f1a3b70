#include "engine/documents/pdf/placed_lines.h"

#include "engine/documents/pdf/inline_looks.h"
#include "engine/documents/pdf/line_breaks.h"

namespace dragoman::pdf {
namespace {

// In units of the font's size. A wider space after a number makes it a label.
constexpr double maxWordSpace = 0.45;
constexpr std::ptrdiff_t minLeaderDots = 5;

/// Leaves it with those bytes of its text.
void keepOnly(Line& line, TextSpan span) {
    std::size_t begin = 0;
    for (PdfRun& run : line.runs) {
        const std::size_t end = begin + run.text.size();
        const std::size_t from = std::clamp(span.begin, begin, end);
        run.text = run.text.substr(from - begin, std::clamp(span.end, from, end) - from);
        begin = end;
    }
    std::erase_if(line.runs, [](const PdfRun& run) { return run.text.empty(); });
    line.text = textOf(line.runs);
}

std::size_t countLetters(std::string_view text) {
    return countCharacters(text) - std::ranges::count(text, ' ');
}

void trimPatches(Ink& ink) {
    const Box box = ink.box().grown(0.15 * ink.size, 10 * ink.size);
    for (SheetPlan::Patch& patch : ink.patches) patch.box = patch.box.within(box);
    std::erase_if(ink.patches, [](const SheetPlan::Patch& each) { return each.box.area() == 0; });
}

/// A bullet, a number or the mark of a footnote, which keeps its place.
std::shared_ptr<const Cutout> takeMarker(Line& line, PdfParagraph::Role role, bool isMirrored) {
    const PdfRun& first = line.runs.front();
    const Marker kind = markerOf(line.text);
    std::string_view word = line.startsRaised()      ? std::string_view(first.text)
                            : kind == Marker::Bullet ? std::string_view(line.text).substr(
                                                           0, utf8Of(characterAt(line.text, 0)).size())
                                                     : firstWordOf(line.text);
    if (first.cutout && trimmed(first.text) != trimmed(word)) return nullptr;
    std::vector<Glyph>& glyphs = line.ink.glyphs;
    const std::size_t count = first.cutout ? first.cutout->glyphs.size() : countLetters(word);
    const std::size_t rest = skipForward(line.text, word.size(), isSpace);
    if (count == 0 || count >= glyphs.size() || !hasLetter(line.text.substr(rest))) return nullptr;
    const auto border = isMirrored ? glyphs.end() - static_cast<std::ptrdiff_t>(count)
                                   : glyphs.begin() + static_cast<std::ptrdiff_t>(count);
    const bool standsApart = border->x - border[-1].right() > maxWordSpace * line.size;
    const bool isLabel = isSectionNumber(word) ? standsApart || role == PdfParagraph::Role::Heading ||
                                                     role == PdfParagraph::Role::Footnote
                                               : standsApart && count == 2 && word.ends_with('.');
    const bool isNoteMark = line.startsRaised() && line.box.left - line.columnLeft < 3 * line.size;
    if (kind == Marker::None && !isNoteMark && (!isLabel || line.startsRaised())) return nullptr;
    const std::span<const Glyph> own =
        isMirrored ? std::span(border, glyphs.end()) : std::span(glyphs.begin(), border);
    auto marker = std::make_shared<Cutout>(cutoutOf(own, line.ink, first.look.colour));
    isMirrored ? glyphs.erase(border, glyphs.end()) : glyphs.erase(glyphs.begin(), border);
    keepOnly(line, {rest, line.text.size()});
    trimPatches(line.ink);
    return marker;
}

/// As "2 weeks" has, and "12", "A-3" and "xiv" have not.
bool hasWord(std::string_view text) {
    return std::ranges::any_of(splitAtSpaces(text), [&](const TextSpan& span) {
        const std::string word = lowerCase(span.in(text));
        return std::ranges::count_if(charactersOf(word), isLetter) > 1 && !hasAny(word, isDigit) &&
               word.find_first_not_of("ivxlc") != std::string::npos;
    });
}

/// The dots go into `removed`, and the number after them stays.
std::optional<PdfParagraph::Leaders> takeLeaders(Line& line, const Page& page, std::vector<Glyph>& removed) {
    if (page.isMirrored || !hasLeaders(line)) return {};
    const std::string_view text = line.text;
    const std::size_t end = text.rfind('.') + 1;
    if (page.version > PdfReaderVersion::WithDrawing && hasWord(text.substr(end))) return {};
    const std::size_t begin = text.find_last_not_of(". ", end - 1) + 1;
    const std::ptrdiff_t dots = std::ranges::count(text.substr(begin, end - begin), '.');
    const auto number = static_cast<std::ptrdiff_t>(countLetters(text.substr(end)));
    std::vector<Glyph>& glyphs = line.ink.glyphs;
    if (begin == 0 || dots < minLeaderDots || number > 8 || dots + number >= std::ssize(glyphs)) return {};
    PdfParagraph::Leaders leaders{glyphs.end()[-number - 1].right(), line.ink.box()};
    removed.assign(glyphs.end() - number - dots, glyphs.end() - number);
    leaders.box.left = removed.front().x;
    glyphs.resize(glyphs.size() - number - dots);
    keepOnly(line, {0, begin});
    for (SheetPlan::Patch& patch : line.ink.patches) patch.box.right = std::min(patch.box.right, leaders.end);
    return leaders;
}

/// Monospaced text may be a quotation or a letter.
bool isProse(std::string_view text) {
    constexpr std::size_t minWords = 8;
    return text.find_first_of("{}=_<>/\\#$*|[]") == std::string_view::npos && !text.ends_with(';') &&
           splitAtSpaces(text).size() >= minWords &&
           4 * std::ranges::count_if(charactersOf(text), isLetter) > 3 * std::ssize(charactersOf(text));
}

PdfLine placeOf(const Line& line, int order, const Page& page) {
    const Ink& ink = line.ink;
    Box column{line.cell ? line.cell->left : line.columnLeft, 0,
               line.cell ? line.cell->right : line.columnRight};
    if (page.isMirrored) column = column.mirrored(page.width);
    PdfLine place{ink.sheet, ink.box(),   ink.baseline, ink.size,         order,
                  line.flow, column.left, column.right, line.isJustified, page.isMirrored,
                  {},        ink.rules,   ink.patches};
    place.isRunningHead = line.isRunningHead;
    for (const Glyph& glyph : ink.glyphs) place.glyphs.push_back(glyph.id);
    return place;
}

}  // namespace

void placeLines(PdfParagraph& paragraph, const Passage& passage, const Line* all,
                const std::vector<Page>& pages, const LineJoiner& joiner) {
    std::vector<Line> lines;
    for (const Line* line : passage.lines) {
        if (line->ink.glyphs.empty()) return;
        lines.push_back(*line);
    }
    std::vector<Glyph> dots;
    paragraph.leaders = takeLeaders(lines.back(), pages[lines.back().page - 1], dots);
    paragraph.marker = takeMarker(lines.front(), paragraph.role, pages[lines.front().page - 1].isMirrored);
    std::vector<const Line*> left;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        paragraph.lines.push_back(
            placeOf(lines[i], static_cast<int>(passage.lines[i] - all), pages[lines[i].page - 1]));
        left.push_back(&lines[i]);
    }
    for (const Glyph& dot : dots) paragraph.lines.back().glyphs.push_back(dot.id);
    paragraph.runs = joiner.join(left);
    if (std::ranges::all_of(lines, &Line::isMonospaced) && isProse(textOf(paragraph.runs)))
        for (PdfRun& run : paragraph.runs) run.cutout = nullptr;
    // The link of an entry in a table of contents is over its whole row.
    if (paragraph.leaders)
        for (PdfRun& run : paragraph.runs) run.look.anchor = 0;
}

}  // namespace dragoman::pdf
