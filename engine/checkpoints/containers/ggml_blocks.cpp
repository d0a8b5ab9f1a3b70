#include "engine/checkpoints/containers/ggml_blocks.h"

#include <cstring>
#include <utility>

#include "kernels/half.h"
#include "platform/error.h"

namespace dragoman {
namespace {

using RawBytes = const std::uint8_t*;

/// 32 weights, each a scale times its level, plus an offset.
struct DecodedBlock : WeightBlock {
    float secondScale = 0;  // of the last 16, which only Q6_K has apart
    int levelOfZero = 0;
};

float halfIn(RawBytes bytes) {
    return halfToFloat(static_cast<std::uint16_t>(bytes[0] | bytes[1] << 8U));
}

template <class Level>
DecodedBlock blockOf(float scale, float offset, int zero, const Level& level) {
    DecodedBlock block{{scale, offset}, scale, zero};
    for (unsigned i = 0; i < blockColumns; ++i) block.levels[i] = static_cast<std::uint8_t>(level(i));
    return block;
}

DecodedBlock decodeQ8(RawBytes bytes, unsigned /*part*/) {
    return blockOf(halfIn(bytes), 0, 128, [&](unsigned i) { return bytes[2 + i] ^ 0x80U; });
}

/// Q4_0, Q4_1, Q5_0 and Q5_1.
template <int Bits, bool HasOffset>
DecodedBlock decodeSmall(RawBytes bytes, unsigned /*part*/) {
    RawBytes high = bytes + (HasOffset ? 4 : 2);
    RawBytes low = high + (Bits == 5 ? 4 : 0);
    return blockOf(
        halfIn(bytes), HasOffset ? halfIn(bytes + 2) : 0, HasOffset ? 0 : 1 << (Bits - 1), [&](unsigned i) {
            return (low[i % 16] >> i / 16 * 4 & 15U) | (Bits == 5 ? (high[i / 8] >> i % 8 & 1U) << 4U : 0);
        });
}

/// Q4_K and Q5_K, whose eight blocks have scales and minimums of six bits.
template <int Bits>
DecodedBlock decodeK(RawBytes bytes, unsigned part) {
    RawBytes packed = bytes + 4;
    const unsigned scale =
        part < 4 ? packed[part] & 63U : (packed[part + 4] & 15U) | packed[part - 4] >> 6U << 4U;
    const unsigned minimum =
        part < 4 ? packed[part + 4] & 63U : packed[part + 4] >> 4U | packed[part] >> 6U << 4U;
    RawBytes high = bytes + 16;
    RawBytes low = high + (Bits == 5 ? 32 : 0) + part / 2 * 32;
    return blockOf(halfIn(bytes) * static_cast<float>(scale),
                   -halfIn(bytes + 2) * static_cast<float>(minimum), 0, [&](unsigned i) {
                       return (low[i] >> part % 2 * 4 & 15U) | (Bits == 5 ? (high[i] >> part & 1U) << 4U : 0);
                   });
}

DecodedBlock decodeQ6(RawBytes bytes, unsigned part) {
    const auto scaleOf = [&](unsigned half) {
        return halfIn(bytes + 208) *
               static_cast<float>(static_cast<std::int8_t>(bytes[192 + 2 * part + half]));
    };
    RawBytes low = bytes + part / 4 * 64 + part % 2 * 32;
    RawBytes high = bytes + 128 + part / 4 * 32;
    DecodedBlock block = blockOf(scaleOf(0), 0, 32, [&](unsigned i) {
        return (low[i] >> part % 4 / 2 * 4 & 15U) | (high[i] >> part % 4 * 2 & 3U) << 4U;
    });
    block.secondScale = scaleOf(1);
    return block;
}

struct QuantizedType {
    std::uint32_t id;
    Index weights;  // that are stored together
    Index bytes;    // of those
    bool isFourBit;
    DecodedBlock (*decode)(RawBytes bytes, unsigned part);
};

constexpr std::array<QuantizedType, 8> quantizedTypes{{{2, 32, 18, true, decodeSmall<4, false>},
                                                       {3, 32, 20, true, decodeSmall<4, true>},
                                                       {6, 32, 22, false, decodeSmall<5, false>},
                                                       {7, 32, 24, false, decodeSmall<5, true>},
                                                       {8, 32, 34, false, decodeQ8},
                                                       {12, 256, 144, true, decodeK<4>},
                                                       {13, 256, 176, false, decodeK<5>},
                                                       {14, 256, 210, false, decodeQ6}}};

/// A quantised matrix in a file.
struct QuantizedMatrix {
    std::string name;
    Storage data;
    QuantizedType type;
    Index columns = 0;

