#include "kernels/cpu/kernel_table.h"

// Highway compiles this file once for each target, in a namespace of that target's own.
#include "kernels/cpu/simd/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/kernel_table.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/simd/table-inl.h"

#if HWY_ONCE
namespace dragoman {

const KernelTable& kernelsFor([[maybe_unused]] InstructionSet set, [[maybe_unused]] Multipliers multipliers) {
#if HWY_ARCH_X86_64
    if (set == InstructionSet::Amx) return N_AVX3::tableWithMatrixUnit<N_AVX3::VnniDot, N_AVX3::Amx>;
    if (set == InstructionSet::Avx512Vnni) return N_AVX3::table<N_AVX3::VnniDot>;
    if (set == InstructionSet::AvxVnni) return N_AVX2::table<N_AVX2::VnniDot>;
    if (set == InstructionSet::Avx2)
        return multipliers == Multipliers::One ? N_AVX2::table<N_AVX2::ShiftDot>
                                               : N_AVX2::table<N_AVX2::PairDot>;
#elif HWY_ARCH_ARM_A64
    if (set == InstructionSet::I8mm) return N_NEON::table<N_NEON::I8mmDot>;
    if (set == InstructionSet::Dotprod) return N_NEON::table<N_NEON::DotprodDot>;
    if (set == InstructionSet::Neon) return N_NEON::table<N_NEON::NeonDot>;
#endif
    return HWY_NAMESPACE::table<HWY_NAMESPACE::PortableDot>;
}

}  // namespace dragoman
#endif
