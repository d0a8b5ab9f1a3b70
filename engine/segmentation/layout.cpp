#include "engine/segmentation/layout.h"

#include <re2/re2.h>

#include <span>
#include <utility>

#include "engine/numbers/amounts.h"
#include "engine/text/protected_spans.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// In columns. Shorter lines are items or verse, and longer ones were never wrapped.
constexpr std::size_t narrowestWrap = 20;
constexpr std::size_t maxWrap = 160;
// Narrower lines need more evidence, and wider ones less: few headings are so long.
constexpr std::size_t usualWrap = 30;
constexpr std::size_t maxHeading = 52;
// Of the widest line nearby. Proportional fonts make equal lines differ.
constexpr double minFill = 0.8;
constexpr std::size_t linesNearby = 3;

bool isCellBreak(char32_t character) {
    return isOneOf(character, U"\t\r\v\f\u0085\u2028\u2029");
}

/// The protected spans of a line that has a bar, since a bar inside one parts no cells.
std::vector<TextSpan> spansNearBars(std::string_view body) {
    return body.find('|') == std::string_view::npos ? std::vector<TextSpan>() : findProtectedSpans(body);
}

bool hasFreeBar(std::string_view body) {
    const std::vector<TextSpan> spans = spansNearBars(body);
    for (auto at = body.find('|'); at != std::string_view::npos; at = body.find('|', at + 1))
        if (!spanAround(spans, at)) return true;
    return false;
}

/// The dots between an entry of a table of contents and its page, or between a dish and its price.
TextSpan leaderIn(std::string_view body) {
    static const RE2 leader(
        R"re(((?: ?[.·]){4,}|(?: ?…){2,}) ?(?:\S{0,3}\d[^.]{0,8}(?:\.\d+)*\S{0,2}|[ivxlc]+)$)re");
    re2::StringPiece found;
    if (body.find("..") == std::string_view::npos && body.find(". .") == std::string_view::npos &&
        body.find("…") == std::string_view::npos && body.find("·") == std::string_view::npos)
        return {};
    return RE2::PartialMatch(body, leader, &found) ? TextSpan::of({found.data(), found.size()}, body)
                                                   : TextSpan();
}

struct Line {
    std::string_view body;  // without its indentation, marker and trailing space
    std::ptrdiff_t quoteDepth = 0;
    bool hasMarker = false;
    bool isProse = false;   // has words, and no cells
    std::size_t start = 0;  // of the body, in bytes
    std::size_t width = 0;

    explicit Line(std::string_view whole, bool mayHaveMarker = true) {
        static const RE2 marker(
            R"re((?:(?:[-*+–—·]|#{1,6}|//+|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)]|[A-Z]\)|\[[ xX]\])re"
            R"re(|\d{1,2}(?:\.\d{1,2})+\.|\[\d{1,3}\])[ \t\x{A0}]+|[•◦▪▫‣⁃●○■□・]\s*|\d{1,2}、)+)re");
        const std::size_t indent =
            skipForward(whole, 0, [](char32_t each) { return isSpace(each) || each == '>'; });
        // The arrows of a language tag such as >>de<< are no quoting.
        body = trimmed(whole.starts_with(">>") && whole.find("<<") != std::string_view::npos
                           ? whole
                           : whole.substr(indent));
        quoteDepth = std::ranges::count(whole.substr(0, indent), '>');
        re2::StringPiece found;
        hasMarker = mayHaveMarker && marker.Match(body, 0, body.size(), RE2::ANCHOR_START, &found, 1);
        if (hasMarker) body.remove_prefix(found.size());
        isProse = hasLetter(body) && !hasAny(body, isCellBreak) && !hasFreeBar(body) &&
                  body.find("    ") == std::string_view::npos && leaderIn(body).empty();
        start = TextSpan::of(body, whole).begin;
        width = widthOf(whole.substr(0, TextSpan::of(body, whole).end));
    }

    char32_t lastMark() const {
        return characterBefore(
            body, skipBack(body, body.size(), [](char32_t each) { return isQuote(each) || each == ')'; }));
    }
    bool endsSentence() const { return isOneOf(lastMark(), U".!?:…。！？：؟।"); }
    bool endsInHyphen() const {
        std::size_t end = body.size();
        return end > 0 && isOneOf(previousCharacter(body, end), U"-\u2010\u00AD") &&
               isLetter(characterBefore(body, end));
    }
    std::string_view lastWord() const { return body.substr(skipBack(body, body.size(), isLetter)); }
    bool startsSmall() const { return isLower(characterAt(body, 0)); }
    /// With a comma, or a word as short as "of" or "the".
    bool endsOpen() const {
        const std::string_view word = body.substr(skipBack(body, body.size(), isLower));
        return isOneOf(lastMark(), U",،，、") || (!word.empty() && countCharacters(word) <= 3 &&
                                                  isSpace(characterBefore(body, body.size() - word.size())));
    }
};

