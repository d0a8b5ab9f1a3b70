#include "engine/checkpoints/containers/marian_binary.h"

#include <algorithm>

#include "engine/checkpoints/containers/byte_reader.h"
#include "platform/error.h"

namespace dragoman {
namespace {

constexpr std::uint64_t maxItems = 20000;
constexpr std::uint64_t maxMarianDimensions = 8;

enum MarianType : std::uint64_t {
    PlainInt8 = 0x0101,
    PlainFloat16 = 0x0402,
    PlainFloat32 = 0x0404,
    BergamotInt8 = 0x4101,
    BergamotInt16 = 0x4102,
    MainlineInt8 = 0x10001,
    MainlineInt16 = 0x10002,
};

struct Item {
    std::uint64_t nameBytes = 0;
    std::uint64_t type = 0;
    std::uint64_t rank = 0;
    std::uint64_t dataBytes = 0;
    std::string name;
    std::vector<Index> shape;
};

std::vector<Item> readItems(ByteReader& reader, const std::filesystem::path& path) {
    const auto notMarian = [&] { return FileError(path, "is damaged, or is not a Marian model"); };
    const auto version = reader.number<std::uint64_t>();
    // As a zip file and a pickle start.
    if (const std::uint64_t start = version & 0xFFFFU; start == 0x4B50 || start == 0x0280)
        throw FileError(path,
                        "is not a Marian model. If it is from fairseq or OpenNMT-py, end its name in .pt");
    if (version != 1) throw notMarian();
    const auto count = reader.number<std::uint64_t>();
    if (count > maxItems) throw notMarian();
    std::vector<Item> items(count);
    for (Item& item : items) {
        for (std::uint64_t* field : {&item.nameBytes, &item.type, &item.rank, &item.dataBytes})
            *field = reader.number<std::uint64_t>();
        if (item.nameBytes < 2 || item.nameBytes > maxNameBytes || item.rank > maxMarianDimensions)
            throw notMarian();
    }
    for (Item& item : items) item.name = reader.text(item.nameBytes).substr(0, item.nameBytes - 1);
    for (Item& item : items)
        while (item.shape.size() < item.rank) item.shape.push_back(reader.number<std::int32_t>());
    reader.skip(reader.number<std::uint64_t>());
    return items;
}

/// Whole numbers, and then the one factor that they were multiplied by.
StoredTensor quantized(const Item& item, const Storage& data) {
    const ElementType type = item.type % 0x100 == 1 ? ElementType::Int8 : ElementType::Int16;
    const bool isTransposed = item.name.find("Wemb") == std::string::npos;
    std::vector<Index> shape = item.shape;
    if (isTransposed) std::ranges::reverse(shape);
    StoredTensor tensor = StoredTensor::dense(item.name, data, type, shape);
    const Index bytes = (shape.empty() ? 1 : tensor.strides.front() * shape.front()) * elementSize(type);
    tensor.divisors = std::make_shared<StoredTensor>(
        StoredTensor::dense(item.name, data.part(bytes, 4), ElementType::Float32, {1}));
    return isTransposed ? tensor.transposed() : tensor;
}

StoredTensor tensorOf(const Item& item, const Storage& data) {
    switch (item.type) {
        case PlainInt8:
            return StoredTensor::dense(item.name, data, ElementType::Int8, item.shape);
        case PlainFloat16:
            return StoredTensor::dense(item.name, data, ElementType::Float16, item.shape);
        case PlainFloat32:
            return StoredTensor::dense(item.name, data, ElementType::Float32, item.shape);
        case BergamotInt8:
        case BergamotInt16:
        case MainlineInt8:
        case MainlineInt16:
            return quantized(item, data);
        default:
            throw FileError(data.file,
                            "holds {} in a form that is packed for one kind of processor (type 0x{:X}), "
                            "which Dragoman does not read; use the model's .npz file",
                            printable(item.name), item.type);
    }
}

}  // namespace

MarianBinary readMarianBinary(const std::filesystem::path& path) {
    ByteReader reader = ByteReader::open(path);
    MarianBinary binary{{.path = path}};
    for (const Item& item : readItems(reader, path)) {
        const Storage data = reader.skip(item.dataBytes);
        // Fixed scales for activations, which the network finds for each row instead.
        if (item.name.ends_with("_QuantMultA")) continue;
        binary.isFromBergamot |= item.type == BergamotInt8 || item.type == BergamotInt16;
        binary.tensors.tensors.emplace(item.name, tensorOf(item, data));
    }
    return binary;
}

}  // namespace dragoman
