#pragma once

#include "engine/checkpoints/stored_tensor.h"

namespace dragoman {

/// Reads little-endian values one after another. Whatever runs past the end throws before it allocates.
class ByteReader {
public:
    explicit ByteReader(Storage storage) : storage_(std::move(storage)) {}
    static ByteReader open(const std::filesystem::path& path) { return ByteReader(Storage::ofFile(path)); }

    std::uint64_t left() const { return storage_.size - position_; }

    /// Passes over some bytes, which can be read later.
    Storage skip(std::uint64_t count) {
        Storage part = storage_.part(position_, count);
        position_ += count;
        return part;
    }

    std::string text(std::uint64_t count) { return skip(count).start(count); }

    template <class T>
    T number() {
        T value{};
        skip(sizeof value).read(0, std::as_writable_bytes(std::span(&value, 1)));
        return value;
    }

private:
    Storage storage_;
    std::uint64_t position_ = 0;
};

}  // namespace dragoman