/// Whether line `i` is so full that the first word of the next could not have stayed on it.
bool isFull(std::span<const Line> lines, std::size_t i) {
    std::size_t widest = 0;
    for (std::size_t near = i - std::min(i, linesNearby); near < std::min(lines.size(), i + linesNearby + 1);
         ++near)
        widest = std::max(widest, lines[near].width);
    const std::string_view next = lines[i + 1].body;
    const std::size_t word =
        skipForward(next, 0, [](char32_t each) { return !isSpace(each) && !isUnspaced(each); });
    const std::size_t width = lines[i].width;
    return width >= narrowestWrap && widest <= maxWrap &&
           static_cast<double>(width + 1 + widthOf(next.substr(0, word))) >
               minFill * static_cast<double>(widest);
}

/// Whether a sentence plainly runs over the break.
bool runsOn(const Line& line, const Line& next) {
    if (line.endsSentence()) return false;
    const char32_t first = characterAt(next.body, 0);
    if (isLetter(first) && !isUpper(first)) return true;
    // A name under a greeting is short, and has no stop.
    const bool isSignature = next.width < narrowestWrap && !next.endsSentence();
    return !isSignature && (line.endsOpen() || (line.width > maxHeading && line.width + 8 >= next.width));
}

/// A line with no stop, before a word that only starts sentences, is a heading or a message of its own.
bool standsAlone(const Line& line, const Line& next, const LanguageRules& rules) {
    const std::string_view word = next.body.substr(0, skipForward(next.body, 0, isWordPart));
    return !line.endsSentence() && word.size() > 1 && rules.starters.contains(word);
}

/// A block for each cell: tabs, bars and wide gaps part them.
void addCells(std::string_view text, std::string_view body, std::vector<TextSpan>& blocks) {
    if (const TextSpan leader = leaderIn(body); !leader.empty()) {
        addCells(text, body.substr(0, leader.begin), blocks);
        // A page stays as it is, and a price does not.
        const std::string_view last = body.substr(leader.end);
        const auto isPrice = [](const Amount& each) {
            return each.isMeasure() || (each.groups.size() > 1 && each.groups.back().size() > 1);
        };
        if (std::ranges::any_of(readAmounts(last, {}), isPrice)) blocks.push_back(TextSpan::of(last, text));
        return;
    }
    const std::vector<TextSpan> spans = spansNearBars(body);
    std::size_t begin = 0;
    for (std::size_t at = 0; at < body.size();) {
        const std::size_t end =
            skipForward(body, at, [](char32_t each) { return isSpace(each) || each == '|'; });
        const std::string_view gap = TextSpan{at, end}.in(body);
        if (gap.empty()) {
            nextCharacter(body, at);
            continue;
        }
        const bool isBar =
            gap.find('|') != std::string_view::npos && !spanAround(spans, at + gap.find('|')) &&
            (gap.find(' ') != std::string_view::npos ||
             (gap == "|" && isWordPart(characterBefore(body, at)) && isWordPart(characterAt(body, end))));
        if (isBar || hasAny(gap, isCellBreak) || gap.find("   ") != std::string_view::npos)
            blocks.push_back(TextSpan::of(TextSpan{std::exchange(begin, end), at}.in(body), text));
        at = end;
    }
    blocks.push_back(TextSpan::of(body.substr(begin), text));
}

/// A number that starts its line and stands before a heading is that of a section.
bool isNumberToRewrite(std::string_view text, TextSpan block, bool takesBareNumbers) {
    if (!hasLocalNotation(block.in(text))) return false;
    const auto isInLine = [](char32_t each) { return each != '\n' && !isWordPart(each); };
    const char32_t before = characterBefore(text, skipBack(text, block.begin, isInLine));
    const char32_t after = characterAt(text, skipForward(text, block.end, isInLine));
    if (isWordPart(before)) return true;
    static const RE2 section(R"([1-9]\d?\.[1-9]\d?\.?)");
    return isWordPart(after) ? !isUpper(after) || !RE2::FullMatch(block.in(text), section) : takesBareNumbers;
}

/// With a time or a sender, as in a log of a chat.
bool isMessage(const Line& line) {
    static const RE2 start(R"re(\[?\d{1,2}:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?\]? |<\w+> |@\w+)re");
    return start.Match(line.body, 0, line.body.size(), RE2::ANCHOR_START, nullptr, 0);
}

