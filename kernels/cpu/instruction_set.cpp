#include "kernels/cpu/instruction_set.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include <array>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "platform/system.h"

namespace dragoman {
namespace {

#ifdef __x86_64__
bool mayUseAmx() {
    constexpr unsigned tilesAndInt8 = 3U << 24U;
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) != 0 && (edx & tilesAndInt8) == tilesAndInt8 &&
           requestMatrixRegisters();
}
#endif

}  // namespace

std::string_view nameOf(InstructionSet set) {
    constexpr std::array names{"scalar", "avx2", "avxvnni", "avx512vnni", "amx", "neon", "dotprod", "i8mm"};
    return names.at(static_cast<std::size_t>(set));
}

std::vector<InstructionSet> supportedInstructionSets() {
    std::vector sets{InstructionSet::Scalar};
#ifdef __x86_64__
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    const bool halfFloats = __get_cpuid(1, &eax, &ebx, &ecx, &edx) != 0 && (ecx & bit_F16C) != 0;
    if (!halfFloats || !__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2"))
        return sets;
    sets.push_back(InstructionSet::Avx2);
    constexpr unsigned avxVnniBit = 1U << 4U;
    if (__get_cpuid_count(7, 1, &eax, &ebx, &ecx, &edx) != 0 && (eax & avxVnniBit) != 0)
        sets.push_back(InstructionSet::AvxVnni);
    if (__builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        sets.push_back(InstructionSet::Avx512Vnni);
    if (sets.back() == InstructionSet::Avx512Vnni && mayUseAmx()) sets.push_back(InstructionSet::Amx);
#elif defined(__aarch64__)
    const ArmExtensions extensions = armExtensions();
    sets.push_back(InstructionSet::Neon);
    if (extensions.dotprod) sets.push_back(InstructionSet::Dotprod);
    if (extensions.i8mm) sets.push_back(InstructionSet::I8mm);
#endif
    return sets;
}

Multipliers integerMultipliers() {
#ifdef __x86_64__
    if (__builtin_cpu_is("amdfam17h")) return Multipliers::One;  // Zen to Zen 2
#endif
    return Multipliers::Several;
}

InstructionSet defaultInstructionSet() {
    const auto supported = supportedInstructionSets();
    const char* wanted = std::getenv("DRAGOMAN_ISA");
    if (wanted == nullptr || *wanted == '\0') return supported.back();
    std::string names;
    for (const InstructionSet set : supported) {
        if (nameOf(set) == wanted) return set;
        names.append(names.empty() ? "" : ", ").append(nameOf(set));
    }
    throw std::runtime_error(std::string("DRAGOMAN_ISA is '") + wanted +
                             "', but this processor runs only: " + names);
}

}  // namespace dragoman
