#include "engine/checkpoints/stored_tensor.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "engine/support/unpacker.h"
#include "kernels/half.h"
#include "platform/error.h"

namespace dragoman {
namespace {

// Keeps products of an extent and a stride far from overflow.
constexpr Index maxExtent = Index{1} << 30;
constexpr Index maxElements = Index{1} << 40;

template <class Element, class Convert>
void gather(const std::byte* bytes, Index stride, std::span<float> row, Convert convert) {
    const auto convertAll = [&](auto step) {
        for (Index i = 0; i < std::ssize(row); ++i) {
            Element element;
            std::memcpy(&element, bytes + i * step * sizeof element, sizeof element);
            row[i] = convert(element);
        }
    };
    // A constant stride lets the compiler vectorise.
    stride == 1 ? convertAll(std::integral_constant<Index, 1>()) : convertAll(stride);
}

}  // namespace

Index elementSize(ElementType type) {
    return type == ElementType::Float32 ? 4 : type == ElementType::Int8 ? 1 : 2;
}

Storage Storage::holding(std::filesystem::path origin, std::string bytes) {
    const auto held = std::make_shared<std::string>(std::move(bytes));
    return {std::move(origin), held->size(), [held](std::uint64_t at, std::span<std::byte> into) {
                held->copy(reinterpret_cast<char*>(into.data()), into.size(), at);
            }};
}

Storage Storage::ofFile(const fs::path& path) {
    // Only small models are published compressed. Importing a larger one unpacks it to the disk.
    constexpr std::uint64_t maxUnpackedBytes = 256'000'000;
    if (Unpacker(path).isCompressed()) return holding(path, readUnpacked(path, maxUnpackedBytes));
    const auto file = std::make_shared<const File>(path);
    return {path, file->size(), std::bind_front(&File::read, file)};
}

Storage Storage::part(std::uint64_t start, std::uint64_t count) const {
    if (start > size || count > size - start) throw FileError(file, "is truncated");
    return {file, count, [whole = read, start](std::uint64_t at, std::span<std::byte> bytes) {
                whole(start + at, bytes);
            }};
}

std::string Storage::start(std::uint64_t maxBytes) const {
    std::string bytes(std::min(size, maxBytes), '\0');
    read(0, std::as_writable_bytes(std::span(bytes)));
    return bytes;
}

StoredTensor StoredTensor::dense(std::string name, Storage storage, ElementType type,
                                 std::vector<Index> shape) {
    auto strides = denseStrides(shape);
    const Index count = strides && !shape.empty() ? strides->front() * shape.front() : 1;
    if (!strides ||
        (type != ElementType::Unsupported && std::cmp_greater(count * elementSize(type), storage.size)))
        throw FileError(storage.file, "is damaged: the size of tensor {} does not match its shape",
                        printable(name));
    return {std::move(name),    std::make_shared<Storage>(std::move(storage)), type, 0, std::move(shape),
            std::move(*strides)};
}

StoredTensor StoredTensor::zeros(Index count) {
    return computed("zeros", 1, std::vector<float>(count));
}

StoredTensor StoredTensor::transposed() const {
    StoredTensor view = *this;
    std::ranges::reverse(view.shape);
    std::ranges::reverse(view.strides);
    return view;
}

StoredTensor StoredTensor::rowsFrom(Index first, Index count) const {
    if (first + count > rows() || (divisors && divisors->rows() > 1))
        throw FileError(storage->file, "does not match the model's configuration: {} lacks {} rows of floats",
                        name, first + count);
    StoredTensor view = *this;
    view.offset += first * strides[0];
    view.shape[0] = count;
    return view;
}

StoredTensor StoredTensor::computed(std::string name, Index columns, std::vector<float> values) {
    const Index rows = std::ssize(values) / columns;
    auto storage = std::make_shared<Storage>();
    storage->size = values.size() * sizeof(float);
    storage->read = [held = std::move(values)](std::uint64_t at, std::span<std::byte> bytes) {
        std::memcpy(bytes.data(), std::as_bytes(std::span(held)).subspan(at).data(), bytes.size());
    };
    return {.name = std::move(name), .storage = storage, .shape = {rows, columns}, .strides = {columns, 1}};
}

StoredTensor StoredTensor::joinedByColumns(std::vector<StoredTensor> parts) {
    const StoredTensor first = parts.front();
    Index width = 0;
    for (const StoredTensor& part : parts) {
        if (part.rows() != first.rows())
            throw FileError(first.storage->file, "is damaged: the parts of {} do not fit together",
                            first.name);
        width += part.columns();
    }
    const auto rowBytes = static_cast<std::uint64_t>(width) * sizeof(float);
    // readRows() asks only for whole rows.
    const auto read = [parts = std::move(parts), rowBytes](std::uint64_t at, std::span<std::byte> bytes) {
        std::size_t start = 0;
        for (const StoredTensor& part : parts) {
            std::vector<float> values(bytes.size() / rowBytes * part.columns());
            part.readRows(static_cast<Index>(at / rowBytes), values);
            const std::size_t size = part.columns() * sizeof(float);
            for (std::size_t row = 0; row < bytes.size() / rowBytes; ++row)
                std::memcpy(&bytes[row * rowBytes + start], &values[row * part.columns()], size);
            start += size;
        }
    };
    return dense(first.name, {first.storage->file, first.rows() * rowBytes, read}, ElementType::Float32,
                 {first.rows(), width});
}

void StoredTensor::requireReadable() const {
    if (type == ElementType::Unsupported || (type >= ElementType::Int8 && !divisors))
        throw FileError(storage->file, "tensor {} is not float32, float16 or bfloat16", name);
    if (shape.empty() || shape.size() > 2 || strides.size() != shape.size())
        throw FileError(storage->file, "tensor {} is neither a vector nor a matrix", name);
    bool inside = offset >= 0 && offset <= maxElements;
    Index last = offset;
    for (std::size_t i = 0; inside && i < shape.size(); ++i) {
        inside = shape[i] > 0 && shape[i] <= maxExtent && strides[i] >= 0 && strides[i] <= maxExtent;
        if (inside) last += (shape[i] - 1) * strides[i];
    }
    const auto available = static_cast<Index>(storage->size / elementSize(type));
    if (!inside || last >= available || rows() * columns() > available)
        throw FileError(storage->file, "is damaged: tensor {} lies outside its data", name);
    if (!divisors) return;
    divisors->requireReadable();
    if (divisors->columns() != 1 || (divisors->rows() != 1 && divisors->rows() != rows()))
        throw FileError(storage->file, "is damaged: the scales of tensor {} do not match its shape", name);
}

void StoredTensor::readRows(Index first, std::span<float> values) const {
    const Index width = columns();
    const Index count = std::ssize(values) / width;
    const Index step = shape.size() < 2 ? 1 : strides[1];
    const Index size = elementSize(type);
    std::vector<std::byte> bytes(((count - 1) * strides[0] + (width - 1) * step + 1) * size);
    storage->read((offset + first * strides[0]) * size, bytes);
    std::vector<float> scales(!divisors ? 0 : divisors->rows() == 1 ? 1 : count);
    if (divisors) divisors->readRows(divisors->rows() == 1 ? 0 : first, scales);
    for (Index i = 0; i < count; ++i) {
        const auto divided = [&](int value) {
            return static_cast<float>(value) / scales[scales.size() == 1 ? 0 : i];
        };
        const std::byte* start = &bytes[i * strides[0] * size];
        const auto row = values.subspan(i * width, width);
        if (type == ElementType::Float32) gather<float>(start, step, row, std::identity());
        if (type == ElementType::Float16)
            gather<std::uint16_t>(start, step, row, [](std::uint16_t half) { return halfToFloat(half); });
        if (type == ElementType::BFloat16)
            gather<std::uint16_t>(start, step, row, [](std::uint16_t bits) { return bfloatToFloat(bits); });
        if (type == ElementType::Int8) gather<std::int8_t>(start, step, row, divided);
        if (type == ElementType::Int16) gather<std::int16_t>(start, step, row, divided);
    }
    if (std::ranges::count_if(values, [](float value) { return std::isfinite(value); }) != std::ssize(values))
        throw FileError(storage->file, "is damaged: tensor {} holds a value that is not a finite number",
                        name);
}

bool StoredTensor::sameView(const StoredTensor& other) const {
    return storage == other.storage && offset == other.offset && shape == other.shape &&
           strides == other.strides;
}

std::optional<std::vector<Index>> denseStrides(const std::vector<Index>& shape) {
    std::vector<Index> strides(shape.size());
    Index stride = 1;
    for (std::size_t i = shape.size(); i-- > 0;) {
        strides[i] = stride;
        if (shape[i] < 0 || __builtin_mul_overflow(stride, shape[i], &stride) || stride > maxElements)
            return {};
    }
    return strides;
}

int TensorFile::countLayers(const std::string& before, const std::string& after) const {
    int count = 0;
    while (has(fmt::format("{}{}{}", before, count, after))) ++count;
    return count;
}

const StoredTensor& TensorFile::first(const std::vector<std::string>& names) const {
    for (const std::string& name : names) {
        const auto found = tensors.find(name);
        if (found == tensors.end()) continue;
        found->second.requireReadable();
        used.insert(name);
        return found->second;
    }
    throw FileError(path, "does not match the model's configuration: it has no tensor {}", names.front());
}

void TensorFile::requireAbsent(const std::string& name) const {
    if (has(name))
        throw FileError(path, "does not match the model's configuration, which has no place for {}", name);
}

void TensorFile::requireAllUsed(const std::function<bool(const StoredTensor&)>& isHarmless) const {
    for (const auto& [name, tensor] : tensors)
        if (!used.contains(name) && !isHarmless(tensor))
            throw FileError(
                path, "has {}, which Dragoman does not implement, or the configuration has no place for",
                printable(name));
}

}  // namespace dragoman
