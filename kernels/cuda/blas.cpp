#include "kernels/cuda/blas.h"

#include <optional>

#include "platform/shared_library.h"

namespace dragoman::cuda {
namespace {

// The header has a second cublasGemmEx, for old callers, so this one is picked by its type.
using Gemm = cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, const void*,
                            const void*, cudaDataType, int, const void*, cudaDataType, int, const void*,
                            void*, cudaDataType, int, cublasComputeType_t, cublasGemmAlgo_t);

struct Library {
    decltype(&cublasCreate_v2) create = nullptr;
    decltype(&cublasDestroy_v2) destroy = nullptr;
    decltype(&cublasSetStream_v2) setStream = nullptr;
    decltype(&cublasSetWorkspace_v2) setWorkspace = nullptr;
    decltype(&cublasGetProperty) getProperty = nullptr;
    decltype(&cublasGetStatusString) statusString = nullptr;
    decltype(static_cast<Gemm*>(&cublasGemmEx)) gemm = nullptr;
};

std::optional<Library> load() {
    const SharedLibrary file(blasFileName());
    const auto find = [&file]<class Function>(Function*& function, const char* name) {
        return (function = file.find<Function>(name)) != nullptr;
    };
    Library library;
    if (find(library.create, "cublasCreate_v2") && find(library.destroy, "cublasDestroy_v2") &&
        find(library.setStream, "cublasSetStream_v2") &&
        find(library.setWorkspace, "cublasSetWorkspace_v2") &&
        find(library.getProperty, "cublasGetProperty") &&
        find(library.statusString, "cublasGetStatusString") && find(library.gemm, "cublasGemmEx"))
        return library;
    return {};
}

const std::optional<Library>& blas() {
    static const std::optional<Library> library = load();
    return library;
}

void checkBlas(cublasStatus_t status, int device) {
    if (status == CUBLAS_STATUS_SUCCESS) return;
    const std::string cause = std::string("cuBLAS: ") + blas()->statusString(status);
    // On a full card it also fails to start, or to load a kernel, with statuses that do not say why.
    constexpr std::size_t nearlyFull = 256 << 20;
    std::size_t free = 0;
    std::size_t total = 0;
    if (status == CUBLAS_STATUS_ALLOC_FAILED ||
        (cudaMemGetInfo(&free, &total) == cudaSuccess && free < nearlyFull))
        throw OutOfDeviceMemory(device, cause);
    throw DeviceError(device, cause);
}

}  // namespace

std::string blasFileName() {
    return "libcublas.so." + std::to_string(CUBLAS_VER_MAJOR);
}

std::string loadBlas() {
    if (!blas()) return {};
    std::string version;
    for (const libraryPropertyType part : {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL}) {
        int number = 0;
        blas()->getProperty(part, &number);
        version += (version.empty() ? "cuBLAS " : ".") + std::to_string(number);
    }
    return version;
}

// The workspace has the size that NVIDIA recommends. Without one of ours, cuBLAS allocates during a capture.
Blas::Blas(const Stream& stream, int capability)
    : stream_(stream), workspace_(stream.device(), Index{capability >= 90 ? 32 : 4} << 20) {
    const auto lock = excludeCaptures();
    cudaStream_t queue = stream.handle();
    cublasHandle_t handle = nullptr;
    checkBlas(blas()->create(&handle), stream.device());
    handle_.reset(handle);
    // In this order, since setting the stream resets the workspace.
    checkBlas(blas()->setStream(handle, queue), stream.device());
    checkBlas(blas()->setWorkspace(handle, workspace_.bytes.data(), workspace_.bytes.size()),
              stream.device());
}

void Blas::destroy(cublasHandle_t handle) {
    blas()->destroy(handle);
}

void Blas::multiply(const MatrixProduct& product) const {
    select(stream_.device());
    const auto gemm = [&]<class Scalar>(cudaDataType factors, cudaDataType sums, cublasComputeType_t compute,
                                        Scalar scale) {
        // cuBLAS is column-major, so it sees each matrix transposed, and computes sums' = weights * inputs'.
        // A capture takes the two scalars by value.
        const Scalar zero = 0;
        checkBlas(blas()->gemm(handle_.get(), CUBLAS_OP_T, CUBLAS_OP_N, product.outputs, product.rows,
                               product.depth, &scale, product.weights, factors, product.depth, product.inputs,
                               factors, product.depth, &zero, product.sums, sums, product.outputs, compute,
                               CUBLAS_GEMM_DEFAULT),
                  stream_.device());
    };
    if (product.format == Format::Int8Rows) return gemm(CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I, 1);
    // CUBLAS_COMPUTE_32F does not round Float32 factors to TF32.
    gemm(product.format == Format::Float16 ? CUDA_R_16F : CUDA_R_32F,
         product.hasHalfSums ? CUDA_R_16F : CUDA_R_32F, CUBLAS_COMPUTE_32F, product.scale);
}

}  // namespace dragoman::cuda
