#include "kernels/cpu/onednn.h"

#include <dlfcn.h>
#include <oneapi/dnnl/dnnl.h>

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <string>

namespace dragoman {

const OneDnn& OneDnn::instance() {
    static const OneDnn library;
    return library;
}

OneDnn::OneDnn() {
    const std::string name = "libdnnl.so." + std::to_string(DNNL_VERSION_MAJOR);
    void* library = dlopen(name.c_str(), RTLD_NOW);
    if (library != nullptr) product_ = dlsym(library, "dnnl_sgemm");
    if (product_ == nullptr)
        throw std::runtime_error(std::string("float32 needs the oneDNN library: ") + dlerror());
    setThreads_ = reinterpret_cast<void (*)(int)>(dlsym(library, "omp_set_num_threads"));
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
