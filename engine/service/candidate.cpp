#include "engine/service/candidate.h"

namespace dragoman {
namespace {

// docs/quality.md says how these were chosen.
constexpr double retriedDoubt = 1.6;
constexpr double flaggedDoubt = 1.7;
constexpr double retriedOmission = 12;
constexpr double flaggedOmission = 20;

}  // namespace

void Candidate::judge() {
    translation.flags.erase(Flag::LowConfidence);
    if (doubt > flaggedDoubt) translation.flags.insert(Flag::LowConfidence);
    if (omissions.longest >= flaggedOmission) translation.flags.insert(Flag::Omission);
}

bool Candidate::isSuspect() const {
    return !translation.flags.empty() || doubt > retriedDoubt || omissions.longest >= retriedOmission ||
           omissions.hasName;
}

std::ptrdiff_t Candidate::faults() const {
    const auto flags =
        std::ssize(translation.flags) - (translation.flags.contains(Flag::LowConfidence) ? 1 : 0);
    return 2 * flags + (lacksNumber ? 1 : 0);
}

}  // namespace dragoman
