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

#if EMULATED_LANES == 16
/// AMX's registers and instructions, from their definitions.
class PlainMatrixUnit {
public:
    template <int Register>
    void clear() {
        registers_[Register] = {};
    }
    template <int Register>
    void read(const void* bytes, Index stride) {
        for (Index row = 0; row < panelRows; ++row)
            std::memcpy(&registers_[Register][row], static_cast<const char*>(bytes) + row * stride,
                        cacheLine);
    }
    template <int Register>
    void write(void* bytes, Index stride) {
        for (Index row = 0; row < panelRows; ++row)
            std::memcpy(static_cast<char*>(bytes) + row * stride, &registers_[Register][row], cacheLine);
    }
    template <int Sums, int Bytes, int Weights>
    void add() {
        for (Index row = 0; row < panelRows; ++row) {
            const auto* bytes = reinterpret_cast<const std::uint8_t*>(&registers_[Bytes][row]);
            for (Index quad = 0; quad < panelRows; ++quad)
                registers_[Sums][row] =
                    SimdeDot::add(registers_[Sums][row], broadcastQuad(bytes + quad * quadColumns),
                                  registers_[Weights][quad]);
        }
    }

private:
    std::array<std::array<Ints, panelRows>, 8> registers_{};
};

const KernelTable& matrixUnitKernels() {
    return tableWithMatrixUnit<SimdeDot, PlainMatrixUnit>;
}
#endif

}  // namespace dragoman::HWY_NAMESPACE
