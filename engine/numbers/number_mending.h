#pragma once

#include "engine/numbers/number_pairs.h"
#include "engine/text/mapped_text.h"

namespace dragoman {

struct MendedNumbers {
    NumberPairs pairs;  // of the text as it is now
    /// Values, units and times that the model had changed. Notation does not count.
    int changes = 0;
};

/// Writes each number of a translation by the target's rules, and puts right what the model has changed where
/// it is clear which number that is. `aligns` says whether the origins can be trusted.
MendedNumbers mendNumbers(const SourceNumbers& source, MappedText& target, bool aligns);

}  // namespace dragoman
