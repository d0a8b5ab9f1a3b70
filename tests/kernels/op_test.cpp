#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "kernels/cpu/cpu_backend.h"
#include "kernels/cpu/kernel_table.h"
#include "kernels/reference/reference_backend.h"
#include "tests/kernels/emulated/vnni_kernels.h"
#include "tests/kernels/op_cases.h"

namespace dragoman::testing {
namespace {

void expectLikeReference(CpuOptions options) {
    const auto reference = makeReferenceBackend();
    options.threads = 1;
    const auto alone = makeCpuBackend(options);
    options.threads = 3;
    const auto shared = makeCpuBackend(options);
    for (const OpCase& each : opCases()) {
        const std::vector<float> expected = each.run(*reference);
        for (Backend* backend : {alone.get(), shared.get()}) {
            const std::vector<float> actual = each.run(*backend);
            const auto [got, wanted] = std::ranges::mismatch(
                actual, expected, [&](float a, float b) { return std::abs(a - b) <= each.tolerance; });
            EXPECT_TRUE(got == actual.end()) << each.name << " on " << backend->description() << ": value "
                                             << got - actual.begin() << " is " << *got << ", not " << *wanted;
        }
    }
}

class NativeOps : public ::testing::TestWithParam<InstructionSet> {};

TEST_P(NativeOps, MatchTheReference) {
    expectLikeReference({.instructionSet = GetParam()});
}

INSTANTIATE_TEST_SUITE_P(ThisProcessor, NativeOps, ::testing::ValuesIn(supportedInstructionSets()),
                         [](const auto& each) { return std::string(nameOf(each.param)); });

TEST(Avx2Ops, MatchTheReferenceForEitherKindOfCore) {
    if (std::ranges::count(supportedInstructionSets(), InstructionSet::Avx2) == 0) GTEST_SKIP() << "no AVX2";
    for (const Multipliers multipliers : {Multipliers::One, Multipliers::Several})
        expectLikeReference({.kernels = &kernelsFor(InstructionSet::Avx2, multipliers)});
}

TEST(EmulatedOps, AvxVnniMatchesTheReference) {
    expectLikeReference({.kernels = &emulated8::vnniKernels()});
}

TEST(EmulatedOps, Avx512VnniMatchesTheReference) {
    expectLikeReference({.kernels = &emulated16::vnniKernels()});
}

TEST(OneDnnOps, LargeInt8ProductsMatchTheReference) {
    expectLikeReference({.largeProducts = LargeProducts::OneDnn});
}

}  // namespace
}  // namespace dragoman::testing
