// cuBLAS's one product that the plug-in needs, with the rules of its arguments.

#include <cublas_v2.h>
#include <cuda_fp16.h>

#include <array>
#include <numeric>

#include "kernels/half.h"
#include "tests/cuda/emulation/device_memory.h"
#include "tests/cuda/emulation/driver.h"

using namespace emulation;

struct cublasContext {  // NOLINT(readability-identifier-naming)
    int card = 0;
    cudaStream_t stream = nullptr;
    void* workspace = nullptr;
    std::size_t workspaceSize = 0;
};

namespace {

/// Column-major, as it is stored.
struct Matrix {
    const void* start;
    cudaDataType type;
    std::size_t rows;
    std::size_t columns;
    std::size_t stride;

    std::size_t valueSize() const { return type == CUDA_R_8I ? 1 : type == CUDA_R_16F ? 2 : 4; }
    bool isAligned() const {
        return reinterpret_cast<std::uintptr_t>(start) % (type == CUDA_R_16F ? 2 : 4) == 0;
    }
    bool isOn(int card) const {
        return DeviceMemory::holds(card, start, ((columns - 1) * stride + rows) * valueSize());
    }

    /// A column or a row, as floats.
    void read(std::size_t index, bool isColumn, float* values) const {
        const auto copy = [&](const auto* all, const auto& widen) {
            if (isColumn) std::transform(all + index * stride, all + index * stride + rows, values, widen);
            for (std::size_t i = 0; !isColumn && i < columns; ++i) values[i] = widen(all[i * stride + index]);
        };
        if (type == CUDA_R_32F) return copy(static_cast<const float*>(start), std::identity());
        if (type == CUDA_R_8I) return copy(static_cast<const std::int8_t*>(start), std::identity());
        copy(static_cast<const __half*>(start), [](__half half) { return __half2float(half); });
    }

    void write(std::size_t row, std::size_t column, double value) const {
        void* all = const_cast<void*>(start);
        const std::size_t place = column * stride + row;
        if (type == CUDA_R_32I)
            static_cast<std::int32_t*>(all)[place] = static_cast<std::int32_t>(std::lrint(value));
        else if (type == CUDA_R_16F)
            static_cast<__half*>(all)[place] = __float2half_rn(static_cast<float>(value));
        else
            static_cast<float*>(all)[place] = static_cast<float>(value);
    }
};

constexpr std::size_t partialSums = 16;

/// For bytes it is exact up to a depth of 16,384.
double dot(const float* a, const float* b, std::size_t size) {
    std::array<float, partialSums> sums{};
    for (std::size_t first = 0; first < size; first += partialSums)
        for (std::size_t i = 0; i < partialSums; ++i) sums[i] += a[first + i] * b[first + i];
    return std::accumulate(sums.begin(), sums.end(), 0.0);
}

struct Product {
    cublasContext context;
    Matrix a, b, c;
    bool transposesA, transposesB;
    float alpha;

