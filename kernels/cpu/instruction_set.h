#pragma once

#include <string_view>
#include <vector>

namespace dragoman {

enum class InstructionSet { Scalar, Avx2, AvxVnni, Avx512Vnni, Amx, Neon, Dotprod, I8mm };

std::string_view nameOf(InstructionSet set);

/// What this processor and operating system can run, slowest first.
std::vector<InstructionSet> supportedInstructionSets();

/// How many vector multiplications of integers a core can start at once.
enum class Multipliers { One, Several };
Multipliers integerMultipliers();

/// The one named by DRAGOMAN_ISA, or else the fastest. Throws if the named one is unknown or cannot run here.
InstructionSet defaultInstructionSet();

}  // namespace dragoman
