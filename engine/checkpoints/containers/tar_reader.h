#pragma once

#include <optional>

#include "engine/checkpoints/stored_tensor.h"
#include "engine/support/unpacker.h"

struct archive;

namespace dragoman {

/// Goes through a tar file, which may be compressed with gzip or zstd.
class TarReader {
public:
    struct Entry {
        std::string name;
        bool isPlainFile = false;
    };

    explicit TarReader(const fs::path& file);
    TarReader(const TarReader&) = delete;
    TarReader& operator=(const TarReader&) = delete;

    /// Nothing at the end, where a compressed file's checksum is checked.
    std::optional<Entry> next();
    /// The next bytes of the entry, valid until the next call. Empty at its end.
    std::string_view read();
    /// All of the entry: where it lies, or in memory if the file is compressed. Throws past
    /// `maxBytesInMemory`.
    Storage storage(std::uint64_t maxBytesInMemory);
    double fraction() const;

private:
    template <class Status>
    Status checked(Status status) const;

    fs::path path_;
    Unpacker unpacker_;
    std::exception_ptr failure_;
    std::unique_ptr<archive, int (*)(archive*)> tar_;
    std::uint64_t entryBytes_ = 0;
    std::string block_;
};

}  // namespace dragoman