    cudaError_t operator()() const {
        const int card = context.card;
        if (!a.isOn(card) || !b.isOn(card) || !c.isOn(card) ||
            (context.workspace != nullptr &&
             !DeviceMemory::holds(card, context.workspace, context.workspaceSize)))
            return misuse(cudaErrorIllegalAddress, "a matrix or workspace outside the card's allocations");
        counts().productRows += static_cast<long>(c.columns);
        const std::size_t depth =
            ((transposesA ? a.rows : a.columns) + partialSums - 1) / partialSums * partialSums;
        std::vector<float> left(depth);
        std::vector<float> right(c.columns * depth);
        for (std::size_t j = 0; j < c.columns; ++j) b.read(j, !transposesB, &right[j * depth]);
        for (std::size_t i = 0; i < c.rows; ++i) {
            a.read(i, transposesA, left.data());
            for (std::size_t j = 0; j < c.columns; ++j)
                c.write(i, j, alpha * dot(left.data(), &right[j * depth], depth));
        }
        return cudaSuccess;
    }
};

cublasStatus_t refuse(cublasStatus_t status, const char* what) {
    misuse(cudaErrorInvalidValue, what);
    return status;
}

}  // namespace

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
    const auto lock = lockDriver();
    if (const cudaError_t status = beginAllocation())
        return status == cudaErrorMemoryAllocation ? CUBLAS_STATUS_ALLOC_FAILED
                                                   : CUBLAS_STATUS_EXECUTION_FAILED;
    *handle = new cublasContext{currentCard()};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
    if (handle->card != currentCard()) {
        const auto lock = lockDriver();
        refuse(CUBLAS_STATUS_INVALID_VALUE, "destroying a handle of another card");
    }
    cudaDeviceSynchronize();
    delete handle;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream) {
    *handle = {handle->card, stream};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void* workspace, std::size_t size) {
    const auto lock = lockDriver();
    if (reinterpret_cast<std::uintptr_t>(workspace) % 256 != 0)
        return refuse(CUBLAS_STATUS_INVALID_VALUE, "a workspace that is not aligned to 256 bytes");
    *handle = {handle->card, handle->stream, workspace, size};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetProperty(libraryPropertyType type, int* value) {
    *value = type == MAJOR_VERSION ? CUBLAS_VER_MAJOR : 0;
    return CUBLAS_STATUS_SUCCESS;
}

const char* cublasGetStatusString(cublasStatus_t status) {
    return status == CUBLAS_STATUS_ALLOC_FAILED ? "out of memory" : "a product failed";
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n,
                            int k, const void* alpha, const void* a, cudaDataType typeA, int lda,
                            const void* b, cudaDataType typeB, int ldb, const void* beta, void* c,
                            cudaDataType typeC, int ldc, cublasComputeType_t compute,
                            cublasGemmAlgo_t /*algorithm*/) {
    const auto lock = lockDriver();
    if (handle->card != currentCard() || handle->stream == nullptr || cardOf(handle->stream) != handle->card)
        return refuse(CUBLAS_STATUS_EXECUTION_FAILED, "a handle without a stream of the current card");
    if (isCapturing(handle->stream) && handle->workspace == nullptr)
        return refuse(CUBLAS_STATUS_EXECUTION_FAILED, "a captured product that would allocate its workspace");
    const bool isInt8 = compute == CUBLAS_COMPUTE_32I && typeA == CUDA_R_8I && typeC == CUDA_R_32I;
    const bool isFloat = compute == CUBLAS_COMPUTE_32F && (typeA == CUDA_R_16F || typeA == CUDA_R_32F) &&
                         (typeC == CUDA_R_32F || typeC == typeA);
    if (typeA != typeB || !(isInt8 || isFloat))
        return refuse(CUBLAS_STATUS_NOT_SUPPORTED, "types that do not add in 32 bits");
    // The rules for tensor cores, without which some cards refuse int8.
    if (isInt8 && (opA != CUBLAS_OP_T || opB != CUBLAS_OP_N || (m | k | lda | ldb | ldc) % 4 != 0))
        return refuse(CUBLAS_STATUS_NOT_SUPPORTED, "an int8 product of another form or size");
    if (m < 1 || n < 1 || k < 1 || alpha == nullptr || beta == nullptr ||
        lda < (opA == CUBLAS_OP_N ? m : k) || ldb < (opB == CUBLAS_OP_N ? k : n) || ldc < m)
        return refuse(CUBLAS_STATUS_INVALID_VALUE, "a size, leading dimension or scalar that is not valid");
    const auto scalar = [&](const void* value) {
        return isInt8 ? static_cast<float>(*static_cast<const std::int32_t*>(value))
                      : *static_cast<const float*>(value);
    };
    if (scalar(beta) != 0) return refuse(CUBLAS_STATUS_NOT_SUPPORTED, "a beta that is not emulated");
    const auto stored = [](const void* start, cudaDataType type, cublasOperation_t op, std::size_t rows,
                           std::size_t columns, std::size_t stride) {
        return op == CUBLAS_OP_N ? Matrix{start, type, rows, columns, stride}
                                 : Matrix{start, type, columns, rows, stride};
    };
    const Product product{*handle,
                          stored(a, typeA, opA, m, k, lda),
                          stored(b, typeB, opB, k, n, ldb),
                          stored(c, typeC, CUBLAS_OP_N, m, n, ldc),
                          opA == CUBLAS_OP_T,
                          opB == CUBLAS_OP_T,
                          scalar(alpha) * (1 + machine().productError)};
    if (!product.a.isAligned() || !product.b.isAligned() || !product.c.isAligned() || c == a || c == b)
        return refuse(CUBLAS_STATUS_INVALID_VALUE, "a misaligned matrix, or a result in a factor's place");
    return queueKernel(handle->stream, product) == cudaSuccess ? CUBLAS_STATUS_SUCCESS
                                                               : CUBLAS_STATUS_EXECUTION_FAILED;
}
