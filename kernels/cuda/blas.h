#pragma once

#include <cublas_v2.h>

#include "kernels/cuda/stream.h"

namespace dragoman::cuda {

/// Loads cuBLAS, which is not linked so that its absence can be reported. Gives its version, or blank.
std::string loadBlas();
/// The file that loadBlas() looks for.
std::string blasFileName();

/// sums[row, output] = scale * the sum over i of inputs[row, i] * weights[output, i]. All are row-major with
/// no gaps, and the two factors have the same format. Floats are added in float32. Int8 gives int32, with no
/// scale.
struct MatrixProduct {
    Format format = Format::Float32;
    const void* inputs = nullptr;
    const void* weights = nullptr;
    void* sums = nullptr;
    bool hasHalfSums = false;  // they are stored as float16
    float scale = 1;
    int rows = 0;
    int outputs = 0;
    int depth = 0;
};

/// cuBLAS on one stream, which must outlive it.
class Blas {
public:
    Blas(const Stream& stream, int capability);
    Blas(const Blas&) = delete;
    Blas& operator=(const Blas&) = delete;
    /// A handle is to be destroyed on its own device.
    ~Blas() { cudaSetDevice(stream_.device()); }

    void multiply(const MatrixProduct& product) const;

private:
    static void destroy(cublasHandle_t handle);

    const Stream& stream_;
    DeviceBuffer workspace_;
    Owned<cublasHandle_t, destroy> handle_;
};

}  // namespace dragoman::cuda
