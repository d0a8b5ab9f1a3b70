#pragma once

#include <optional>

#include "engine/checkpoints/checkpoint.h"
#include "engine/network/checked_mapping.h"
#include "engine/support/progress.h"
#include "kernels/backend.h"

namespace dragoman {

/// A disposable file of tensors in the layouts that the kernels use, ready to be mapped.
class PackedFile {
public:
    struct Entry {
        std::string name;
        Layout layout;
        WeightSource source;

        /// As tied weights do.
        bool holdsSameDataAs(const Entry& other) const;
        std::vector<std::byte> pack() const;
        /// Packs it in memory.
        Tensor adoptIn(Backend& backend) const;
    };
    using Facts = std::map<std::string, double>;

    /// Streams the entries into the file a block at a time. `key` names what they were made from.
    static void write(const fs::path& path, const std::string& key, const std::vector<Entry>& entries,
                      const Facts& facts, const Progress& progress);

    /// Reads all of it, to compare its checksums. Nothing if the file is absent or damaged.
    static std::optional<PackedFile> open(const fs::path& path);

    const std::string& key() const { return key_; }
    const std::shared_ptr<const CheckedMapping>& mapping() const { return mapping_; }

    Tensor adopt(Backend& backend, const std::string& name, const Layout& layout) const;
    bool has(const std::string& name, const Layout& layout) const;
    double fact(const std::string& name) const { return facts_.at(name); }

private:
    std::string key_;
    std::shared_ptr<const CheckedMapping> mapping_;
    std::map<std::string, std::uint64_t> offsets_;
    Facts facts_;
};

}  // namespace dragoman
