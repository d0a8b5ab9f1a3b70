#include <re2/re2.h>

#include "engine/checkpoints/containers/byte_reader.h"
#include "engine/checkpoints/containers/zip_archive.h"
#include "platform/error.h"

namespace dragoman {
namespace {

constexpr std::uint32_t maxNpyHeaderBytes = 4096;

ElementType typeDescribed(const std::string& description) {
    if (description == "<f4") return ElementType::Float32;
    if (description == "<f2") return ElementType::Float16;
    return description == "<i1" || description == "|i1" ? ElementType::Int8 : ElementType::Unsupported;
}

StoredTensor readArray(const std::string& name, const Storage& entry) {
    const auto malformed = [&] {
        return FileError(entry.file, "is damaged: {} is not a NumPy array", printable(name));
    };
    ByteReader reader(entry);
    const std::string start = reader.text(8);
    if (!start.starts_with("\x93NUMPY")) throw malformed();
    const std::uint32_t length =
        start[6] == 1 ? reader.number<std::uint16_t>() : reader.number<std::uint32_t>();
    if (length > maxNpyHeaderBytes) throw malformed();

    static const RE2 form(
        R"(\{'descr': *'([^']*)', *'fortran_order': *(True|False), *'shape': *\(([\d, ]*)\))");
    std::string description;
    std::string order;
    std::string extents;
    if (!RE2::PartialMatch(reader.text(length), form, &description, &order, &extents)) throw malformed();
    static const RE2 number(R"( *(\d+) *,?)");
    re2::StringPiece rest = extents;
    std::vector<Index> shape;
    for (Index extent = 0; RE2::Consume(&rest, number, &extent);) shape.push_back(extent);
    if (!rest.empty()) throw malformed();
    if (order == "True") std::ranges::reverse(shape);
    const StoredTensor tensor =
        StoredTensor::dense(name, reader.skip(reader.left()), typeDescribed(description), shape);
    return order == "True" ? tensor.transposed() : tensor;
}

}  // namespace

TensorFile readNpz(const std::filesystem::path& path) {
    TensorFile file{.path = path};
    for (const auto& [entry, storage] : readZipEntries(path)) {
        if (!entry.ends_with(".npy")) continue;
        const std::string name = entry.substr(0, entry.size() - 4);
        file.tensors.emplace(name, readArray(name, storage));
    }
    return file;
}

}  // namespace dragoman
