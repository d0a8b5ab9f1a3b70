#pragma once

#include "kernels/backend.h"

namespace dragoman {

/// Arrays in a backend's memory that last as long as this does.
class DeviceArrays {
public:
    explicit DeviceArrays(Backend& backend) : backend_(backend) {}

    template <class T>
    DeviceSpan<T> make(Index count) {
        const Index floats = divideUp(count * Index{sizeof(T)}, sizeof(float));
        const Tensor& tensor = tensors_.emplace_back(backend_.allocate({Format::Float32, 1, floats}));
        return {tensor.data<T>(), static_cast<std::size_t>(count)};
    }

private:
    Backend& backend_;
    std::vector<Tensor> tensors_;
};

/// Fills the start of `to`.
template <class T>
void upload(Backend& backend, std::span<const std::type_identity_t<T>> from, DeviceSpan<T> to) {
    backend.upload(std::as_bytes(from), std::as_writable_bytes(to.first(from.size())));
}

/// Fills `to` from the start of `from`.
template <class T>
void download(Backend& backend, DeviceSpan<T> from, std::span<std::remove_const_t<T>> to) {
    const Download part{std::as_bytes(from.first(to.size())), to.data()};
    backend.download({&part, 1});
}

inline void download(Backend& backend, const Tensor& from, std::span<float> to) {
    download(backend, DeviceSpan<float>(from.data(), to.size()), to);
}

}  // namespace dragoman
