#pragma once

#include <mutex>

#include "engine/api/options.h"
#include "engine/devices/device_plan.h"
#include "engine/preparation/mixed_precision.h"

namespace dragoman {

/// A model's weights and tokenizers in one precision, which all its directions share. Any thread may use it.
class PreparedModel {
public:
    /// Slow the first time; later it only maps files. A model that lacks the direction, or cannot fit in
    /// memory, is refused before that.
    PreparedModel(Checkpoint checkpoint, const ModelRequest& request, const Progress& progress,
                  WeightCache::ReadAhead ahead = {});
    /// Reads the model's files for that, and compares those of an installed one with their checksums.
    /// `makeRoom` is called before the weights are used.
    static std::shared_ptr<const PreparedModel> open(
        const ModelRequest& request, const Progress& progress,
        const std::function<void(const ModelSpec&)>& makeRoom = {});

    /// False if another program has touched its files, or its prepared weights. It reads none of them.
    bool isCurrent() const;

    std::string name() const;
    const Checkpoint& checkpoint() const { return checkpoint_; }
    const WeightCache& cache() const { return cache_; }
    const Weights& weights() const { return mixed_.weights; }
    const MixedWeights& mixture() const { return mixed_; }
    std::uint64_t bytes() const { return bytes_; }
    /// Null if the model has none. It is read when it is first asked for.
    const Shortlist* shortlist() const;

    /// Slow the first time for each card. Throws if a GPU was asked for, and cannot be had.
    DevicePlan planDevices(const ModelRequest& request, const Progress& progress) const;

    /// Throws, naming what it has, if the model has nothing near `wanted`.
    Direction directionFor(const Direction& wanted) const;

private:
    Checkpoint checkpoint_;
    WeightCache cache_;
    MixedWeights mixed_;
    std::uint64_t bytes_;
    mutable std::mutex mutex_;
    mutable std::optional<Shortlist> shortlist_;
};

/// Throws, with both sizes, if a model needs more memory than the computer has.
void requireMemoryFor(const ModelSpec& spec, Precision precision, const std::string& name);

}  // namespace dragoman
