#pragma once

#include "engine/network/packed_file.h"
#include "engine/network/weights.h"

namespace dragoman {

/// The packed files that belong to one model's folder. They stay valid when the folder is moved.
class WeightCache {
public:
    WeightCache(const fs::path& cacheFolder, const fs::path& modelFolder);

    /// Changes whenever a file in the model's folder does.
    const std::string& key() const { return key_; }
    fs::path fileFor(const std::string& purpose) const { return folder_ / (purpose + ".packed"); }

    /// Maps the weights, packing them first if that has not been done.
    Weights load(const Checkpoint& checkpoint, Precision precision, Backend& backend,
                 const Progress& progress) const;

    void remove() const;

private:
    fs::path folder_;
    std::string key_;
};

}  // namespace dragoman
