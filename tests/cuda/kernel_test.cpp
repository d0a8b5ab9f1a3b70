#include <cublas_v2.h>

#include "engine/devices/self_test.h"
#include "kernels/op_table/operands.h"
#include "tests/cuda/emulated_gpus.h"

namespace dragoman::testing {
namespace {

using ::testing::HasSubstr;

class GpuKernels : public EmulatedGpus {
protected:
    /// Blank if the whole op table passes.
    std::string firstFault() const {
        try {
            return testOps(*openCard(), OpTable::Gpu, {});
        } catch (const DeviceError& error) {
            return error.what();
        }
    }
};

TEST_F(GpuKernels, PassTheOpTableInForwardOrder) {
    EXPECT_EQ(firstFault(), "");
}

TEST_F(GpuKernels, PassTheOpTableInReverseOrder) {
    machine.reversed = true;
    EXPECT_EQ(firstFault(), "");
}

TEST_F(GpuKernels, FailItWithoutAnyOneBarrier) {
    ASSERT_EQ(firstFault(), "");
    ASSERT_GE(emulation::barriers().size(), 4);
    for (const std::string& barrier : emulation::barriers()) {
        for (const bool reversed : {false, true}) {
            machine = {.reversed = reversed, .skippedBarrier = barrier};
            EXPECT_THAT(firstFault(), HasSubstr("should be")) << barrier << " " << reversed;
        }
    }
}

TEST_F(GpuKernels, FailItWithABrokenIndex) {
    for (const auto& [plugin, fault] : {std::pair{"one_too_far", "illegal address"},
                                        {"wrong_key", "attention"},
                                        {"misaligned", "misaligned"}}) {
        restart(plugin);
        EXPECT_THAT(firstFault(), HasSubstr(fault));
    }
    restart();
}

TEST_F(GpuKernels, GiveARowTheSameFusedAsThroughCublas) {
    const auto card = openCard();
    Operands make(*card);
    const Tensor input = make.tensor({Format::Float32, 9, 520}, 300);
    for (const Format format : {Format::Float32, Format::Float16, Format::Int8Panels}) {
        const Projection projection = make.projection({format, 77, 520});
        const auto firstRowsOf = [&](Index rows, long kernels) {
            const Tensor output = card->allocate({Format::Float32, 9, 77});
            counts = {};
            card->linear({input, rows, nullptr, projection, Activation::Swish, Combine::Assign, output});
            std::vector<float> values = make.read({output});
            EXPECT_EQ(counts.kernels, kernels);
            values.resize(8 * 77);
            return values;
        };
        EXPECT_THAT(firstRowsOf(8, 1),
                    ::testing::Pointwise(::testing::FloatNear(format == Format::Int8Panels ? 0 : 1e-3F),
                                         firstRowsOf(9, 3)));
    }
}

TEST_F(GpuKernels, LetNoValueThatIsNotANumberPassForOne) {
    const auto card = openCard();
    Operands make(*card);
    std::vector<float> values = make.values(9 * 64);
    values[5] = std::nanf("");
    const Tensor input = make.packed({Format::Float32, 9, 64}, values);
    for (const Format format : {Format::Float32, Format::Float16, Format::Int8Panels}) {
        for (const Index rows : {1, 9}) {
            const auto results = make.array(std::vector<ScoredToken>(rows));
            card->predict({input, make.projection({format, 300, 64}), nullptr,
                           make.array(std::vector<TokenConstraint>(rows)), 1, results});
            const std::vector<float> found = make.read(results);
            EXPECT_TRUE(found[0] == noToken || !std::isfinite(found[1])) << rows;
        }
    }
}

TEST_F(GpuKernels, AreWaitedForAsleepOnlyIfTheyTakeLong) {
    const auto card = openCard();
    Operands make(*card);
    const Tensor values = make.tensor({Format::Float32, 1, 8});
    const Norm norm = make.norm(NormKind::Layer, 8);
    for (const bool isSlow : {false, true}) {
        machine.isSlow = isSlow;
        card->normalize({norm, values, 1});
        make.read({values});
        EXPECT_EQ(counts.blockingWaits, isSlow ? 1 : 0);
    }
}

TEST_F(GpuKernels, PredictMoreRowsThanTheirLogitsHaveRoomFor) {
    constexpr Index vocabulary = 4'000'000;
    constexpr Index rows = 17;
    const auto card = openCard();
    Operands make(*card);
    // Token i of the last ones answers to row i alone.
    std::vector<float> weights(vocabulary * 2);
    std::vector<float> input;
    std::vector<TokenId> last;
    for (Index i = 0; i < rows; ++i) {
        input.insert(input.end(), {std::cos(0.3F * i), std::sin(0.3F * i)});
        std::copy_n(&input[2 * i], 2, &weights[2 * last.emplace_back(vocabulary - rows + i)]);
    }
    const auto results = make.array(std::vector<ScoredToken>(rows));
    card->predict({make.packed({Format::Float32, rows, 2}, input),
                   {make.packed({Format::Float16, vocabulary, 2}, weights)},
                   nullptr,
                   make.array(std::vector(rows, TokenConstraint{.shortlist = make.array(last)})),
                   1,
                   results});
    const std::vector<float> found = make.read(results);
    for (Index i = 0; i < rows; ++i) EXPECT_EQ(found[2 * i], last[i]);
}

TEST_F(GpuKernels, CopyMoreThanTheStagingMemoryHolds) {
    const auto card = openCard();
    Operands make(*card);
    const std::vector<float> values = make.values(2'500'001);
    EXPECT_TRUE(make.read({make.packed({Format::Float32, 1, std::ssize(values)}, values)}) == values);
}

// The emulation is of use only if it is as strict as it claims.
using Emulation = EmulatedGpus;

TEST_F(Emulation, DefersWorkAndHidesDeviceMemory) {
    const auto card = openCard();
    Operands make(*card);
    const Tensor values = make.tensor({Format::Float32, 1, 8});
    const Norm norm = make.norm(NormKind::Layer, 8);
    card->normalize({norm, values, 1});
    EXPECT_EQ(counts.kernels, 0);
    make.read({values});
    EXPECT_EQ(counts.kernels, 1);
    EXPECT_DEATH(*static_cast<volatile float*>(values.data()) = 1, "");
}

TEST_F(Emulation, RefusesAnotherCardsMemory) {
    machine.cards.resize(2);
    {
        const auto first = openCard(0);
        const auto second = openCard(1);
        const Tensor values = Operands(*second).tensor({Format::Float32, 1, 8});
        first->normalize({Operands(*first).norm(NormKind::Layer, 8), values, 1});
        EXPECT_THROW(first->download({}), DeviceError);
    }
    EXPECT_THAT(emulation::misuses(), ::testing::ElementsAre(HasSubstr("outside the card's")));
    restart();
}

TEST_F(Emulation, RefusesAnAllocationOrAWaitInACapture) {
    const auto card = openCard();
    const Tensor values = Operands(*card).tensor({Format::Float32, 1, 8});
    const std::vector<std::function<void()>> steps{[&] { card->allocate(values); },
                                                   [&] { Operands(*card).read({values}); }};
    for (const auto& step : steps) {
        std::unique_ptr<CapturedGraph> graph;
        card->replay(graph, step);
        card->replay(graph, step);
    }
    EXPECT_EQ(counts.graphLaunches, 0);
    EXPECT_THAT(emulation::misuses(),
                ::testing::ElementsAre(HasSubstr("an allocation"), HasSubstr("a wait")));
    restart();
}

TEST_F(Emulation, HoldsProductsToTheRulesOfCublas) {
    cudaStream_t stream = nullptr;
    cublasHandle_t handle = nullptr;
    void* memory = nullptr;
    cudaSetDevice(0);
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaMalloc(&memory, 1024);
    cublasCreate_v2(&handle);
    cublasSetStream_v2(handle, stream);
    char* bytes = static_cast<char*>(memory);
    const auto multiply = [&](int lda, cudaDataType typeB, int offset) {
        const float scalar = 0;
        return cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, 2, 3, 4, &scalar, bytes, CUDA_R_16F, lda, bytes,
                            typeB, 4, &scalar, bytes + offset, CUDA_R_32F, 2, CUBLAS_COMPUTE_32F,
                            CUBLAS_GEMM_DEFAULT);
    };
    EXPECT_EQ(multiply(3, CUDA_R_16F, 512), CUBLAS_STATUS_INVALID_VALUE);
    EXPECT_EQ(multiply(4, CUDA_R_32F, 512), CUBLAS_STATUS_NOT_SUPPORTED);
    EXPECT_EQ(multiply(4, CUDA_R_16F, 514), CUBLAS_STATUS_INVALID_VALUE);
    for (const auto& [outputs, status] :
         {std::pair{4, CUBLAS_STATUS_SUCCESS}, {6, CUBLAS_STATUS_NOT_SUPPORTED}}) {
        const int scalar = 0;
        EXPECT_EQ(cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, outputs, 3, 4, &scalar, bytes, CUDA_R_8I, 4,
                               bytes, CUDA_R_8I, 4, &scalar, bytes + 512, CUDA_R_32I, outputs,
                               CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT),
                  status);
    }
    EXPECT_EQ(cublasSetWorkspace_v2(handle, bytes + 128, 128), CUBLAS_STATUS_INVALID_VALUE);
    EXPECT_EQ(multiply(4, CUDA_R_16F, 1000), CUBLAS_STATUS_SUCCESS);
    EXPECT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
    EXPECT_EQ(multiply(4, CUDA_R_16F, 1004), CUBLAS_STATUS_SUCCESS);
    EXPECT_EQ(cudaStreamSynchronize(stream), cudaErrorIllegalAddress);
    cublasDestroy_v2(handle);
    cudaFree(memory);
    cudaStreamDestroy(stream);
    restart();
}

}  // namespace

}  // namespace dragoman::testing
