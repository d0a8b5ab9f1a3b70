#pragma once

#include <mutex>
#include <vector>

#include "platform/files.h"

namespace dragoman {

/// A mapped file whose parts have checksums. Any thread may use it.
class CheckedMapping {
public:
    struct Part {
        std::uint64_t size = 0;
        std::uint64_t checksum = 0;
    };

    /// The parts lie end to end from the start of the file.
    CheckedMapping(File file, std::vector<Part> parts);

    static std::uint64_t checksumOf(std::span<const std::byte> part);

    const fs::path& path() const { return file_.path(); }
    const std::byte* bytes() const { return bytes_.get(); }
    /// Without reading it: whether it was whole, and has not been touched since.
    bool isKnownWhole() const;
    /// Reads it unless that is so. A damaged file is deleted, so that it is made again.
    bool isWhole() const;

private:
    bool matches() const;

    File file_;
    std::vector<Part> parts_;
    std::uint64_t size_;
    std::shared_ptr<const std::byte> bytes_;
    mutable std::mutex mutex_;
    mutable File::Stamp checked_;
    mutable bool isDamaged_ = false;
};

}  // namespace dragoman
