#include "engine/documents/pdf/page.h"

namespace dragoman::pdf {

namespace {

constexpr std::size_t maxNumberLength = 12;

}  // namespace

bool Line::isBold() const {
    const auto hasWords = [&](bool inBold) {
        return std::ranges::any_of(runs, [&](const PdfRun& run) {
            return run.isBold == inBold && !run.isRaised && hasLetter(run.text);
        });
    };
    return hasWords(true) && !hasWords(false);
}

bool Line::endsSentence() const {
    std::string_view body = text;
    if (runs.size() > 1 && runs.back().isRaised) body.remove_suffix(runs.back().text.size());
    const std::size_t end =
        skipBack(body, body.size(), [](char32_t each) { return isQuote(each) || isOneOf(each, U")]） "); });
    return isOneOf(characterBefore(body, end), U".!?:…。！？：؟।");
}

void Line::append(const Line& other, std::string_view space) {
    appendText(runs, space, {});
    for (const PdfRun& run : other.runs) appendText(runs, run.text, run);
    if (other.text.size() > text.size()) size = other.size;
    text.append(space).append(other.text);
    box.add(other.box);
    ink.add(other.ink);
}

void Ink::add(const Ink& other) {
    if (other.glyphs.size() > glyphs.size()) {
        sheet = other.sheet;
        baseline = other.baseline;
        size = other.size;
    }
    const auto extend = [](auto& own, const auto& more) {
        return own.insert(own.end(), more.begin(), more.end());
    };
    const auto first = extend(glyphs, other.glyphs);
    std::ranges::inplace_merge(glyphs, first, {}, &Glyph::x);
    extend(rules, other.rules);
    extend(patches, other.patches);
    extend(unsureWords, other.unsureWords);
}

bool Ink::isTabbedFrom(const Ink& next, char32_t firstOfNext) const {
    // In units of the font's size. The numbers of a table may be very close. Some programs leave out a space
    // in prose, and Chinese has a gap around Latin letters.
    constexpr double maxLetterGap = 0.08;
    const bool isAfterIdeograph = !glyphs.empty() && glyphs.back().advance > 0.99 * glyphs.back().size;
    const double minGap = isDigit(firstOfNext) && !isAfterIdeograph ? 0.16 : 0.7;
    if (glyphs.empty() || next.glyphs.empty() || !sheet->drawsSpaces) return false;
    const Glyph& first = next.glyphs.front();
    // Letters may be spaced out.
    const bool isTight =
        (glyphs.size() > 1 && glyphs.back().x - glyphs.end()[-2].right() < maxLetterGap * size) ||
        (next.glyphs.size() > 1 && next.glyphs[1].x - first.right() < maxLetterGap * size);
    return isTight && first.followsSpace == 0 &&
           first.x - glyphs.back().right() > minGap * std::max(size, next.size);
}

Box Ink::box() const {
    return {glyphs.front().x, baseline - usualAscent * size,
            std::ranges::max(glyphs, {}, &Glyph::right).right(), baseline + usualDescent * size};
}

std::string textOf(const std::vector<PdfRun>& runs) {
    std::string text;
    for (const PdfRun& run : runs) text += run.text;
    return text;
}

void appendText(std::vector<PdfRun>& runs, std::string_view text, const PdfRun& look) {
    if (text.empty()) return;
    // A space shows no weight or slant, and should not part a run.
    if (runs.empty() || (text == " " ? runs.back().isRaised != look.isRaised : !runs.back().looksLike(look)))
        runs.push_back({"", look.isBold, look.isItalic, look.isRaised, look.look, look.cutout});
    runs.back().text += text;
}

bool isSectionNumber(std::string_view word) {
    return word.size() <= maxNumberLength && isDigit(characterAt(word, 0)) &&
           word.find_first_not_of("0123456789.") == std::string_view::npos &&
           word.substr(0, word.find('.')).size() <= 2;
}

Marker markerOf(std::string_view text) {
    if (isOneOf(characterAt(text, 0), U"•◦▪▫‣⁃●○■□◆◇❖➢➤►▶✓✔☐☒∙・")) return Marker::Bullet;
    std::string_view word = firstWordOf(text.substr(0, 2 * maxNumberLength));
    if (countCharacters(word) == 1 && isOneOf(characterAt(word, 0), U"-–—−*·")) return Marker::Dash;
    if (word.size() < 2 || !isOneOf(word.back(), U".)]")) return Marker::None;
    const bool hasStop = word.back() == '.';
    if (word.back() == ']' && word.front() != '[') return Marker::None;
    word.remove_suffix(1);
    if (!hasStop && isOneOf(word.front(), U"([")) word.remove_prefix(1);
    const auto isMadeOf = [&](std::string_view set, std::size_t maximum) {
        return !word.empty() && word.size() <= maximum &&
               word.find_first_not_of(set) == std::string_view::npos;
    };
    const bool counts = isSectionNumber(word) || isMadeOf("0123456789", 3) || isMadeOf("ivx", 4) ||
                        isMadeOf("IVX", 4) ||
                        (word.size() == 1 && (hasStop ? isLower : isLetter)(characterAt(word, 0)));
    return counts ? Marker::Number : Marker::None;
}

}  // namespace dragoman::pdf
