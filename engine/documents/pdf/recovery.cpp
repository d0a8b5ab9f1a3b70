#include "engine/documents/pdf/recovery.h"

#include <algorithm>

#include "engine/documents/pdf/placed_lines.h"
#include "engine/documents/pdf/stages.h"
#include "engine/support/remedies.h"
#include "platform/error.h"

namespace dragoman::pdf {
namespace {

constexpr std::size_t maxRangesListed = 12;
// A scan may have a stamp or a number that is text.
constexpr std::size_t maxStampBytes = 100;
constexpr double minScanShare = 0.7;  // of its page

/// The numbers of the pages where something is missing.
struct Losses {
    std::vector<int> unreadable;
    std::vector<int> incomplete;
    std::vector<int> untouched;
    std::vector<int> turned;
};

/// Empties the pages that cannot be read.
Losses checkPages(std::vector<SourcePage>& pages, PdfReading reading) {
    Losses losses;
    for (SourcePage& page : pages) {
        if (page.hasTextThatStays) losses.untouched.push_back(page.number);
        if (page.turnedGlyphs > 0) losses.turned.push_back(page.number);
        if (isUnreadable(page)) {
            losses.unreadable.push_back(page.number);
            page.fragments.clear();
        } else if (!page.fragments.empty() &&
                   (reading == PdfReading::Layout ? page.hasLossInText : page.lostCharacters > 0)) {
            losses.incomplete.push_back(page.number);
        }
    }
    return losses;
}

/// A screenplay or an old report is all in a typewriter's font.
bool isMostlyMonospaced(const std::vector<SourcePage>& pages) {
    std::ptrdiff_t lead = 0;
    for (const SourcePage& page : pages)
        for (const Fragment& each : page.fragments)
            lead += std::ssize(each.ink.glyphs) * (each.isMonospaced ? 1 : -9);
    return lead > 0;
}

std::vector<std::string> noticesOf(const Losses& losses, const std::vector<Page>& pages) {
    std::vector<std::string> notices;
    const auto add = [&](const std::vector<int>& numbers, fmt::format_string<std::string> format) {
        if (!numbers.empty()) notices.push_back(fmt::format(format, listOfPages(numbers)));
    };
    // A scanned page may have a stamp or a number, so this is told after those are gone.
    std::vector<int> blank;
    for (const Page& page : pages)
        if (page.lines.empty() && (page.sheet == nullptr || !page.sheet->shapes.empty()) &&
            !std::ranges::binary_search(losses.unreadable, page.number) &&
            !std::ranges::binary_search(losses.turned, page.number))
            blank.push_back(page.number);
    add(blank, "No text was found on {}.");
    add(losses.unreadable, "The text on {} was left out, since its fonts have no Unicode mapping.");
    add(losses.incomplete, "Some characters on {} were left out, since their fonts have no Unicode mapping.");
    add(losses.untouched,
        "Some text on {} is not translated, since it is slanted, cut off, or in a form field or a stamp.");
    if (std::ranges::any_of(pages, [](const Page& page) {
            return page.isMirrored && (page.sheet == nullptr || !page.sheet->isScan);
        }))
        notices.emplace_back(
            "A PDF keeps right-to-left text in the order of the page, so some letters, numbers and brackets "
            "may be out of place.");
    return notices;
}

std::vector<PageBox> boxesOf(const Passage& passage, const std::vector<Page>& pages) {
    std::vector<PageBox> boxes;
    for (auto first = passage.lines.begin(), end = first; first != passage.lines.end(); first = end) {
        Box box = (*first)->box;
        for (; end != passage.lines.end() && (*end)->flow == (*first)->flow; ++end) box.add((*end)->box);
        const Page& page = pages[(*first)->page - 1];
        if (page.isMirrored) box = box.mirrored(page.width);
        if (page.sheet != nullptr) box = page.sheet->toPage(box);
        boxes.push_back({page.sheet != nullptr ? page.sheet->page : page.number, box.left, box.top,
                         box.width(), box.height()});
    }
    return boxes;
}

PdfParagraph paragraphOf(const Passage& passage, const std::vector<Page>& pages) {
    const Cell cell = passage.first().cell.value_or(Cell());
    PdfParagraph paragraph{
        passage.role, passage.level, cell.row,       cell.column, {}, boxesOf(passage, pages),
        cell.table,   cell.rowSpan,  cell.columnSpan};
    for (const Line* line : passage.lines)
        std::ranges::copy(line->ink.unsureWords, std::back_inserter(paragraph.unsureWords));
    return paragraph;
}

}  // namespace

std::string listOfPages(const std::vector<int>& pages) {
    std::string list = pages.size() == 1 ? "page " : "pages ";
    for (std::size_t first = 0, last = 0, ranges = 0; first < pages.size(); first = ++last) {
        if (++ranges > maxRangesListed) return list + " and others";
        while (last + 1 < pages.size() && pages[last + 1] == pages[last] + 1) ++last;
        list += fmt::format("{}{}", first > 0 ? ", " : "", pages[first]);
        if (last > first) list += fmt::format("-{}", pages[last]);
    }
    return list;
}

bool isUnreadable(const SourcePage& page) {
    constexpr std::size_t fewestSymbols = 30;
    std::size_t wordParts = 0;
    std::size_t symbols = 0;
    for (const Fragment& fragment : page.fragments)
        for (const char32_t each : charactersOf(textOf(fragment.runs))) {
            wordParts += isWordPart(each) ? 1 : 0;
            symbols += isOneOf(each, U"!\"#$%&'()*+/;<>?@[\\]^`{}~") ? 1 : 0;
        }
    return page.lostCharacters + (symbols >= fewestSymbols ? symbols : 0) > 1.5 * wordParts;
}

bool needsOcr(const SourcePage& page) {
    if (isUnreadable(page)) return true;
    std::size_t bytes = 0;
    for (const Fragment& each : page.fragments) bytes += trimmed(textOf(each.runs)).size();
    double pictures = 0;
    for (const Shape& each : page.sheet->shapes)
        pictures += each.kind == Shape::Kind::Picture ? each.box.area() : 0;
    const bool isEarlier = page.version <= PdfReaderVersion::WithDrawing;
    if (isEarlier && page.turnedGlyphs > 0) return false;
    bytes += page.turnedGlyphs;
    if (bytes == 0) return !page.sheet->shapes.empty();
    return (bytes < maxStampBytes || (page.hasHiddenLayer && !isEarlier)) &&
           pictures > minScanShare * page.sheet->visible.area();
}

void requireText(const std::vector<SourcePage>& pages, const std::string& language) {
    if (pages.empty()) throw Error("is damaged or truncated; get a new copy");
    if (std::ranges::any_of(
            pages, [](const SourcePage& page) { return !page.fragments.empty() && !isUnreadable(page); }))
        return;
    if (std::ranges::any_of(pages, isUnreadable))
        throw Error("has text that cannot be read, since its fonts have no Unicode mapping");
    if (!language.empty()) throw Error("has no text that can be read");
    throw Error("has no text that can be read; if it shows some, {}", remedy::nameSource);
}

PdfText recoverText(std::vector<SourcePage> sources, PdfReading reading, const std::stop_token& stop) {
    const auto checkStop = [&] {
        if (stop.stop_requested()) throw Cancelled();
    };
    const Losses losses = checkPages(sources, reading);
    const LineOptions options{reading == PdfReading::Layout, !isMostlyMonospaced(sources)};
    std::vector<Page> pages;
    for (SourcePage& source : sources) {
        checkStop();
        pages.push_back(buildLines(std::move(source), options));
    }

    const double bodySize = commonestSize(pages);
    setRunningHeadsAside(pages, bodySize);
    PdfText text{.notices = noticesOf(losses, pages)};

    std::vector<Line> lines;
    for (Page& page : pages) {
        checkStop();
        appendInReadingOrder(page, lines, reading);
    }
    const std::size_t bodyLines = lines.size();
    for (Page& page : pages)
        if (options.isForLayout) std::ranges::move(page.runningHeads, std::back_inserter(lines));
    std::vector<Passage> passages = findPassages(std::span(lines).first(bodyLines), bodySize);
    assignRoles(passages, bodySize);
    joinOverBreaks(passages);
    for (const Line& head : std::span(lines).subspan(bodyLines)) passages.push_back({{&head}});
    checkStop();
    const LineJoiner joiner(passages);
    for (const Passage& passage : passages) {
        PdfParagraph& paragraph = text.paragraphs.emplace_back(paragraphOf(passage, pages));
        if (options.isForLayout)
            placeLines(paragraph, passage, lines.data(), pages, joiner);
        else
            paragraph.runs = joiner.join(passage.lines);
    }
    return text;
}

PdfText recoverText(std::string_view toolOutput) {
    std::vector<SourcePage> pages = parseToolOutput(toolOutput, {});
    requireText(pages);
    return recoverText(std::move(pages), PdfReading::TextAlone);
}

}  // namespace dragoman::pdf
