#pragma once

#include "engine/numbers/source_numbers.h"

namespace dragoman {

/// The minutes of the day that a source means, if it tells.
std::optional<int> timeOfDay(const SourceNumbers& source, const Amount& amount, const Amount& translated);

/// Whether `other`, one of the `amounts` of a translation, would be taken for the other half of the day.
bool isOtherTime(const SourceNumbers& source, const Amount& own, const Amount& other,
                 std::string_view translation, std::span<const Amount> amounts);

/// Whether day and month could change places.
bool isAmbiguous(const Amount& date);
/// Which of a date's groups is the month.
std::size_t monthOf(const SourceNumbers& source, const Amount& date);
/// Whether a reader of the translation would, or might, take `other` for another day.
bool isOtherDate(const SourceNumbers& source, const Amount& own, const Amount& other);

}  // namespace dragoman
