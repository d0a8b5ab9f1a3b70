#include "engine/checkpoints/containers/ctranslate2_binary.h"

#include <array>
#include <cmath>

#include "engine/checkpoints/containers/byte_reader.h"
#include "kernels/half.h"
#include "platform/error.h"

namespace dragoman {
namespace {

constexpr std::uint32_t newestVersion = 6;
constexpr std::uint32_t maxVariables = 50000;
constexpr float usualInt16Scale = 1000;

enum Ct2Type : std::uint8_t { Float32, Int8, Int16, Int32, Float16, BFloat16 };

/// The first models kept the names that TensorFlow gave.
std::string modernName(std::string name) {
    const auto replace = [&](std::string_view from, std::string_view to) {
        if (const auto at = name.find(from); at != std::string::npos) name.replace(at, from.size(), to);
    };
    replace("transformer/", "");
    replace(":0", "");
    replace("w_embs", "embeddings/weight");
    replace("kernel", "weight");
    replace("LayerNorm", "layer_norm");
    replace("dense", "projection");
    replace("conv1d_", "linear_");
    replace("conv1d", "linear_0");
    replace("masked_multi_head", "self_attention");
    replace("multi_head", name.starts_with("encoder") ? "self_attention" : "attention");
    return name;
}

double scalarOf(ByteReader data, std::uint8_t type) {
    switch (type) {
        case Float32:
            return data.number<float>();
        case Int8:
            return data.number<std::int8_t>();
        case Int16:
            return data.number<std::int16_t>();
        case Int32:
            return data.number<std::int32_t>();
        case Float16:
            return halfToFloat(data.number<std::uint16_t>());
        default:
            return bfloatToFloat(data.number<std::uint16_t>());
    }
}

class Reader {
public:
    explicit Reader(const std::filesystem::path& path)
        : bytes_(ByteReader::open(path)), binary_{.tensors = {.path = path}} {}

    CTranslate2Binary read() {
        const auto version = bytes_.number<std::uint32_t>();
        if (version == 0 || version > 100) fail();
        if (version > newestVersion)
            throw FileError(binary_.tensors.path, "has binary version {}, and Dragoman reads up to {}",
                            version, newestVersion);
        binary_.version = static_cast<int>(version);
        if (version >= 2) {
            binary_.spec = string();
            binary_.revision = static_cast<int>(count());
        }
        for (auto left = count(); left > 0; --left) readVariable();
        attachScales();
        for (auto left = version >= 3 ? count() : 0; left > 0; --left) readAlias();
        return std::move(binary_);
    }

private:
    [[noreturn]] void fail() const {
        throw FileError(binary_.tensors.path, "is damaged, or is not a CTranslate2 model");
    }

    std::uint32_t count() {
        const auto value = bytes_.number<std::uint32_t>();
        if (value > maxVariables) fail();
        return value;
    }

    std::string string() {
        const auto length = bytes_.number<std::uint16_t>();
        if (length == 0 || length > maxNameBytes) fail();
        return bytes_.text(length).substr(0, length - 1);
    }

    void readVariable() {
        const std::string name = binary_.revision == 1 ? modernName(string()) : string();
        std::vector<Index> shape(bytes_.number<std::uint8_t>());
        for (Index& extent : shape) extent = bytes_.number<std::uint32_t>();
        auto type = bytes_.number<std::uint8_t>();
        std::uint64_t size = bytes_.number<std::uint32_t>();
        if (binary_.version <= 3) {
            // These give the size of an element, and count elements.
            if (type != 1 && type != 2 && type != 4) fail();
            size *= type;
            type = type == 4 ? Float32 : type == 2 ? Int16 : Int8;
        }
        if (type > BFloat16) fail();
        const Storage data = bytes_.skip(size);
        if (shape.empty()) {
            binary_.scalars[name] = scalarOf(ByteReader(data), type);
            if (!(std::abs(binary_.scalars[name]) < 1e9)) fail();
            if (type == Float32 || type >= Float16) binary_.floatScalars.insert(name);
            return;
        }
        constexpr std::array types{ElementType::Float32,     ElementType::Int8,    ElementType::Int16,
                                   ElementType::Unsupported, ElementType::Float16, ElementType::BFloat16};
        binary_.tensors.tensors[name] = StoredTensor::dense(name, data, types.at(type), shape);
    }

    void attachScales() {
        auto& tensors = binary_.tensors.tensors;
        for (auto& [name, tensor] : tensors) {
            if (tensor.type != ElementType::Int8 && tensor.type != ElementType::Int16) continue;
            const auto scalar = binary_.scalars.extract(name + "_scale");
            if (const auto perRow = tensors.find(name + "_scale"); perRow != tensors.end())
                tensor.divisors = std::make_shared<StoredTensor>(perRow->second);
            else if (scalar || tensor.type == ElementType::Int16)
                tensor.divisors = std::make_shared<StoredTensor>(StoredTensor::computed(
                    name, 1, {scalar ? static_cast<float>(scalar.mapped()) : usualInt16Scale}));
        }
    }

    void readAlias() {
        const std::string alias = string();
        const std::string target = string();
        auto& tensors = binary_.tensors.tensors;
        if (binary_.scalars.contains(target)) {
            binary_.scalars[alias] = binary_.scalars[target];
            if (binary_.floatScalars.contains(target)) binary_.floatScalars.insert(alias);
        } else if (tensors.contains(target)) {
            (tensors[alias] = tensors[target]).name = alias;
        } else {
            fail();
        }
    }

    ByteReader bytes_;
    CTranslate2Binary binary_;
};

}  // namespace

CTranslate2Binary readCTranslate2Binary(const std::filesystem::path& path) {
    return Reader(path).read();
}

}  // namespace dragoman
