#include "engine/documents/pdf/text_direction.h"

#include <unicode/ubidi.h>
#include <unicode/uchar.h>

#include "engine/documents/pdf/page.h"

namespace dragoman::pdf {
namespace {

// No real line is longer, and reordering is not linear.
constexpr std::size_t maxReorderedLength = 2000;

bool isRightToLeft(char32_t character) {
    if (character < 0x590) return false;
    const UCharDirection direction = u_charDirection(static_cast<UChar32>(character));
    return direction == U_RIGHT_TO_LEFT || direction == U_RIGHT_TO_LEFT_ARABIC;
}

/// The shapes that a letter takes in a word have codes of their own, which no translator knows.
std::string withoutShape(char32_t character) {
    const bool isShape =
        (character >= 0xFB1D && character <= 0xFDFF) || (character >= 0xFE70 && character <= 0xFEFC);
    return isShape ? std::string(trimmed(compatible(utf8Of(character)))) : utf8Of(character);
}

}  // namespace

std::ptrdiff_t rightToLeftLead(std::string_view text) {
    std::ptrdiff_t lead = 0;
    for (const char32_t each : charactersOf(text))
        if (isLetter(each)) lead += isRightToLeft(each) ? 1 : -1;
    return lead;
}

std::vector<PdfRun> inLogicalOrder(std::vector<PdfRun> runs, Direction direction) {
    if (std::ranges::none_of(runs, [](const PdfRun& run) { return hasAny(run.text, isRightToLeft); }))
        return runs;
    std::vector<std::pair<char32_t, const PdfRun*>> characters;
    std::u16string units;  // one for each character, with a placeholder where it would need two
    for (const PdfRun& run : runs)
        for (const char32_t each : charactersOf(run.text)) {
            characters.emplace_back(each, &run);
            units += each <= 0xFFFF ? static_cast<char16_t>(each) : isRightToLeft(each) ? u'א' : u'a';
        }
    if (units.size() > maxReorderedLength) return runs;

    const icu::LocalUBiDiPointer order(ubidi_open());
    if (order.isNull() != 0) return runs;
    UErrorCode status = U_ZERO_ERROR;
    ubidi_setReorderingMode(order.getAlias(), UBIDI_REORDER_INVERSE_LIKE_DIRECT);
    ubidi_setPara(order.getAlias(), units.data(), static_cast<std::int32_t>(units.size()),
                  direction == Direction::RightToLeft ? 1 : 0, nullptr, &status);
    std::vector<std::int32_t> places(units.size());
    ubidi_getVisualMap(order.getAlias(), places.data(), &status);
    if (U_FAILURE(status)) return runs;
    std::vector<PdfRun> logical;
    for (const std::int32_t place : places)
        appendText(logical, withoutShape(characters[place].first), *characters[place].second);
    return logical;
}

}  // namespace dragoman::pdf
