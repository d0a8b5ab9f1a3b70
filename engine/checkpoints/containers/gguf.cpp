#include "engine/checkpoints/containers/gguf.h"

#include <cstring>
#include <utility>

#include "engine/checkpoints/containers/ggml_blocks.h"

namespace dragoman {
namespace {

constexpr std::uint64_t maxGgufHeaderBytes = 64'000'000;
constexpr std::uint64_t maxGgufValues = 4'000'000;
constexpr std::uint64_t maxGgufEntries = 100'000;

/// A header has up to a million small values, so it is read ahead.
class GgufHeader {
public:
    explicit GgufHeader(const Storage& file) : file_(file) {}

    std::uint64_t position() const { return position_; }

    template <class T>
    T number() {
        T value{};
        std::memcpy(&value, take(sizeof value).data(), sizeof value);
        return value;
    }

    std::string text() { return std::string(take(number<std::uint64_t>())); }

    std::uint64_t count(std::uint64_t maximum) {
        const auto value = number<std::uint64_t>();
        if (value > maximum) throw tooLarge();
        return value;
    }

    Json value() {
        constexpr std::uint32_t arrayType = 9;
        const auto type = number<std::uint32_t>();
        if (type != arrayType) return scalar(type);
        const auto itemType = number<std::uint32_t>();
        const std::uint64_t size = count(valuesLeft_);
        valuesLeft_ -= size;
        Json items = Json::array();
        while (items.size() < size) items.push_back(scalar(itemType));
        return items;
    }

private:
    FileError tooLarge() const {
        return {file_.file, "is damaged, or its header is larger than any model's"};
    }

    std::string_view take(std::uint64_t size) {
        constexpr std::uint64_t ahead = 1 << 20;
        if (size > file_.size - position_) throw FileError(file_.file, "is truncated inside its header");
        if (size > maxGgufHeaderBytes - position_) throw tooLarge();
        if (position_ + size > start_ + held_.size()) {
            start_ = position_;
            held_ = file_.part(start_, file_.size - start_).start(std::max(size, ahead));
        }
        return std::string_view(held_).substr(std::exchange(position_, position_ + size) - start_, size);
    }

    static Json finite(double value) { return std::isfinite(value) ? Json(value) : Json(); }

    Json scalar(std::uint32_t type) {
        switch (type) {
            case 0:
                return number<std::uint8_t>();
            case 1:
                return number<std::int8_t>();
            case 2:
                return number<std::uint16_t>();
            case 3:
                return number<std::int16_t>();
            case 4:
                return number<std::uint32_t>();
            case 5:
                return number<std::int32_t>();
            case 6:
                return finite(number<float>());
            case 7:
                return number<std::uint8_t>() != 0;
            case 8:
                return text();
            case 10:
                return number<std::uint64_t>();
            case 11:
                return number<std::int64_t>();
            case 12:
                return finite(number<double>());
            default:
                throw FileError(file_.file, "is damaged: its header has a value of type {}", type);
        }
    }

    const Storage& file_;
    std::uint64_t position_ = 0;
    std::uint64_t start_ = 0;  // of `held_`
    std::string held_;
    std::uint64_t valuesLeft_ = maxGgufValues;
};

struct GgufTensorEntry {
    std::string name;
    std::vector<Index> shape;
    std::uint32_t type = 0;
    std::uint64_t offset = 0;
};

GgufTensorEntry readTensorEntry(GgufHeader& header, const std::filesystem::path& path) {
    GgufTensorEntry entry{printable(header.text())};
    const auto rank = header.number<std::uint32_t>();
    if (rank > maxDimensions) throw FileError(path, "is damaged: tensor {} has an absurd shape", entry.name);
    for (std::uint32_t i = 0; i < rank; ++i) entry.shape.insert(entry.shape.begin(), header.number<Index>());
    entry.type = header.number<std::uint32_t>();
    entry.offset = header.number<std::uint64_t>();
    return entry;
}

}  // namespace

GgufFile readGguf(const Storage& file) {
    if (file.start(4) != "GGUF") throw FileError(file.file, "is not a GGUF file");
    GgufHeader header(file);
    header.number<std::uint32_t>();
    if (const auto version = header.number<std::uint32_t>(); version != 2 && version != 3)
        throw FileError(file.file, "is of GGUF version {}, and Dragoman reads 2 and 3, little-endian",
                        version);
    const std::uint64_t tensors = header.count(maxGgufEntries);
    Json values = Json::object();
    for (std::uint64_t left = header.count(maxGgufEntries); left > 0; --left) {
        const std::string key = header.text();
        values[key] = header.value();
    }
    std::vector<GgufTensorEntry> entries;
    while (entries.size() < tensors) entries.push_back(readTensorEntry(header, file.file));

    GgufFile whole{{file.file, std::move(values)}, {.path = file.file}};
    const auto start = static_cast<std::uint64_t>(roundUp(
        static_cast<Index>(header.position()), whole.metadata.integer("general.alignment", 1, 1 << 20, 32)));
    for (GgufTensorEntry& entry : entries) {
        const Storage data = file.part(start, file.size - start);
        whole.tensors.tensors[entry.name] =
            ggmlTensor(entry.name, data.part(entry.offset, data.size - entry.offset), entry.type,
                       std::move(entry.shape));
    }
    return whole;
}

}  // namespace dragoman