/// With a word that no message ends in.
bool breaksOff(const Line& line, const LanguageRules& rules) {
    const std::string_view word = line.lastWord();
    return rules.determiners.contains(word) || rules.conjunctions.contains(word) ||
           rules.linkers.contains(word);
}

/// The last of the lines that one sentence fills from the first on, however narrow or uneven they are. It
/// starts with a capital, most of its breaks are before a small letter, and it ends with a stop. Lists have
/// no stop, and verse and addresses have a mark at most breaks.
std::size_t endOfSentence(std::span<const Line> lines, const LanguageRules& rules) {
    constexpr std::size_t maxLines = 80;
    if (lines.front().startsSmall()) return 0;
    std::size_t runs = 0;
    std::size_t marks = 0;
    std::size_t last = 0;
    for (; !lines[last].endsSentence(); ++last) {
        if (last + 1 == std::min(lines.size(), maxLines)) return 0;
        const Line& next = lines[last + 1];
        const bool isOpen = lines[last].endsOpen() && isLetter(lines[last].lastMark());
        // A heading is followed by a capital.
        if (standsAlone(lines[last], next, rules) || isMessage(next) ||
            (last == 0 && !next.startsSmall() && !isOpen))
            return 0;
        runs += next.startsSmall() || isOpen ? 1 : 0;
        marks += isWordPart(lines[last].lastMark()) ? 0 : 1;
    }
    // Two lines may be two messages, unless the first cannot stand alone.
    const bool isPlain = last > 1 || breaksOff(lines.front(), rules) ||
                         (lines[last].lastMark() == '.' && lines.front().width >= narrowestWrap);
    return isPlain && 3 * runs >= 2 * last && 2 * marks <= last && lines[last].lastMark() != ':' ? last : 0;
}

/// The last of the full lines from `first` on, and whether they were wrapped. One sentence that plainly runs
/// on shows that the full lines near it were too. Lines with no punctuation at all are more likely a list,
/// and two that lack a capital or a stop are more likely two messages.
std::pair<std::size_t, bool> endOfFullLines(std::span<const Line> lines, std::size_t first,
                                            const LanguageRules& rules) {
    const auto isPunctuated = [&](const Line& line) {
        return line.endsSentence() || line.body.find(". ") != std::string_view::npos ||
               (line.endsOpen() && &line != &lines.back());
    };
    const auto goesOn = [&](std::size_t i) {
        return (isFull(lines, i) && !standsAlone(lines[i], lines[i + 1], rules) &&
                !isMessage(lines[i + 1])) ||
               (lines[i].endsInHyphen() && lines[i + 1].startsSmall());
    };
    int runs = 0;
    bool hyphenated = false;
    std::size_t last = first;
    for (; last + 1 < lines.size() && goesOn(last); ++last) {
        runs += runsOn(lines[last], lines[last + 1]) ? 1 : 0;
        hyphenated = hyphenated || lines[last].endsInHyphen();
    }
    const auto run = lines.subspan(first, last + 1 - first);
    const bool isChat =
        lines.size() == 2 && !breaksOff(run.front(), rules) &&
        (run.back().lastMark() == '.' ? run.front().startsSmall() && run.front().width <= maxHeading
                                      : run.front().startsSmall() || !run.back().endsSentence());
    const bool isWrapped = run.front().width < usualWrap
                               ? runs >= 2 && run.back().endsSentence()
                               : runs >= 1 && std::ranges::any_of(run, isPunctuated);
    return {last, hyphenated || (isWrapped && !isChat)};
}

/// For each of the lines of a paragraph, whether it was wrapped.
std::vector<bool> findWraps(std::span<const Line> lines, const LanguageRules& rules) {
    std::vector<bool> wraps(lines.size());
    for (std::size_t first = 0; first < lines.size();) {
        const auto [last, isWrapped] = endOfFullLines(lines, first, rules);
        for (; first <= last; ++first) wraps[first] = isWrapped && first < last;
    }
    for (std::size_t first = 0; first < lines.size(); ++first)
        for (const std::size_t last = first + endOfSentence(lines.subspan(first), rules); first < last;
             ++first)
            wraps[first] = true;
    // A hanging indent shows that an item goes on.
    for (std::size_t i = 1; i < lines.size() && lines.front().hasMarker; ++i)
        if (lines[i].start == lines.front().start && lines[i].startsSmall() && isFull(lines, i - 1))
            wraps[i - 1] = true;
    return wraps;
}

