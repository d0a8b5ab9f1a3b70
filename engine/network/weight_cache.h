#pragma once

#include <future>

#include "engine/network/packed_file.h"
#include "engine/network/weights.h"

namespace dragoman {

/// The packed files that belong to one model. They stay valid when its folder is moved.
class WeightCache {
public:
    /// Weights whose checksums are being compared on another thread, while the model's own files are read.
    using ReadAhead = std::shared_future<std::optional<PackedFile>>;
    static ReadAhead readAhead(const fs::path& cacheFolder, const fs::path& model, Precision precision);

    WeightCache(const fs::path& cacheFolder, const Checkpoint& checkpoint, ReadAhead ahead = {});

    /// Changes whenever one of the model's files does.
    static std::string keyOf(const Checkpoint& checkpoint);
    const std::string& key() const { return key_; }
    fs::path fileFor(const std::string& purpose) const { return folder_ / (purpose + ".packed"); }

    /// Opens one of its files, first calling `build` if it is absent, damaged, or has another key.
    PackedFile openOrBuild(const fs::path& path, const std::string& key,
                           const std::function<void()>& build) const;
    /// Throws, naming it, if a file has been damaged since it was opened. It is quick unless one was touched.
    void requireWhole() const;
    /// Always quick. False if a file has been touched since that.
    bool isKnownWhole() const;

    /// Maps the weights, packing them first if that has not been done.
    PackedFile map(const Checkpoint& checkpoint, Precision precision, const Progress& progress) const;
    /// The same, for a backend, which must outlive the result.
    WeightResolver open(const Checkpoint& checkpoint, Precision precision, Backend& backend,
                        const Progress& progress) const;

    // For these the model must be at its path.
    /// Deletes those of its files that are damaged or outdated, and returns their number.
    static int removeDamaged(const fs::path& cacheFolder, const fs::path& model);
    static void followRenaming(const fs::path& cacheFolder, const fs::path& model,
                               const std::string& oldName);
    static void remove(const fs::path& cacheFolder, const fs::path& model);

private:
    std::vector<std::shared_ptr<const CheckedMapping>> mappingsInUse() const;

    fs::path folder_;
    std::string key_;
    mutable std::mutex mutex_;
    mutable ReadAhead ahead_;
    mutable std::vector<std::weak_ptr<const CheckedMapping>> opened_;
};

}  // namespace dragoman
