#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kernels/tensor.h"

namespace dragoman {

enum class ElementType { Float32, Float16, BFloat16, Unsupported };

/// Bytes in a checkpoint, read on demand.
struct Storage {
    std::filesystem::path file;
    std::uint64_t size = 0;
    std::function<void(std::uint64_t offset, std::span<std::byte> bytes)> read;
};

/// A view of a storage, as a checkpoint describes it. Offsets and strides count elements.
struct StoredTensor {
    std::string name;
    std::shared_ptr<const Storage> storage;
    ElementType type = ElementType::Float32;
    Index offset = 0;
    std::vector<Index> shape;
    std::vector<Index> strides;

    /// A matrix that a reader computes.
    static StoredTensor computed(std::string name, Index columns, std::vector<float> values);

    // A vector counts as one column.
    Index rows() const { return shape.empty() ? 1 : shape[0]; }
    Index columns() const { return shape.size() < 2 ? 1 : shape[1]; }

    /// Throws unless this is a vector or matrix of floats that lies inside its storage.
    void requireReadable() const;

    /// Fills `values` with whole rows. Throws on a value that is not finite.
    void readRows(Index first, std::span<float> values) const;

    bool sameView(const StoredTensor& other) const;
};

/// The strides of a dense row-major tensor, or nothing if its shape is negative or absurd.
std::optional<std::vector<Index>> denseStrides(const std::vector<Index>& shape);

/// The tensors of one weights file.
struct TensorFile {
    std::filesystem::path path;
    std::map<std::string, StoredTensor> tensors;

    bool has(const std::string& name) const { return tensors.contains(name); }
    /// The first of these names that is present, checked to be readable.
    const StoredTensor& first(const std::vector<std::string>& names) const;
    const StoredTensor& at(const std::string& name) const { return first({name}); }
    /// Throws if the file has a tensor that the configuration rules out.
    void requireAbsent(const std::string& name) const;
};

TensorFile readSafetensors(const std::filesystem::path& path);

/// Either form of a PyTorch state dictionary.
TensorFile readTorchFile(const std::filesystem::path& path);

}  // namespace dragoman
