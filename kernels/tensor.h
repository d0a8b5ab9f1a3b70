#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace dragoman {

using Index = std::ptrdiff_t;

constexpr Index divideUp(Index value, Index step) {
    return (value + step - 1) / step;
}
constexpr Index roundUp(Index value, Index step) {
    return divideUp(value, step) * step;
}

/// How a matrix lies in memory. packing.h defines the int8 forms.
enum class Format { Float32, Float16, Int8Panels, Int8Rows };

struct Layout {
    Format format = Format::Float32;
    Index rows = 0;
    Index columns = 0;

    bool operator==(const Layout&) const = default;
};

/// Memory that a backend owns. Only that kind of backend knows what is inside.
class Buffer {
public:
    Buffer() = default;
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    virtual ~Buffer() = default;
};

/// A handle to a matrix in a backend's memory. An empty handle stands for an absent optional weight.
struct Tensor : Layout {
    std::shared_ptr<Buffer> buffer;

    explicit operator bool() const { return buffer != nullptr; }
};

}  // namespace dragoman