void addParagraph(std::string_view text, std::span<const Line> lines, LineBreaks lineBreaks,
                  const LanguageRules& rules, std::vector<TextSpan>& blocks) {
    const std::vector<bool> wraps =
        lineBreaks == LineBreaks::JoinAll ? std::vector(lines.size(), true) : findWraps(lines, rules);
    for (std::size_t first = 0, last = 0; first < lines.size(); first = ++last) {
        while (last + 1 < lines.size() && wraps[last]) ++last;
        if (last == first)
            addCells(text, lines[first].body, blocks);
        else
            blocks.push_back(
                TextSpan::of(lines[first].body, text).with(TextSpan::of(lines[last].body, text)));
    }
}

}  // namespace

std::size_t widthOf(std::string_view text) {
    std::size_t width = 0;
    for (std::size_t offset = 0; offset < text.size();)
        width += weightedLength(nextCharacter(text, offset)) > 1 ? 2 : 1;
    return width;
}

std::vector<TextSpan> splitLines(std::string_view text) {
    std::vector<TextSpan> lines;
    for (std::size_t begin = 0; begin < text.size();) {
        const std::size_t end = std::min(text.find('\n', begin), text.size());
        lines.push_back({begin, end > begin && text[end - 1] == '\r' ? end - 1 : end});
        begin = end + 1;
    }
    return lines;
}

std::vector<TextSpan> findBlocks(std::string_view text, LineBreaks lineBreaks, const LanguageRules& rules,
                                 bool takesBareNumbers) {
    std::vector<TextSpan> blocks;
    std::vector<Line> paragraph;
    for (const TextSpan& span : splitLines(text)) {
        // A list starts at 1, so another number after a full, open line ends that line's sentence.
        const std::string_view whole = span.in(text);
        const bool goesOn = lineBreaks != LineBreaks::Keep && !paragraph.empty() &&
                            !paragraph.front().hasMarker && paragraph.back().isProse &&
                            paragraph.back().width > maxHeading && !paragraph.back().endsSentence() &&
                            isDigit(characterAt(whole, 0)) && !whole.starts_with("1.") &&
                            !whole.starts_with("1)");
        const Line line(whole, !goesOn);
        if (!paragraph.empty() &&
            (lineBreaks == LineBreaks::Keep || !line.isProse || line.hasMarker || !paragraph.back().isProse ||
             line.quoteDepth != paragraph.back().quoteDepth)) {
            addParagraph(text, paragraph, lineBreaks, rules, blocks);
            paragraph.clear();
        }
        paragraph.push_back(line);
    }
    addParagraph(text, paragraph, lineBreaks, rules, blocks);
    std::erase_if(blocks, [&](const TextSpan& block) {
        return !hasLetter(block.in(text)) && !isNumberToRewrite(text, block, takesBareNumbers);
    });
    return blocks;
}

std::vector<bool> findRunOns(const std::vector<std::string>& lines) {
    std::vector<Line> parsed;
    parsed.reserve(lines.size());
    for (const std::string& line : lines) parsed.emplace_back(line);
    const auto endsInSmallWord = [](const Line& line) {
        return line.endsOpen() && isLetter(line.lastMark()) &&
               (countCharacters(line.lastWord()) <= 2 ||
                LanguageRules::of("en").smallWords.contains(line.lastWord()));
    };
    // Items are short, and have no stop. Two lines are more likely a heading, if the first has a capital.
    const bool isList = (parsed.size() > 2 || parsed.front().startsSmall()) &&
                        std::ranges::all_of(parsed, [](const Line& line) {
                            return !line.endsSentence() && wordsOf(line.body).size() <= 3;
                        });
    std::vector<bool> runs(lines.size());
    for (std::size_t i = 0; i + 1 < parsed.size() && !isList; ++i) {
        const Line& next = parsed[i + 1];
        const char32_t last = characterBefore(parsed[i].body, parsed[i].body.size());
        runs[i] = !next.hasMarker &&
                  (next.startsSmall() ? isLetter(last) || last == ','
                                      : endsInSmallWord(parsed[i]) && next.endsSentence() &&
                                            !standsAlone(parsed[i], next, LanguageRules::of("")));
    }
    return runs;
}

bool mayBeWrapped(std::string_view line) {
    const Line parsed(line);
    return parsed.isProse && (parsed.endsInHyphen() || (parsed.width >= usualWrap &&
                                                        parsed.width <= maxWrap && !parsed.endsSentence()));
}

std::size_t skipLineBreak(std::string_view block, std::size_t offset) {
    return skipForward(block, offset, [](char32_t each) { return isSpace(each) || each == '>'; });
}

}  // namespace dragoman
