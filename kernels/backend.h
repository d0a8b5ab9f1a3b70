#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "kernels/search/search_op.h"

namespace dragoman {

/// The device has failed, and not the work: that could still be done elsewhere.
class DeviceError : public std::runtime_error {
public:
    DeviceError(int device, const std::string& cause) : std::runtime_error(cause), device_(device) {}
    int device() const { return device_; }

private:
    int device_;
};

/// The backend can still be used, with less.
class OutOfDeviceMemory : public DeviceError {
    using DeviceError::DeviceError;
};

/// How much work a lane wants at once. The defaults suit a core of a processor.
struct BatchLimits {
    // The most in flight.
    int sentences = 96;
    Index rows = 512;
    Index slots = 24576;
    Index sourceTokens = 1280;
    Index cacheBytes = Index{256} << 20;  // in use, as a rule, so that the largest models get fewer tokens
    /// Of one encoder pass: enough to repay reading the weights, and few enough to stay in the core's cache.
    Index encoderRows = 192;
    /// The same for an encoder whose weights stay in the shared cache, and so cost little to read.
    Index smallEncoderRows = 48;
    /// With fewer than this each, lanes would all read the same weights for too little work.
    Index minRowsPerLane = 6;
    int stepsPerSync = 1;  // between two looks at the searches' statuses
    /// A step costs all the rows that it is given, so it gets only about as many as the searches last used.
    bool padsSteps = false;
    /// Memory costs even if it is never written, so slots are promised only for results of a usual length.
    bool overcommitsSlots = false;
};

/// The largest operands that a network will give to linear() and predict().
struct OperandLimits {
    Index rows = 0;
    Index columns = 0;
    Index vocabulary = 0;
};

struct Download {
    DeviceSpan<const std::byte> from;
    void* to = nullptr;
};

/// A backend's note of the ops of a step, by which it can run them again for less.
class CapturedGraph {
public:
    CapturedGraph() = default;
    CapturedGraph(const CapturedGraph&) = delete;
    CapturedGraph& operator=(const CapturedGraph&) = delete;
    virtual ~CapturedGraph() = default;
};

enum class StepKind {
    Plain,       // op by op
    Graph,       // replayed
    Uncaptured,  // op by op, since no graph could be made of it
};

/// A queue of work on one device, used by one thread at a time. Ops take effect in order, and may run later
/// than the call: only adopt() and download() wait. Memory is valid on every backend of the same device.
class Backend {
public:
    Backend() = default;
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    virtual ~Backend() = default;

    /// For people, such as "CPU (avx2), 4 threads".
    virtual std::string description() const = 0;
    virtual BatchLimits batchLimits() const = 0;
    /// The bytes that allocate() could still give.
    virtual Index freeMemory() const = 0;

    /// Backends that share this one's hardware between them, for independent batches.
    virtual std::vector<std::unique_ptr<Backend>> lanes() const = 0;

    virtual Tensor allocate(const Layout& layout) = 0;
    /// Makes packed weights available. A backend that can use them in place keeps `bytes` alive. Another may
    /// lay them out anew, in another format.
    virtual Tensor adopt(const Layout& layout, std::shared_ptr<const std::byte> bytes) = 0;
    /// Sizes the backend's own working memory, which must be done before a step is captured. With no rows,
    /// it frees that.
    virtual void reserve(const OperandLimits& limits) = 0;

    /// `from` need only last for the call.
    virtual void upload(std::span<const std::byte> from, DeviceSpan<std::byte> to) = 0;
    virtual void download(std::span<const Download> parts) = 0;

    /// Runs `step`, which may only issue ops. A graph that starts out null may be given again with any
    /// step that issues the same ops on the same memory, which need then not be called.
    virtual StepKind replay(std::unique_ptr<CapturedGraph>& graph, const std::function<void()>& step) = 0;

    virtual void embed(const EmbedOp& op) = 0;
    virtual void normalize(const NormOp& op) = 0;
    virtual void linear(const LinearOp& op) = 0;
    virtual void rotate(const RotaryOp& op) = 0;
    virtual void writeKvCache(const KvCacheWriteOp& op) = 0;
    virtual void attend(const AttendOp& op) = 0;
    virtual void recur(const RecurOp& op) = 0;
    virtual void predict(const PredictOp& op) = 0;

    /// Takes up new searches, and writes the encoder's rows for them.
    virtual void openSearches(const SearchOp& op) = 0;
    /// Writes the decoder's rows for the next step, and returns how many to compute. A backend that cannot
    /// know without waiting makes the rest blank, and returns all.
    virtual Index planSearches(const SearchOp& op) = 0;
    /// Extends or ends each search by its predictions.
    virtual void advanceSearches(const SearchOp& op) = 0;
    /// Takes back the slots of searches that are still running, and are given up.
    virtual void closeSearches(const SearchOp& op) = 0;
};

}  // namespace dragoman
