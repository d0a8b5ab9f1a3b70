#include "engine/numbers/source_numbers.h"

#include "engine/numbers/number_format.h"

namespace dragoman {

SourceNumbers::SourceNumbers(std::string_view source, Direction languages, const NumberStyle& ownStyle,
                             std::function<bool(std::string_view)> isName)
    : text(source), direction(std::move(languages)), style(ownStyle) {
    // One sentence may be quoted from a text of the other convention.
    style.swapsMarks |= NumberStyle::of({&source, 1}, direction.from).swapsMarks;
    amounts = readAmounts(source, {direction.from, style, std::move(isName)});
}

/// The few languages that put the month first are also written where the day comes first, as English is.
std::optional<bool> SourceNumbers::isDayFirst() const {
    if (style.isDayFirst || !NumberFormat::of(direction.from).isDayFirst()) return style.isDayFirst;
    return true;
}

}  // namespace dragoman
