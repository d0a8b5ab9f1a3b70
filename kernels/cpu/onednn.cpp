#include "kernels/cpu/onednn.h"

#include <oneapi/dnnl/dnnl.h>

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <string>

#include "platform/shared_library.h"

namespace dragoman {

const OneDnn& OneDnn::instance() {
    static const OneDnn library;
    return library;
}

OneDnn::OneDnn() {
    const SharedLibrary library("libdnnl.so." + std::to_string(DNNL_VERSION_MAJOR));
    product_ = library.find<void>("dnnl_sgemm");
    if (product_ == nullptr)
        throw std::runtime_error("float32 needs the oneDNN library: " + SharedLibrary::lastError());
    setThreads_ = library.find<void(int)>("omp_set_num_threads");
}

void OneDnn::multiply(const float* input, Index rows, const float* weights, Index columns, Index depth,
                      float* sums) const {
    if (setThreads_ != nullptr) setThreads_(1);
    const auto product = reinterpret_cast<decltype(&dnnl_sgemm)>(product_);
    if (product('N', 'T', rows, columns, depth, 1, input, depth, weights, depth, 0, sums, columns) !=
        dnnl_success)
        std::fill_n(sums, rows * columns, std::numeric_limits<float>::quiet_NaN());
}

}  // namespace dragoman
