#pragma once

#include <cstdlib>
#include <memory>
#include <new>

#include "kernels/tensor.h"

namespace dragoman {

inline constexpr Index cacheLine = 64;

/// Working memory aligned to a cache line. It only grows, so a warm step allocates nothing.
template <class T>
class Scratch {
public:
    /// Room for `count` elements. Growing loses the contents.
    T* reserve(Index count) {
        if (count > capacity_) {
            const Index capacity = roundUp(count + count / 2, cacheLine);
            data_.reset(static_cast<T*>(::operator new(capacity * sizeof(T), std::align_val_t(cacheLine))));
            capacity_ = capacity;
        }
        return data();
    }

    T* data() const { return data_.get(); }

private:
    struct Free {
        void operator()(T* data) const { ::operator delete(data, std::align_val_t(cacheLine)); }
    };
    std::unique_ptr<T, Free> data_;
    Index capacity_ = 0;
};

}  // namespace dragoman
