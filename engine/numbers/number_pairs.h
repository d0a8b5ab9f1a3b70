#pragma once

#include "engine/numbers/source_numbers.h"

namespace dragoman {

/// A number of a source, and what a translation has made of it.
struct NumberPair {
    /// A small number that is gone may be a month, or a word that grammar has changed. A scale word that is
    /// new may be the model's reading of one that is misspelt or slang, as in "20 grand".
    enum class Fault { None, SmallOneLost, Lost, Value, NewScale, Sign, Unit, Time, Date };

    const Amount* source = nullptr;
    std::optional<Amount> target;
    Fault fault = Fault::None;
    bool isConverted = false;
};

struct NumberPairs {
    std::vector<NumberPair> pairs;
    std::vector<Amount> added;  // numbers of the translation that the source has in no form
};

/// Whether a part of a translation stands for a part of its source.
using IsAligned = std::function<bool(TextSpan source, TextSpan target)>;

/// Digit scripts, number words, Roman numerals, scale words, true conversions, short years, the 24-hour clock
/// and the Buddhist era do not count as changes. Without an alignment, a changed number is taken as lost.
NumberPairs pairNumbers(const SourceNumbers& source, std::string_view target,
                        const IsAligned& isAligned = {});

/// Whether a sign of a currency or of per cent has been left out, and not only moved or spelled out.
bool dropsSign(const SourceNumbers& source, const Amount& amount, std::string_view target);

}  // namespace dragoman
