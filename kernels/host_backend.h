#pragma once

#include <algorithm>
#include <limits>

#include "kernels/backend.h"

namespace dragoman {

/// The memory behind a host backend's tensor, or null for an empty handle.
template <class T = float>
T* hostData(const Tensor& tensor) {
    return tensor.data<T>();
}

template <class T = float>
T* hostRow(const Tensor& tensor, Index row) {
    return tensor.data<T>() + row * tensor.columns;
}

inline Index recordedKeys(const AttendOp& op, Index row) {
    return (op.record->keys.empty() ? op.keys : op.record->keys)[row].count;
}

/// Where a head's attention weights go, or null if they are not wanted.
inline float* recordedWeights(const AttendOp& op, Index row, Index head) {
    if (op.record == nullptr || op.record->planes[head] < 0 || op.record->starts[row] < 0) return nullptr;
    return &op.record->weights[op.record->starts[row] + op.record->planes[head] * recordedKeys(op, row)];
}

/// The row of the distance vectors that a query uses for one of its keys.
inline Index distanceRow(const AttendOp& op, Index row, Index key) {
    const Index reach = op.distanceVectors->keys.rows / 2;
    return reach + std::clamp(key - op.positions[row], -reach, reach);
}

/// What backends that compute in the process's own memory share.
class HostBackend : public Backend {
public:
    BatchLimits batchLimits() const override { return {}; }
    Index freeMemory() const override { return std::numeric_limits<Index>::max(); }
    /// Pages cost memory only once they are written, so a cache can be sized for the worst case.
    Tensor allocate(const Layout& layout) override;
    Tensor adopt(const Layout& layout, std::shared_ptr<const std::byte> bytes) override;
    void reserve(const OperandLimits& /*limits*/) override {}
    void upload(std::span<const std::byte> from, DeviceSpan<std::byte> to) override;
    void download(std::span<const Download> parts) override;
    StepKind replay(std::unique_ptr<CapturedGraph>& /*graph*/, const std::function<void()>& step) override {
        step();
        return StepKind::Plain;
    }
    void embed(const EmbedOp& op) override;
    void rotate(const RotaryOp& op) override;
    void openSearches(const SearchOp& op) override;
    Index planSearches(const SearchOp& op) override;
    void advanceSearches(const SearchOp& op) override;
    void closeSearches(const SearchOp& op) override;
};

}  // namespace dragoman
