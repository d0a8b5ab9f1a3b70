#pragma once

#include "engine/text/languages.h"
#include "engine/text/numbers/amounts.h"

namespace dragoman {

/// The numbers of a source, read once for all its translations.
struct SourceNumbers {
    /// The text must outlive this.
    SourceNumbers(std::string_view source, Direction languages, const NumberStyle& ownStyle = {},
                  std::function<bool(std::string_view)> isName = {});

    std::string_view text;
    Direction direction;
    NumberStyle style;
    std::vector<Amount> amounts;

    /// Whether a date has its day first. Nothing where the text does not show it, and writers differ.
    std::optional<bool> isDayFirst() const;
};

/// A number of a source, and what a translation has made of it.
struct NumberPair {
    /// A small number that is gone may be a month, or a word that grammar has changed.
    enum class Fault { None, SmallOneLost, Lost, Value, Sign, Unit, Time, Date };

    const Amount* source = nullptr;
    std::optional<Amount> target;
    Fault fault = Fault::None;
    bool isConverted = false;
};

struct NumberPairs {
    std::vector<NumberPair> pairs;
    std::vector<TextSpan> added;  // numbers of the translation that the source has in no form
};

/// Whether a part of a translation stands for a part of its source.
using IsAligned = std::function<bool(TextSpan source, TextSpan target)>;

/// Digit scripts, number words, Roman numerals, scale words, true conversions, short years, the 24-hour clock
/// and the Buddhist era do not count as changes. Without an alignment, a changed number is taken as lost.
NumberPairs pairNumbers(const SourceNumbers& source, std::string_view target, const IsAligned& isAligned = {});

/// Whether a sign of a currency or of per cent has been left out, and not only moved or spelled out.
bool dropsSign(const SourceNumbers& source, const Amount& amount, std::string_view target);

/// The minutes of the day that a source means, if it tells.
std::optional<int> timeOfDay(const SourceNumbers& source, const Amount& amount, const Amount& translated);

}  // namespace dragoman
