#include "tests/kernels/emulated/vnni_kernels.h"

#define SIMDE_NO_NATIVE
#include <simde/x86/avx512/dpbusd.h>

#include "kernels/cpu/simd/targets.h"
// After the headers above, as in the product.
#include "kernels/cpu/simd/table-inl.h"

namespace dragoman::HWY_NAMESPACE {

struct SimdeDot : VnniTiles {
#if EMULATED_LANES == 16
    using Register = simde__m512i;
    static constexpr auto instruction = simde_mm512_dpbusd_epi32;
#else
    using Register = simde__m256i;
    static constexpr auto instruction = simde_mm256_dpbusd_epi32;
#endif

    [[gnu::noinline]] static Ints add(const Ints& sum, const Ints& bytes, const Ints& weights) {
        return std::bit_cast<Ints>(instruction(std::bit_cast<Register>(sum), std::bit_cast<Register>(bytes),
                                               std::bit_cast<Register>(weights)));
    }
};

const KernelTable& vnniKernels() {
    return table<SimdeDot>;
}

}  // namespace dragoman::HWY_NAMESPACE
