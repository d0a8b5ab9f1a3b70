#include "engine/numbers/times_and_dates.h"

#include "engine/numbers/number_format.h"

namespace dragoman {
namespace {

constexpr long months = 12;

}  // namespace

std::optional<int> timeOfDay(const SourceNumbers& source, const Amount& amount, const Amount& translated) {
    if (const auto minutes = amount.minutesOfDay()) return minutes;
    // On a clock of 24 hours, 8:00 is in the morning unless the sentence says otherwise.
    const auto words = NumberWords::of(source.direction.from).allIn(source.text);
    if (translated.period == DayPeriod::None || amount.groups.size() == 1 ||
        std::ranges::any_of(words, [](const auto& each) { return each.word->period != DayPeriod::None; }) ||
        !NumberFormat::of(source.direction.from).has24Hours())
        return {};
    return amount.minutesOnClock();
}

bool isOtherTime(const SourceNumbers& source, const Amount& own, const Amount& other,
                 std::string_view translation, std::span<const Amount> amounts) {
    const std::optional<int> meant = timeOfDay(source, own, other);
    if (!meant) return false;
    const auto isMeant = [&](int minutes) { return minutes / 60 == *meant / 60; };
    if (const auto written = other.minutesOfDay()) return !isMeant(*written);
    // In "from 5 to 7 pm", two times share a word.
    constexpr std::size_t maxGapBytes = 12;
    return !isMeant(*other.minutesOnClock()) &&
           std::ranges::none_of(
               NumberWords::of(source.direction.to).allIn(translation), [&](const auto& each) {
                   const bool isAnothers = std::ranges::any_of(amounts, [&](const Amount& time) {
                       return time.periodSpan.overlaps(each.span) &&
                              time.digits.begin > other.digits.end + maxGapBytes;
                   });
                   return each.word->period != DayPeriod::None && !isAnothers &&
                          isMeant(inPeriod(*other.minutesOnClock(), each.word->period));
               });
}

bool isAmbiguous(const Amount& date) {
    const long first = valueOf(date.groups[0]);
    const long second = valueOf(date.groups[1]);
    return first != second && first <= months && second <= months;
}

std::size_t monthOf(const SourceNumbers& source, const Amount& date) {
    if (!isAmbiguous(date)) return valueOf(date.groups[0]) <= months ? 0 : 1;
    return source.isDayFirst().value_or(false) ? 1 : 0;
}

bool isOtherDate(const SourceNumbers& source, const Amount& own, const Amount& other) {
    if (!std::ranges::is_permutation(own.groups, other.groups, {}, valueOf, valueOf)) return true;
    if (!isAmbiguous(own)) return false;
    const bool isKept = valueOf(other.groups[0]) == valueOf(own.groups[0]);
    const bool readsDayFirst = NumberFormat::of(source.direction.to).isDayFirst();
    // Where the source's order is not known, a swap is a guess.
    if (!source.isDayFirst()) return !isKept || readsDayFirst;
    return isKept != (*source.isDayFirst() == readsDayFirst);
}

}  // namespace dragoman
