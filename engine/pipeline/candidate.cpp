#include "engine/pipeline/candidate.h"

namespace dragoman {

std::ptrdiff_t Candidate::faults() const {
    std::ptrdiff_t sum = blemishes;
    for (const FlagSpan& each : translation.spansOfFlags({})) {
        if (each.flag == Flag::LowConfidence || std::ranges::count(lasting, each) > 0) continue;
        sum +=
            each.flag == Flag::Untranslated || each.flag == Flag::Empty || each.flag == Flag::CutOff ? 6 : 2;
    }
    return sum;
}

}  // namespace dragoman