    Index rowBytes() const { return columns / type.weights * type.bytes; }

    template <class Take>
    void forEachBlock(Index firstRow, Index rows, const Take& take) const {
        std::vector<std::uint8_t> bytes(rows * rowBytes());
        data.read(firstRow * rowBytes(), std::as_writable_bytes(std::span(bytes)));
        for (Index at = 0; at < std::ssize(bytes); at += type.bytes)
            for (unsigned part = 0; part < type.weights / blockColumns; ++part)
                take(type.decode(&bytes[at], part));
    }

    /// StoredTensor::readRows() asks only for whole rows.
    void readFloats(std::uint64_t at, std::span<std::byte> into) const {
        const Index floatRowBytes = columns * Index{sizeof(float)};
        std::byte* next = into.data();
        forEachBlock(static_cast<Index>(at) / floatRowBytes, std::ssize(into) / floatRowBytes,
                     [&](const DecodedBlock& block) {
                         std::array<float, blockColumns> values{};
                         for (Index i = 0; i < blockColumns; ++i)
                             values[i] = (i < blockColumns / 2 ? block.scale : block.secondScale) *
                                             static_cast<float>(block.levels[i] - block.levelOfZero) +
                                         block.offset;
                         std::memcpy(std::exchange(next, next + sizeof values), values.data(), sizeof values);
                     });
    }

    std::vector<WeightBlock> readFourBitRows(Index first, Index count) const {
        std::vector<WeightBlock> blocks;
        blocks.reserve(count * columns / blockColumns);
        forEachBlock(first, count, [&](const DecodedBlock& block) {
            const float offset = block.offset - block.scale * static_cast<float>(block.levelOfZero);
            if (!(std::abs(block.scale) + std::abs(offset) <= maxHalf))
                throw FileError(data.file, "is damaged: tensor {} holds a value that is not a finite number",
                                name);
            blocks.push_back({block.scale, offset, block.levels});
        });
        return blocks;
    }
};

std::string nameOfUnreadType(std::uint32_t type) {
    static const std::map<std::uint32_t, const char*> names{
        {10, "Q2_K"},   {11, "Q3_K"},  {16, "IQ2_XXS"}, {17, "IQ2_XS"}, {18, "IQ3_XXS"}, {19, "IQ1_S"},
        {20, "IQ4_NL"}, {21, "IQ3_S"}, {22, "IQ2_S"},   {23, "IQ4_XS"}, {29, "IQ1_M"},   {39, "MXFP4"}};
    return names.contains(type) ? names.at(type) : std::to_string(type);
}

}  // namespace

StoredTensor ggmlTensor(const std::string& name, const Storage& data, std::uint32_t type,
                        std::vector<Index> shape) {
    static const std::map<std::uint32_t, ElementType> plain{
        {0, ElementType::Float32}, {1, ElementType::Float16}, {30, ElementType::BFloat16}};
    const auto strides = denseStrides(shape);
    if (!strides || shape.empty())
        throw FileError(data.file, "is damaged: tensor {} has an absurd shape", name);
    const Index count = strides->front() * shape.front();
    if (plain.contains(type))
        return StoredTensor::dense(name, data.part(0, count * elementSize(plain.at(type))), plain.at(type),
                                   std::move(shape));
    const auto* kind = std::ranges::find(quantizedTypes, type, &QuantizedType::id);
    if (kind == quantizedTypes.end())
        throw FileError(
            data.file, "has weights of the type {}, which Dragoman does not read; take a Q4_K_M or Q8_0 file",
            nameOfUnreadType(type));
    if (shape.size() != 2 || shape[1] % kind->weights != 0)
        throw FileError(data.file, "is damaged: tensor {} is not made of whole blocks", name);
    const auto matrix = std::make_shared<const QuantizedMatrix>(
        QuantizedMatrix{name, data.part(0, count / kind->weights * kind->bytes), *kind, shape[1]});
    StoredTensor tensor = StoredTensor::dense(
        name, {data.file, count * sizeof(float), std::bind_front(&QuantizedMatrix::readFloats, matrix)},
        ElementType::Float32, std::move(shape));
    if (kind->isFourBit) tensor.readFourBitRows = std::bind_front(&QuantizedMatrix::readFourBitRows, matrix);
    return tensor;
}

}  // namespace dragoman
