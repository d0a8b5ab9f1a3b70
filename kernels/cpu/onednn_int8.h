#pragma once

#include <map>

#include "kernels/cpu/kernel_table.h"
#include "kernels/cpu/scratch.h"

namespace dragoman {

/// Int8 products through oneDNN, which can use AMX. Int8Panels is one of its own layouts, so nothing is
/// copied. One thread at a time may use an object.
class OneDnnInt8 {
public:
    static constexpr Index leastRows = 64;
    /// Each shape costs a compilation, so rows are rounded up to this. The input must have room for them.
    static constexpr Index rowStep = 32;

    /// Only on a processor with AMX, and there by a race between the two that is run once.
    static bool isFasterThan(const KernelTable& kernels);

    /// Throws if oneDNN is not installed.
    explicit OneDnnInt8(const KernelTable& kernels);

    /// As KernelTable::multiply, which also computes whatever oneDNN will not.
    void multiply(const QuantizedRows& input, const Int8Matrix& panels, const ProductBlock& block);

private:
    class Product;

    const KernelTable& kernels_;
    std::map<std::pair<Index, Index>, std::shared_ptr<Product>> products_;  // by rows and depth
    Scratch<std::int32_t> sums_;
};

}  // namespace dragoman
