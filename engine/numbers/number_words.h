#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/text/text_span.h"

namespace dragoman {

enum class DayPeriod { None, Morning, Afternoon, Evening, Night };

/// All that a word or sign beside a number can mean. "pounds" is a weight and some currencies.
struct NumberWord {
    std::vector<std::string> units;  // the names of units and the codes of currencies, in order
    int scale = 0;                   // the power of ten of a word such as "million"
    DayPeriod period = DayPeriod::None;
};

/// A language's words for units, currencies, scales and times of day, from ICU and resources/languages. It
/// also has the signs and English abbreviations that any language may copy. Any thread may use it.
class NumberWords {
public:
    struct Match {
        TextSpan span;
        const NumberWord* word = nullptr;
    };

    static const NumberWords& of(const std::string& language);

    /// The longest that starts at `offset`, in any case and with a short ending.
    std::optional<Match> at(std::string_view text, std::size_t offset) const;
    /// The longest that ends at `offset`.
    std::optional<Match> before(std::string_view text, std::size_t offset) const;
    std::vector<Match> allIn(std::string_view text) const;
    /// Whether a word is, to the letter, the full name of a measure or a currency.
    bool isUnitName(std::string_view word) const;

private:
    explicit NumberWords(const std::string& language);

    NumberWord& entry(std::string_view name);
    void addUnit(std::string_view name, std::string_view unit);
    void addUnits(const std::string& locale, const char* width);
    void addCurrencies(const std::string& locale);
    void addCurrencySigns();
    void addScales(const std::string& locale);
    void addPeriods(const std::string& locale);
    const NumberWord* find(std::u32string key, std::size_t lettersOfLastWord) const;

    std::string language_;
    std::unordered_map<std::u32string, NumberWord> words_;
};

}  // namespace dragoman
