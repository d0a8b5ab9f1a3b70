#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "kernels/block_packing.h"

namespace dragoman {

/// Limits on what a file may say of one tensor.
inline constexpr std::size_t maxNameBytes = 1000;
inline constexpr std::size_t maxDimensions = 16;

enum class ElementType { Float32, Float16, BFloat16, Int8, Int16, Unsupported };

Index elementSize(ElementType type);

/// Bytes in a checkpoint, read on demand.
struct Storage {
    std::filesystem::path file;
    std::uint64_t size = 0;
    std::function<void(std::uint64_t offset, std::span<std::byte> bytes)> read;

    static Storage holding(std::filesystem::path origin, std::string bytes);
    /// A whole file. One that is compressed is held in memory.
    static Storage ofFile(const std::filesystem::path& path);
    /// Throws if it does not lie inside.
    Storage part(std::uint64_t start, std::uint64_t count) const;
    /// The first bytes, or all if there are fewer.
    std::string start(std::uint64_t maxBytes) const;
};

/// A view of a storage, as a checkpoint describes it. Offsets and strides count elements.
struct StoredTensor {
    std::string name;
    std::shared_ptr<const Storage> storage;
    ElementType type = ElementType::Float32;
    Index offset = 0;
    std::vector<Index> shape;
    std::vector<Index> strides;
    /// What integers are divided by: one value, or one for each row.
    std::shared_ptr<const StoredTensor> divisors;
    /// Only if the file has it in blocks of four bits: those of some rows.
    std::function<std::vector<WeightBlock>(Index first, Index count)> readFourBitRows;

    /// A dense tensor that fills the start of `storage`. Throws if its shape is absurd or does not fit.
    static StoredTensor dense(std::string name, Storage storage, ElementType type, std::vector<Index> shape);
    static StoredTensor zeros(Index count);
    /// A matrix that a reader computes.
    static StoredTensor computed(std::string name, Index columns, std::vector<float> values);

    /// Readable matrices side by side. Throws unless they have the same rows.
    static StoredTensor joinedByColumns(std::vector<StoredTensor> parts);

    // A vector counts as one column.
    Index rows() const { return shape.empty() ? 1 : shape[0]; }
    Index columns() const { return shape.size() < 2 ? 1 : shape[1]; }

    StoredTensor transposed() const;
    /// A matrix of one row as a vector.
    StoredTensor asVector() const { return shape.size() == 2 && rows() == 1 ? transposed() : *this; }
    /// Throws if it has too few rows.
    StoredTensor rowsFrom(Index first, Index count) const;

    /// Throws unless this is a vector or matrix of numbers that lies inside its storage.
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
    mutable std::set<std::string> used;  // what first() and at() have given out

    bool has(const std::string& name) const { return tensors.contains(name); }
    /// How many layers have a tensor that is named `before`, the layer's number from 0, and `after`.
    int countLayers(const std::string& before, const std::string& after) const;
    /// The first of these names that is present, checked to be readable.
    const StoredTensor& first(const std::vector<std::string>& names) const;
    const StoredTensor& at(const std::string& name) const { return first({name}); }
    /// Throws if the file has a tensor that the configuration rules out.
    void requireAbsent(const std::string& name) const;
    /// Throws if a tensor was never asked for, since the network would then run without it.
    void requireAllUsed(const std::function<bool(const StoredTensor&)>& isHarmless) const;
};

TensorFile readSafetensors(const std::filesystem::path& path);

/// Either form of a PyTorch state dictionary.
TensorFile readTorchFile(const std::filesystem::path& path);

/// A zip file of NumPy arrays.
TensorFile readNpz(const std::filesystem::path& path);

}  // namespace dragoman
