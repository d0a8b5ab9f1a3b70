#include "kernels/cuda/cuda_backend.h"

#include <algorithm>

#include "kernels/cuda/blas.h"
#include "kernels/cuda/kernels.h"

namespace dragoman::cuda {
namespace {

// One lane's kernels fill the gaps while the other's host thread looks at results.
constexpr int lanesPerCard = 2;
// The output layer takes as many rows at a time as have this many logits.
constexpr Index maxLogits = Index{1} << 26;

/// Tensor cores want a multiple of 8 outputs, which a vocabulary seldom is, so Float16 weights get rows of
/// zeros.
Index paddedRows(const Layout& weights) {
    return weights.format == Format::Float16 ? roundUp(weights.rows, 8) : weights.rows;
}

Index bytesOf(Format format, Index values) {
    return values * (format == Format::Float16 ? 2 : 4);
}

Index logitRowsAtOnce(Index vocabulary) {
    return std::max<Index>(maxLogits / vocabulary / 8 * 8, 8);
}

/// Working memory that only grows.
class Scratch {
public:
    template <class T>
    T* reserve(int device, Index count) {
        if (const Index size = count * Index{sizeof(T)}; !buffer_ || std::ssize(buffer_->bytes) < size) {
            buffer_.reset();
            buffer_ = std::make_shared<DeviceBuffer>(device, size);
        }
        return reinterpret_cast<T*>(buffer_->bytes.data());
    }

private:
    std::shared_ptr<Buffer> buffer_;
};

struct Workspace {
    Scratch factors;
    Scratch scales;
    Scratch products;
    Scratch masses;
    Scratch tokens;
};

struct CudaGraph : CapturedGraph {
    Workspace used;  // the graph has its addresses
    Graph graph;
    int capturesLeft = 2;
};

class CudaBackend final : public Backend {
public:
    explicit CudaBackend(GpuCard card)
        : card_(std::move(card)), stream_(card_.index), blas_(stream_, card_.capability) {}

    std::string description() const override {
        return "GPU " + std::to_string(card_.index) + " (" + card_.name + ")";
    }

    BatchLimits batchLimits() const override {
        return {.sentences = 512,
                .rows = 4096,
                .slots = 131072,
                .sourceTokens = 16384,
                .cacheBytes = static_cast<Index>(card_.memoryBytes),
                .encoderRows = 3072,
                .smallEncoderRows = 3072,
                .minRowsPerLane = 32,
                .stepsPerSync = 4};
    }

    Index freeMemory() const override {
        std::size_t free = 0;
        std::size_t total = 0;
        select(card_.index);
        check(cudaMemGetInfo(&free, &total), card_.index);
        return static_cast<Index>(free);
    }

    std::vector<std::unique_ptr<Backend>> lanes() const override {
        std::vector<std::unique_ptr<Backend>> all(lanesPerCard);
        for (auto& lane : all) lane = makeBackend(card_);
        return all;
    }

    Tensor allocate(const Layout& layout) override { return allocate(layout, layout.rows); }

    Tensor adopt(const Layout& layout, std::shared_ptr<const std::byte> bytes) override {
        Tensor tensor = allocate(layout, paddedRows(layout));
        const auto size = static_cast<std::size_t>(bytesOf(layout.format, layout.rows * layout.columns));
        stream_.fill({bytes.get(), size}, tensor.buffer->bytes);
        return tensor;
    }

    void reserve(const OperandLimits& limits) override {
        space_ = {};
        if (limits.rows == 0) return;
        const Index logitRows = std::min(limits.rows, logitRowsAtOnce(limits.vocabulary));
        inputsFor(Format::Float32, limits.rows, limits.columns);
        space_.products.reserve<float>(card_.index, std::max(limits.rows * roundUp(limits.columns, 8),
                                                             logitRows * roundUp(limits.vocabulary, 8)));
        partialsFor(logitRows, limits.vocabulary, maxBeamSize + 1);
    }

    void upload(std::span<const std::byte> from, DeviceSpan<std::byte> to) override {
        stream_.upload(from, to);
    }
    void download(std::span<const Download> parts) override { stream_.download(parts); }

