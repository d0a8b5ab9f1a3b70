#include "kernels/cpu/cpu_backend.h"

#include "kernels/cpu/low_rank_predictor.h"
#include "kernels/cpu/predictor.h"
#include "kernels/cpu/shortlist_predictor.h"
#include "kernels/host_backend.h"
#include "platform/core_count.h"

namespace dragoman {
namespace {

class CpuBackend final : public HostBackend {
public:
    explicit CpuBackend(const CpuOptions& options)
        : options_(options),
          kernels_(options.kernels ? *options.kernels : kernelsFor(options.instructionSet)),
          pool_(std::min(options.threads > 0 ? options.threads : usableCores(), maxThreads)),
          multiplier_(kernels_, pool_),
          predictor_(kernels_, pool_),
          lowRankPredictor_(kernels_, pool_),
          shortlistPredictor_(kernels_, pool_) {}

    std::string description() const override {
        return "CPU (" + std::string(nameOf(options_.instructionSet)) + "), " + std::to_string(pool_.size()) +
               (pool_.size() == 1 ? " thread" : " threads");
    }

    std::vector<std::unique_ptr<Backend>> lanes() const override {
        std::vector<std::unique_ptr<Backend>> onePerThread(pool_.size());
        CpuOptions single = options_;
        single.threads = 1;
        for (auto& lane : onePerThread) lane = makeCpuBackend(single);
        return onePerThread;
    }

    void normalize(const NormOp& op) override {
        pool_.divide(op.rows, rowGrain, [&](Share share) {
            for (Index row = share.begin; row < share.end; ++row) {
                float* values = hostRow(op.values, row);
                kernels_.normalize(values, op.values.columns, op.norm, values);
                if (op.sum)
                    kernels_.finish(values, 0,
                                    {1,
                                     0,
                                     op.values.columns,
                                     {.combine = Combine::Add, .output = hostRow(*op.sum, row)}});
            }
        });
    }

    void linear(const LinearOp& op) override {
        multiplier_.setOperands(hostData(op.input), op.rows, op.norm, op.projection.weights);
        multiplier_.computeAll({hostData(op.projection.bias), op.activation, op.combine,
                                hostData(op.output) + op.firstColumn, op.output.columns});
    }

    void writeKvCache(const KvCacheWriteOp& op) override {
        pool_.divide(std::ssize(op.slots), rowGrain, [&](Share share) {
            for (Index row = share.begin; row < share.end; ++row) {
                const float* source = hostRow(op.source, row) + op.firstColumn;
                if (op.scales)
                    kernels_.quantizeHeads(source, op.scales->columns, op.cache.columns / op.scales->columns,
                                           hostRow<std::int8_t>(op.cache, op.slots[row]),
                                           hostRow(*op.scales, op.slots[row]));
                else if (op.cache.format == Format::Float16)
                    kernels_.toHalf(source, op.cache.columns,
                                    hostRow<std::uint16_t>(op.cache, op.slots[row]));
                else
                    std::copy_n(source, op.cache.columns, hostRow(op.cache, op.slots[row]));
            }
        });
    }

    void attend(const AttendOp& op) override {
        const Index longest = std::ranges::max(op.keys, {}, &KeyRange::count).count;
        const Index stride = AttentionScratch::floatsFor(op.heads, op.headSize, longest);
        float* floats = attentionFloats_.reserve(pool_.size() * stride);
        Index* offsets = keyOffsets_.reserve(pool_.size() * roundUp(longest, cacheLine));
        constexpr Index keysWorthSharing = 32;
        // Threads take heads, which share no keys. Only more threads than heads divide the rows too.
        const Index rows = std::ssize(op.keys);
        const Index groups = std::min(divideUp(pool_.size(), op.heads), rows);
        pool_.divide(
            groups * op.heads, divideUp(groups * keysWorthSharing, rows * longest), [&](Share share) {
                for (Index group = share.begin / op.heads; group * op.heads < share.end; ++group)
                    kernels_.attend(
                        op,
                        {rows * group / groups, rows * (group + 1) / groups,
                         std::max<Index>(share.begin - group * op.heads, 0),
                         std::min<Index>(share.end - group * op.heads, op.heads)},
                        {floats + share.part * stride, offsets + share.part * roundUp(longest, cacheLine)});
            });
    }

    void recur(const RecurOp& op) override {
        for (Index row = 0; row < std::ssize(op.slots); ++row)
            kernels_.recur(hostRow(op.input, row), op.cells.columns,
                           op.previous[row] == noKvSlot ? nullptr : hostRow(op.cells, op.previous[row]),
                           hostRow(op.cells, op.slots[row]), hostRow(op.output, row));
    }

    void predict(const PredictOp& op) override {
        if (!op.constraints.front().shortlist.empty()) return shortlistPredictor_.run(op);
        op.lowRank ? lowRankPredictor_.run(op) : predictor_.run(op);
    }

private:
    CpuOptions options_;
    const KernelTable& kernels_;
    ThreadPool pool_;
    Multiplier multiplier_;
    Predictor predictor_;
    LowRankPredictor lowRankPredictor_;
    ShortlistPredictor shortlistPredictor_;
    Scratch<float> attentionFloats_;
    Scratch<Index> keyOffsets_;
};

}  // namespace

std::unique_ptr<Backend> makeCpuBackend(const CpuOptions& options) {
    return std::make_unique<CpuBackend>(options);
}

}  // namespace dragoman
