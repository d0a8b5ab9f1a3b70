#pragma once

#include <optional>
#include <variant>

#include "kernels/cuda/blas.h"
#include "kernels/cuda/kernels.h"

namespace dragoman::cuda {

/// Runs products, norms and the KV cache's stores in as few kernels as it can. It keeps the last kernel of
/// each op back, since the next op can often join it.
class ProductQueue {
public:
    /// Working memory, which only grows.
    struct Workspace {
        std::shared_ptr<Buffer> inputs;
        std::shared_ptr<Buffer> inputScales;
        std::shared_ptr<Buffer> sums;
        std::shared_ptr<Buffer> beforeNorm;
    };

    /// The stream must outlive it.
    ProductQueue(const Stream& stream, int capability) : stream_(stream), blas_(stream, capability) {}

    void reserve(const OperandLimits& limits);
    const Workspace& workspace() const { return space_; }

    void normalize(const NormOp& op);
    void linear(const LinearOp& op);
    void writeKvCache(const KvCacheWriteOp& op);
    void predict(const PredictOp& op);
    /// Launches what it has kept back. This must come before any other use of the stream.
    void flush();

private:
    using Kernel = std::variant<RowPass, FusedProduct>;
    struct Pending {
        Kernel kernel;
        Tensor result;  // with the rows that it makes
        bool isTemporary = false;
    };

    template <class T>
    T* grow(std::shared_ptr<Buffer>& buffer, Index count);
    void hold(std::initializer_list<Tensor> tensors);
    void launchPending();
    /// Null unless the pending kernel is of this kind, and makes just these rows.
    template <class Kind>
    Kind* pendingMakerOf(const Tensor& tensor, Index rows);
    /// A pass that gives the normalized input. It has not been launched, and may be the one that was pending.
    RowPass passTo(const Tensor& input, Index firstRow, Index rows, const Norm* norm, bool isForFused);
    RowPass multiplyBlocks(RowPass input, const DeviceWeights& weights);
    /// Does all of a product but its last kernel, which lacks the epilogue.
    Kernel multiply(RowPass input, const DeviceWeights& weights, bool allowsHalfSums);

    const Stream& stream_;
    Blas blas_;
    Workspace space_;
    std::optional<Pending> pending_;
    std::vector<std::shared_ptr<Buffer>> held_;  // that the pending kernel may use
};

}  // namespace dragoman::cuda
