#pragma once

#include "engine/checkpoints/stored_tensor.h"
#include "platform/files.h"

namespace dragoman {

/// `size` bytes of `file` from `start` on.
inline Storage storageIn(const std::shared_ptr<const File>& file, std::uint64_t start, std::uint64_t size) {
    return {file->path(), size, [file, start](std::uint64_t offset, std::span<std::byte> bytes) {
                file->read(start + offset, bytes);
            }};
}

/// A little-endian 64-bit count.
inline std::uint64_t readCount(const File& file, std::uint64_t offset) {
    std::uint64_t count = 0;
    file.read(offset, std::as_writable_bytes(std::span(&count, 1)));
    return count;
}

}  // namespace dragoman