    void replay(std::unique_ptr<CapturedGraph>& graph, const std::function<void()>& step) override {
        if (!graph) {
            // The first run loads the kernels that it needs, ours and cuBLAS's, outside any capture.
            step();
            graph = std::make_unique<CudaGraph>();
            return;
        }
        auto& recorded = static_cast<CudaGraph&>(*graph);
        if (!recorded.graph && recorded.capturesLeft > 0) {
            --recorded.capturesLeft;
            recorded.graph = stream_.capture(step);
            recorded.used = space_;
        }
        recorded.graph ? stream_.launch(recorded.graph) : step();
    }

    void embed(const EmbedOp& op) override { cuda::embed(stream_, op); }

    void normalize(const NormOp& op) override {
        makeFactors(stream_, op.values.data(), static_cast<int>(op.rows), static_cast<int>(op.values.columns),
                    &op.norm, {Format::Float32, op.values.data()});
    }

    void linear(const LinearOp& op) override {
        finishLinear(stream_, op, multiply(op.input.data(), op.rows, op.norm, op.projection));
    }

    void writeKvCache(const KvCacheWriteOp& op) override { cuda::writeKvCache(stream_, op); }
    void attend(const AttendOp& op) override { cuda::attend(stream_, op); }
    void recur(const RecurOp& op) override { cuda::recur(stream_, op); }

    void predict(const PredictOp& op) override {
        const Tensor& weights = op.projection.weights;
        const Index atOnce = logitRowsAtOnce(weights.rows);
        for (Index first = 0; first < std::ssize(op.constraints); first += atOnce) {
            const Index rows = std::min(atOnce, std::ssize(op.constraints) - first);
            PredictOp part = op;
            part.constraints = op.constraints.subspan(first, rows);
            part.results = op.results.subspan(first * op.best, rows * op.best);
            const Partials partials = partialsFor(rows, weights.rows, op.best);
            pickTokens(stream_, part,
                       multiply(op.input.data() + first * weights.columns, rows, nullptr, op.projection),
                       partials);
        }
    }

    void openSearches(const SearchOp& op) override { cuda::openSearches(stream_, op); }

    Index planSearches(const SearchOp& op) override {
        cuda::planSearches(stream_, op);
        return op.rows.size();
    }

    void advanceSearches(const SearchOp& op) override { cuda::advanceSearches(stream_, op); }

private:
    Tensor allocate(const Layout& layout, Index rows) {
        if (layout.format != Format::Float32 && layout.format != Format::Float16)
            throw std::invalid_argument("a GPU cannot use int8 weights");
        return {layout,
                std::make_shared<DeviceBuffer>(card_.index, bytesOf(layout.format, rows * layout.columns))};
    }

    ProductInputs inputsFor(Format format, Index rows, Index depth) {
        return {format, space_.factors.reserve<std::byte>(card_.index, bytesOf(format, rows * depth)),
                space_.scales.reserve<float>(card_.index, rows)};
    }

    Partials partialsFor(Index rows, Index vocabulary, int best) {
        const Index segments = rows * divideUp(vocabulary, segmentTokens);
        return {space_.masses.reserve<SegmentMass>(card_.index, segments),
                space_.tokens.reserve<ScoredToken>(card_.index, segments * best)};
    }

    Products multiply(const float* input, Index rows, const Norm* norm, const Projection& projection) {
        const Tensor& weights = projection.weights;
        const bool isHalf = weights.format == Format::Float16;
        const ProductInputs factors = inputsFor(weights.format, rows, weights.columns);
        const MatrixProduct product{
            .format = weights.format,
            .inputs = isHalf || norm != nullptr ? factors.values : input,
            .weights = weights.data(),
            .products = space_.products.reserve<float>(card_.index, rows * paddedRows(weights)),
            .rows = static_cast<int>(rows),
            .outputs = static_cast<int>(paddedRows(weights)),
            .depth = static_cast<int>(weights.columns)};
        if (product.inputs != input) makeFactors(stream_, input, product.rows, product.depth, norm, factors);
        blas_.multiply(product);
        return {product.products, product.outputs, isHalf ? factors.scales : nullptr, projection.bias.data()};
    }

    GpuCard card_;
    Stream stream_;
    Blas blas_;
    Workspace space_;
};

}  // namespace

std::unique_ptr<Backend> makeBackend(const GpuCard& card) {
    return std::make_unique<CudaBackend>(card);
}

}  // namespace dragoman::cuda
