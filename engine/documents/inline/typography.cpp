#include "engine/documents/inline/typography.h"

#include <utility>

#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

constexpr char32_t nonBreakingHyphen = 0x2011;
constexpr std::size_t minSpacedLetters = 4;

bool isGap(const TextCell& cell) {
    return !cell.isInlineObject() && isSpace(cell.character) && cell.character != '\n';
}

std::size_t endOfGap(const TextCells& cells, std::size_t at) {
    while (at < cells.size() && isGap(cells[at])) ++at;
    return at;
}

std::u32string neighboursOf(const TextCells& cells, std::size_t at) {
    const auto letterAt = [&](std::size_t i) { return i < cells.size() ? utf8Of(cells[i].character) : " "; };
    return charactersOf(lowerCase(letterAt(at - 1) + letterAt(at + 1)));
}

}  // namespace

bool isLetterSpaced(std::string_view text) {
    std::u32string letters;
    char32_t last = ' ';
    for (std::size_t at = 0; at < text.size();) {
        const char32_t each = nextCharacter(text, at);
        if (each == '\t' || (isLetter(each) && (isWordPart(last) || !(isUpper(each) || isLower(each)))))
            return false;
        if (isLetter(each)) letters += each;
        last = each;
    }
    // Not "A B C D", and not "x + y = a - b".
    return letters.size() >= minSpacedLetters && !std::ranges::is_sorted(letters) &&
           text.find_first_of("=+<>|,") == std::string_view::npos;
}

Typography::Typography(const Passage& passage) : isSpaced_(isLetterSpaced(passage.text)) {
    if (!isSpaced_ && !contains(passage.text, "\u2011")) return;
    const TextCells& cells = passage.cells;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (cells[i].character == nonBreakingHyphen) hyphenated_.push_back(neighboursOf(cells, i));
        if (cells[i].character == '-' || cells[i].character == nonBreakingHyphen)
            hyphens_ += cells[i].character;
        if (i == 0 || isGap(cells[i - 1]) || endOfGap(cells, i) == cells.size()) continue;
        std::u32string gap;
        for (std::size_t k = i; isGap(cells[k]); ++k) gap += cells[k].character;
        if (!gap.empty()) (gap.size() == 1 ? letterGap_ : wordGap_) = gap;
    }
    if (wordGap_.empty()) wordGap_ = U" \u00A0 ";
}

Passage Typography::removedFrom(const Passage& passage) const {
    Passage plain = passage;
    plain.cells.clear();
    plain.text.clear();
    for (std::size_t i = 0; i < passage.cells.size(); ++i) {
        TextCell cell = passage.cells[i];
        if (cell.character == nonBreakingHyphen) cell.character = '-';
        if (isSpaced_ && isGap(cell)) {
            const std::size_t end = endOfGap(passage.cells, i);
            if (end - std::exchange(i, end - 1) == 1) continue;
            cell.character = ' ';
        }
        plain.cells.push_back(cell);
        if (cell.character != 0) plain.text += utf8Of(cell.character);
    }
    return plain;
}

TextCells Typography::appliedTo(const TextCells& translation) const {
    TextCells cells;
    const auto add = [&](const std::u32string& gap, int style) {
        for (const char32_t each : gap) cells.push_back({each, style});
    };
    const bool hasAsMany =
        std::ranges::count(translation, U'-', &TextCell::character) == std::ssize(hyphens_);
    for (std::size_t i = 0, rank = 0; i < translation.size(); ++i) {
        TextCell cell = translation[i];
        if (cell.character == '-' && !hyphenated_.empty()) {
            const std::u32string around = neighboursOf(translation, i);
            const bool wasOne =
                hasAsMany ? hyphens_[rank++] == nonBreakingHyphen : hyphens_.size() == hyphenated_.size();
            if (std::ranges::count(hyphenated_, around) > 0 ||
                (wasOne && std::ranges::all_of(around, isWordPart)))
                cell.character = nonBreakingHyphen;
        }
        if (isSpaced_ && isGap(cell)) {
            add(wordGap_, cell.style);
            continue;
        }
        // Letters that join, as Arabic ones do, cannot be spaced.
        const bool isCased = isUpper(cell.character) || isLower(cell.character) || isDigit(cell.character);
        if (isSpaced_ && isCased && i > 0 && isWordPart(translation[i - 1].character))
            add(letterGap_, translation[i - 1].style);
        cells.push_back(cell);
    }
    return cells;
}

}  // namespace dragoman
