#include "engine/documents/pdf/recovery.h"

#include <algorithm>

#include "engine/documents/pdf/line_joiner.h"
#include "engine/documents/pdf/stages.h"
#include "engine/support/progress.h"
#include "platform/error.h"

namespace dragoman::pdf {
namespace {

constexpr std::size_t maxRangesListed = 12;

/// Such as "page 2" or "pages 2-4, 7".
std::string listOf(const std::vector<int>& pages) {
    std::string list = pages.size() == 1 ? "page " : "pages ";
    for (std::size_t first = 0, last = 0, ranges = 0; first < pages.size(); first = ++last) {
        if (++ranges > maxRangesListed) return list + " and others";
        while (last + 1 < pages.size() && pages[last + 1] == pages[last] + 1) ++last;
        list += fmt::format("{}{}", first > 0 ? ", " : "", pages[first]);
        if (last > first) list += fmt::format("-{}", pages[last]);
    }
    return list;
}

/// A font with no mapping gives its glyphs' numbers, which read as controls, symbols or private characters.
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

/// The numbers of the pages where something is missing.
struct Losses {
    std::vector<int> unreadable;
    std::vector<int> incomplete;
};

/// Empties the pages that cannot be read, and throws if that leaves nothing.
Losses checkPages(std::vector<SourcePage>& pages) {
    Losses losses;
    std::size_t blank = 0;
    for (SourcePage& page : pages) {
        if (isUnreadable(page)) {
            losses.unreadable.push_back(page.number);
            page.fragments.clear();
        } else if (page.fragments.empty()) {
            ++blank;
        } else if (page.lostCharacters > 0) {
            losses.incomplete.push_back(page.number);
        }
    }
    if (pages.empty()) throw Error("is damaged or truncated; get a new copy");
    if (blank == pages.size())
        throw Error("has no text and seems to be a scan; run it through OCR first, such as with ocrmypdf");
    if (blank + losses.unreadable.size() == pages.size())
        throw Error(
            "has text that cannot be read, since its fonts have no Unicode mapping; run it through OCR");

    return losses;
}

std::vector<std::string> noticesOf(const Losses& losses, const std::vector<Page>& pages) {
    std::vector<std::string> notices;
    const auto add = [&](const std::vector<int>& numbers, fmt::format_string<std::string> format) {
        if (!numbers.empty()) notices.push_back(fmt::format(format, listOf(numbers)));
    };
    // A scanned page may have a stamp or a number, so this is told after those are gone.
    std::vector<int> blank;
    for (const Page& page : pages)
        if (page.lines.empty() && !std::ranges::binary_search(losses.unreadable, page.number))
            blank.push_back(page.number);
    add(blank, "There is no text on {}; a scanned page needs OCR first.");
    add(losses.unreadable,
        "The text on {} was left out, since its fonts have no Unicode mapping; it needs OCR.");
    add(losses.incomplete, "Some characters on {} were left out, since their fonts have no Unicode mapping.");
    if (std::ranges::any_of(pages, &Page::isMirrored))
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
        boxes.push_back({page.number, box.left, box.top, box.width(), box.bottom - box.top});
    }
    return boxes;
}

}  // namespace

PdfText recoverText(std::string_view toolOutput, const std::stop_token& stop) {
    const auto checkStop = [&] {
        if (stop.stop_requested()) throw Cancelled();
    };
    std::vector<SourcePage> sources = parseToolOutput(toolOutput, stop);
    const Losses losses = checkPages(sources);
    std::vector<Page> pages;
    for (SourcePage& source : sources) {
        checkStop();
        pages.push_back(buildLines(std::move(source)));
    }

    const double bodySize = commonestSize(pages);
    removeRunningHeads(pages, bodySize);
    PdfText text{.notices = noticesOf(losses, pages)};

    std::vector<Line> lines;
    for (Page& page : pages) {
        checkStop();
        appendInReadingOrder(page, lines);
    }
    std::vector<Passage> passages = findPassages(lines, bodySize);
    assignRoles(passages, bodySize);
    joinOverBreaks(passages);
    checkStop();
    const LineJoiner joiner(passages);
    for (const Passage& passage : passages)
        text.paragraphs.push_back({passage.role, passage.level, passage.row, passage.column,
                                   joiner.join(passage.lines), boxesOf(passage, pages)});
    return text;
}

}  // namespace dragoman::pdf
