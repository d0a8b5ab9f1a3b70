#include "engine/checkpoints/containers/byte_reader.h"
#include "engine/support/json_file.h"

namespace dragoman {
namespace {

constexpr std::uint64_t maxHeaderBytes = 100'000'000;

ElementType typeNamed(const std::string& name) {
    if (name == "F32") return ElementType::Float32;
    if (name == "F16") return ElementType::Float16;
    return name == "BF16" ? ElementType::BFloat16 : ElementType::Unsupported;
}

}  // namespace

TensorFile readSafetensors(const std::filesystem::path& path) {
    const Storage file = Storage::ofFile(path);
    const auto headerSize = ByteReader(file).number<std::uint64_t>();
    if (headerSize > maxHeaderBytes) throw FileError(path, "is not a safetensors file");
    const std::uint64_t dataStart = 8 + headerSize;
    if (dataStart > file.size) throw FileError(path, "is truncated inside its header");
    const std::string text = file.part(8, headerSize).start(headerSize);
    const Json header = parseJsonObject(text, path);

    TensorFile result{.path = path};
    std::vector<std::array<std::uint64_t, 2>> ranges;
    for (const auto& [name, entry] : header.items()) {
        if (name == "__metadata__") continue;
        StoredTensor tensor{.name = name};
        try {
            tensor.type = typeNamed(entry.at("dtype").get<std::string>());
            entry.at("shape").get_to(tensor.shape);
            entry.at("data_offsets").get_to(ranges.emplace_back());
        } catch (const Json::exception&) {
            throw FileError(path, "is damaged: the entry for tensor {} is malformed", name);
        }
        const auto [begin, end] = ranges.back();
        const auto strides = denseStrides(tensor.shape);
        const std::uint64_t count =
            strides && !strides->empty() ? strides->front() * tensor.shape.front() : 1;
        const std::uint64_t bytes = count * (tensor.type == ElementType::Float32 ? 4 : 2);
        if (!strides || end < begin || (tensor.type != ElementType::Unsupported && end - begin != bytes))
            throw FileError(path, "is damaged: the size of tensor {} does not match its shape", name);
        tensor.strides = *strides;
        tensor.storage = std::make_shared<Storage>(file.part(dataStart + begin, end - begin));
        result.tensors.emplace(name, std::move(tensor));
    }

    std::ranges::sort(ranges);
    std::uint64_t covered = 0;
    for (const auto& [begin, end] : ranges) {
        if (begin != covered) throw FileError(path, "is damaged: its tensors overlap or leave a hole");
        covered = end;
    }
    const std::uint64_t present = file.size - dataStart;
    if (covered != present)
        throw FileError(path, "is {}: it has {} bytes of data, and its header lists {}",
                        covered > present ? "truncated" : "damaged", present, covered);
    return result;
}

}  // namespace dragoman
