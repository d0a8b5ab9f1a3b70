#pragma once

#include <cmath>
#include <random>

#include "kernels/half.h"
#include "kernels/packing.h"
#include "kernels/transfers.h"

namespace dragoman {

/// Seeded operands in a backend's memory.
class Operands {
public:
    using Values = std::vector<float>;

    /// For Float16 weights, all values are exact in float16, so that rounding them cannot reorder results.
    explicit Operands(Backend& backend, Format weights = Format::Float32)
        : backend_(backend), arrays_(backend), rounds_(weights == Format::Float16) {}

    Values values(Index count, float spread = 1) {
        Values drawn(count);
        for (float& value : drawn) {
            value = std::normal_distribution<float>(0, spread)(random_);
            if (rounds_) value = halfToFloat(floatToHalf(value));
        }
        return drawn;
    }

    Tensor packed(const Layout& layout, const Values& values) {
        const auto bytes = std::make_shared<std::vector<std::byte>>(byteSize(layout));
        packRows(layout, 0, values, bytes->data());
        return backend_.adopt(layout, {bytes, bytes->data()});
    }

    Tensor tensor(const Layout& layout, float spread = 1) {
        return packed(layout, values(layout.rows * layout.columns, spread));
    }

    template <class T>
    DeviceSpan<T> array(const std::vector<T>& values) {
        const DeviceSpan<T> resident = arrays_.make<T>(std::ssize(values));
        upload(backend_, values, resident);
        return resident;
    }

    Projection projection(const Layout& layout) {
        return {tensor(layout, 1 / std::sqrt(static_cast<float>(layout.columns))),
                tensor({Format::Float32, layout.rows, 1})};
    }

    Norm norm(NormKind kind, Index width) {
        return {kind, 1e-5F, tensor({Format::Float32, width, 1}),
                kind == NormKind::Layer ? tensor({Format::Float32, width, 1}) : Tensor{}};
    }

    int below(Index limit) { return static_cast<int>(random_() % limit); }

    /// One after another.
    Values read(std::initializer_list<Tensor> tensors) {
        Values all;
        for (const Tensor& tensor : tensors) {
            all.resize(all.size() + tensor.rows * tensor.columns);
            download(backend_, tensor, std::span(all).last(tensor.rows * tensor.columns));
        }
        return all;
    }

    /// Each token, then its score.
    Values read(DeviceSpan<ScoredToken> results) {
        std::vector<ScoredToken> copy(results.size());
        download(backend_, results, copy);
        Values flat;
        for (const auto& [token, score] : copy) flat.insert(flat.end(), {static_cast<float>(token), score});
        return flat;
    }

private:
    Backend& backend_;
    DeviceArrays arrays_;
    bool rounds_;
    std::mt19937 random_{2024};
};

}  // namespace dragoman
