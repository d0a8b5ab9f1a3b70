#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "kernels/cpu/cpu_backend.h"
#include "kernels/cpu/kernel_table.h"
#include "kernels/op_table/op_cases.h"
#include "kernels/op_table/operands.h"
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
    for (const OpCase& each : opCases(OpTable::Cpu)) {
        const std::vector<float> expected = each.run(*reference);
        for (Backend* backend : {alone.get(), shared.get()})
            EXPECT_EQ(each.faultOn(*backend, expected), "") << backend->description();
    }
}

class NativeOps : public ::testing::TestWithParam<InstructionSet> {};

TEST_P(NativeOps, MatchTheReference) {
    expectLikeReference({.instructionSet = GetParam()});
}

TEST_P(NativeOps, GiveNoTokenForAStateThatIsNotANumber) {
    const auto backend = makeCpuBackend({.instructionSet = GetParam()});
    Operands make(*backend);
    const Projection output = make.projection({Format::Int8Panels, 300, 64});
    const Tensor rows = make.tensor({Format::Int8Rows, 300, 64});
    const LowRankShortlist lowRank{make.projection({Format::Int8Panels, 32, 64}),
                                   make.projection({Format::Int8Panels, 300, 32}),
                                   rows,
                                   64,
                                   12,
                                   40,
                                   5};
    const Tensor state = make.packed({Format::Float32, 1, 64}, std::vector(64, std::nanf("")));
    const std::vector<TokenId> shortlist{3, 70, 200};
    for (const auto& [estimator, listed] : {std::pair<const LowRankShortlist*, std::span<const TokenId>>{},
                                            {&lowRank, {}},
                                            {nullptr, shortlist}}) {
        const TokenConstraint constraint{.shortlist = listed};
        ScoredToken result{.token = 1};
        backend->predict({state, output, estimator, {&constraint, 1}, 1, {&result, 1}, &rows});
        EXPECT_EQ(result.token, noToken);
    }
}

/// Drafts and beams make rows share their keys, which must not change a bit of any row's result.
TEST_P(NativeOps, AttendAlikeAloneAndAmongRowsWithTheSameKeys) {
    const auto backend = makeCpuBackend({.instructionSet = GetParam()});
    constexpr Index width = 192;
    std::vector<KvSlot> slots(37);
    std::iota(slots.begin(), slots.end(), 0);
    Operands make(*backend);
    const Tensor queries = make.tensor({Format::Float32, 7, width});
    const Tensor cache = backend->allocate({Format::Int8, 37, 2 * width});
    for (const int heads : {3, 6, 8}) {
        const Tensor scales = backend->allocate({Format::Float32, 37, 2 * Index{heads}});
        backend->writeKvCache({make.tensor({Format::Float32, 37, 2 * width}), 0, slots, cache, &scales});
        const auto firstRowAmong = [&](std::size_t rows) {
            const Tensor output = backend->allocate(queries);
            backend->attend({queries,
                             std::vector(rows, KeyRange{0, 37}),
                             slots,
                             cache,
                             heads,
                             static_cast<int>(width / heads),
                             0.3F,
                             Tensor{},
                             {},
                             output,
                             nullptr,
                             nullptr,
                             maxKeys,
                             &scales});
            return std::vector(output.data(), output.data() + width);
        };
        for (const std::size_t rows : {2, 3, 4, 7}) EXPECT_EQ(firstRowAmong(rows), firstRowAmong(1));
    }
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
