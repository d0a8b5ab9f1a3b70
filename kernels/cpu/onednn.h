#pragma once

#include "kernels/tensor.h"

namespace dragoman {

/// oneDNN, confined to the calling thread so that OpenMP never competes with the pool.
class OneDnn {
public:
    /// Loads the library on first use. Throws if it is not installed.
    static const OneDnn& instance();

    /// sums[rows, columns] = input[rows, depth] * weights[columns, depth]'. A failure leaves NaN.
    void multiply(const float* input, Index rows, const float* weights, Index columns, Index depth,
                  float* sums) const;

private:
    OneDnn();

    void* product_ = nullptr;
    void (*setThreads_)(int) = nullptr;
};

}  // namespace dragoman
