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

void Line::append(const Line& other) {
    appendText(runs, " ", {});
    for (const PdfRun& run : other.runs) appendText(runs, run.text, run);
    if (other.text.size() > text.size()) size = other.size;
    text.append(" ").append(other.text);
    box.add(other.box);
}

std::string textOf(const std::vector<PdfRun>& runs) {
    std::string text;
    for (const PdfRun& run : runs) text += run.text;
    return text;
}

void appendText(std::vector<PdfRun>& runs, std::string_view text, const PdfRun& look) {
    if (text.empty()) return;
    // A space shows no weight or slant, and should not part a run.
    const bool fits =
        !runs.empty() && runs.back().isRaised == look.isRaised &&
        (text == " " || (runs.back().isBold == look.isBold && runs.back().isItalic == look.isItalic));
    if (!fits) runs.push_back({"", look.isBold, look.isItalic, look.isRaised});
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
