#pragma once

#include "platform/files.h"

namespace dragoman {

/// Reads a file from start to end, undoing gzip or zstd if it starts like either. Their checksums are
/// checked.
class Unpacker {
public:
    explicit Unpacker(const fs::path& path);
    ~Unpacker();

    bool isCompressed() const { return codec_ != nullptr; }
    /// The share of the file that has been read.
    double fraction() const;
    /// The next bytes, valid until the next call. Empty at the end.
    std::string_view next();

    class Codec;

private:
    void refill();

    File file_;
    std::uint64_t offset_ = 0;
    std::string input_;
    std::string_view unread_;
    std::string output_;
    std::unique_ptr<Codec> codec_;
};

/// As readFile(), for a file that may be compressed. The limit is on what it unpacks to.
std::string readUnpacked(const fs::path& path, std::uint64_t maxBytes);

}  // namespace dragoman
