#include "kernels/cuda/cuda_backend.h"

#include "kernels/cuda/product_queue.h"

namespace dragoman::cuda {
namespace {

// One lane's kernels fill the gaps while the other's host thread looks at results.
constexpr int lanesPerCard = 2;

struct CudaGraph : CapturedGraph {
    ProductQueue::Workspace used;  // the graph has its addresses
    Graph graph;
    int capturesLeft = 2;
};

class CudaBackend final : public Backend {
public:
    explicit CudaBackend(GpuCard card)
        : card_(std::move(card)), stream_(card_.index), products_(stream_, card_.capability) {}

    std::string description() const override { return nameOf(card_); }

    BatchLimits batchLimits() const override {
        return {.sentences = 512,
                .rows = 4096,
                .slots = 49152,
                .sourceTokens = 16384,
                .cacheBytes = static_cast<Index>(card_.memoryBytes),
                .encoderRows = 3072,
                .smallEncoderRows = 3072,
                .minRowsPerLane = 32,
                .stepsPerSync = 4,
                .padsSteps = true,
                .overcommitsSlots = true};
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

    Tensor allocate(const Layout& layout) override {
        return {layout, std::make_shared<DeviceBuffer>(card_.index, byteSize(layout))};
    }

    Tensor adopt(const Layout& layout, std::shared_ptr<const std::byte> bytes) override {
        return uploadWeights(stream_, layout, bytes.get());
    }

    void reserve(const OperandLimits& limits) override { products_.reserve(limits); }

    void upload(std::span<const std::byte> from, DeviceSpan<std::byte> to) override {
        flushed().upload(from, to);
    }
    void download(std::span<const Download> parts) override { flushed().download(parts); }

    StepKind replay(std::unique_ptr<CapturedGraph>& graph, const std::function<void()>& step) override {
        if (!graph) {
            // The first run loads the kernels that it needs, ours and cuBLAS's, outside any capture.
            step();
            graph = std::make_unique<CudaGraph>();
            return StepKind::Plain;
        }
        auto& recorded = static_cast<CudaGraph&>(*graph);
        if (!recorded.graph && recorded.capturesLeft > 0) {
            --recorded.capturesLeft;
            recorded.graph = flushed().capture([&] {
                step();
                products_.flush();
            });
            recorded.used = products_.workspace();
        }
        recorded.graph ? flushed().launch(recorded.graph) : step();
        return recorded.graph              ? StepKind::Graph
               : recorded.capturesLeft > 0 ? StepKind::Plain
                                           : StepKind::Uncaptured;
    }

    void embed(const EmbedOp& op) override { cuda::embed(flushed(), op); }
    void normalize(const NormOp& op) override { products_.normalize(op); }
    void linear(const LinearOp& op) override { products_.linear(op); }
    void rotate(const RotaryOp& op) override { cuda::rotate(flushed(), op); }
    void writeKvCache(const KvCacheWriteOp& op) override { products_.writeKvCache(op); }
    void attend(const AttendOp& op) override { cuda::attend(flushed(), op); }
    void recur(const RecurOp& op) override { cuda::recur(flushed(), op); }
    void predict(const PredictOp& op) override { products_.predict(op); }

    void openSearches(const SearchOp& op) override { cuda::openSearches(flushed(), op); }

    Index planSearches(const SearchOp& op) override {
        cuda::planSearches(flushed(), op);
        return op.rows.size();
    }

    void advanceSearches(const SearchOp& op) override { cuda::advanceSearches(flushed(), op); }
    void closeSearches(const SearchOp& op) override { cuda::closeSearches(flushed(), op); }

private:
    /// The stream, with all earlier ops in it.
    Stream& flushed() {
        products_.flush();
        return stream_;
    }

    GpuCard card_;
    Stream stream_;
    ProductQueue products_;
};

}  // namespace

std::unique_ptr<Backend> makeBackend(const GpuCard& card) {
    return std::make_unique<CudaBackend>(card);
}

}  // namespace dragoman::cuda
