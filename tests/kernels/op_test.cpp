#include <gtest/gtest.h>

#include <algorithm>

#include "kernels/cpu/cpu_backend.h"
#include "kernels/cpu/kernel_table.h"
#include "kernels/op_table/op_cases.h"
#include "kernels/reference/reference_backend.h"
#include "tests/kernels/emulated/vnni_kernels.h"

namespace dragoman::testing {
namespace {

void expectLikeReference(CpuOptions options) {
    const auto reference = makeReferenceBackend();
    options.threads = 1;
    const auto alone = makeCpuBackend(options);
    options.threads = 3;
    const auto shared = makeCpuBackend(options);
    for (const OpCase& each : opCases(Format::Int8Panels)) {
        const std::vector<float> expected = each.run(*reference);
        for (Backend* backend : {alone.get(), shared.get()})
            EXPECT_EQ(each.faultOn(*backend, expected), "") << backend->description();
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

TEST(EmulatedOps, AmxMatchesTheReference) {
    expectLikeReference({.kernels = &emulated16::matrixUnitKernels()});
}

}  // namespace
}  // namespace dragoman::testing
