#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace dragoman {

using Index = std::ptrdiff_t;

constexpr Index divideUp(Index value, Index step) {
    return (value + step - 1) / step;
}
constexpr Index roundUp(Index value, Index step) {
    return divideUp(value, step) * step;
}

/// How a matrix lies in memory. packing.h defines the int8 forms, and block_packing.h those of blocks.
enum class Format { Float32, Float16, Int8Panels, Int8Rows, Int8, Blocks8, Blocks4 };

constexpr bool hasBlocks(Format format) {
    return format == Format::Blocks8 || format == Format::Blocks4;
}

struct Layout {
    Format format = Format::Float32;
    Index rows = 0;
    Index columns = 0;

    bool operator==(const Layout&) const = default;
};

/// A span of a backend's memory. Anyone may cut it up, but only that backend may look inside.
template <class T>
using DeviceSpan = std::span<T>;

/// Memory that a backend owns.
class Buffer {
public:
    explicit Buffer(DeviceSpan<std::byte> memory) : bytes(memory) {}
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    virtual ~Buffer() = default;

    const DeviceSpan<std::byte> bytes;
};

/// A handle to a matrix in a backend's memory. An empty handle stands for an absent optional weight.
struct Tensor : Layout {
    std::shared_ptr<Buffer> buffer;

    explicit operator bool() const { return buffer != nullptr; }

    /// Its address in the backend's memory, or null for an empty handle.
    template <class T = float>
    T* data() const {
        return buffer ? reinterpret_cast<T*>(buffer->bytes.data()) : nullptr;
    }
};

}  // namespace dragoman
