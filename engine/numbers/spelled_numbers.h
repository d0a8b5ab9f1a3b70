#pragma once

#include <optional>
#include <string>

namespace dragoman {

/// Whether a text has the value in words of the language, in any gender or case, or as a Roman numeral.
bool spellsOut(std::string_view text, long value, const std::string& language);

/// The value of one word for a number up to a hundred.
std::optional<long> valueOfWord(std::string_view word, const std::string& language);

/// Such as "minus". Blank if ICU has none before the number.
std::string wordForMinus(const std::string& language);

}  // namespace dragoman
