#include "engine/network/packed_file.h"

#include "engine/support/json_file.h"
#include "kernels/block_packing.h"

// The file is the tensors, each on a 64-byte boundary, then a JSON index, then a Trailer.
namespace dragoman {
namespace {

// Raise this with any change to a layout, or to what is computed when packing.
constexpr std::uint64_t formatVersion = 3;
constexpr std::uint64_t maxIndexBytes = 16'000'000;
constexpr Index alignment = 64;
constexpr Index floatsPerBlock = 1 << 20;

struct Trailer {
    std::uint64_t indexOffset = 0;
    std::uint64_t indexHash = 0;
    std::uint64_t version = formatVersion;
};

std::string indexName(const std::string& name, const Layout& layout) {
    return fmt::format("{} {} {}x{}", name, static_cast<int>(layout.format), layout.rows, layout.columns);
}

void requireShape(const PackedFile::Entry& entry) {
    const auto& parts = entry.source.parts;
    const Index rows = entry.layout.rows / std::ssize(parts);
    for (const StoredTensor& part : parts)
        if ((part.rows() != rows && !entry.source.hasUnequalParts) || part.columns() != entry.layout.columns)
            throw FileError(part.storage->file,
                            "does not match the model's configuration: {} is {} x {}, not {} x {}", part.name,
                            part.rows(), part.columns(), rows, entry.layout.columns);
}

/// Four-bit weights keep their levels.
void copyBlocks(const StoredTensor& part, const Layout& layout, Index firstRow, std::byte* matrix) {
    const BlockPlaces places(layout);
    const Index perRow = layout.columns / blockColumns;
    const Index step = divideUp(floatsPerBlock, layout.columns);
    for (Index row = 0; row < part.rows(); row += step)
        for (Index i = 0;
             const WeightBlock& block : part.readFourBitRows(row, std::min(step, part.rows() - row))) {
            packBlock(places, firstRow + row + i / perRow, i % perRow, block, matrix);
            ++i;
        }
}

}  // namespace

bool PackedFile::Entry::holdsSameDataAs(const Entry& other) const {
    return layout == other.layout && source.scale == other.source.scale &&
           std::ranges::equal(source.parts, other.source.parts, &StoredTensor::sameView);
}

std::vector<std::byte> PackedFile::Entry::pack() const {
    std::vector<std::byte> bytes(roundUp(byteSize(layout), alignment));
    const Index rowsPerBlock = divideUp(floatsPerBlock, layout.columns);
    std::vector<float> values;
    Index firstRow = 0;
    for (const StoredTensor& part : source.parts) {
        const bool isFourBit = layout.format == Format::Blocks4;
        if (isFourBit) copyBlocks(part, layout, firstRow, bytes.data());
        for (Index row = 0; !isFourBit && row < part.rows(); row += rowsPerBlock) {
            values.resize(std::min(rowsPerBlock, part.rows() - row) * part.columns());
            part.readRows(row, values);
            for (float& value : values) value *= source.scale;
            packRows(layout, firstRow + row, values, bytes.data());
        }
        firstRow += part.rows();
    }
    return bytes;
}

Tensor PackedFile::Entry::adoptIn(Backend& backend) const {
    const auto bytes = std::make_shared<std::vector<std::byte>>(pack());
    return backend.adopt(layout, {bytes, bytes->data()});
}

void PackedFile::write(const fs::path& path, const std::string& key, const std::vector<Entry>& entries,
                       const Facts& facts, const Progress& progress) {
    std::vector<std::pair<const Entry*, std::uint64_t>> distinct;
    std::map<std::string, std::uint64_t> offsets;
    std::uint64_t size = 0;
    for (const Entry& entry : entries) {
        requireShape(entry);
        const auto twin = std::ranges::find_if(
            distinct, [&](const auto& each) { return each.first->holdsSameDataAs(entry); });
        offsets[indexName(entry.name, entry.layout)] = twin == distinct.end() ? size : twin->second;
        if (twin != distinct.end()) continue;
        distinct.emplace_back(&entry, size);
        size += roundUp(byteSize(entry.layout), alignment);
    }

    requireSpace(path.parent_path(), size);
    AtomicFile output(path);
    Json parts = Json::array();
    for (const auto& [entry, offset] : distinct) {
        progress.step("Preparing the model", static_cast<double>(offset) / static_cast<double>(size));
        const std::vector<std::byte> bytes = entry->pack();
        parts.push_back({bytes.size(), CheckedMapping::checksumOf(bytes)});
        output.file().append(bytes);
    }
    const std::string index =
        Json{{"key", key}, {"offsets", offsets}, {"facts", facts}, {"parts", parts}}.dump();
    output.append(index);
    const Trailer trailer{size, std::hash<std::string>()(index)};
    output.file().append(std::as_bytes(std::span(&trailer, 1)));
    output.commit();
}

std::optional<PackedFile> PackedFile::open(const fs::path& path) {
    if (std::error_code unreadable; !fs::is_regular_file(path, unreadable)) return {};
    File file(path);
    Trailer trailer;
    if (file.size() < sizeof trailer) return {};
    const std::uint64_t indexEnd = file.size() - sizeof trailer;
    file.read(indexEnd, std::as_writable_bytes(std::span(&trailer, 1)));
    if (trailer.version != formatVersion || trailer.indexOffset > indexEnd ||
        indexEnd - trailer.indexOffset > maxIndexBytes)
        return {};
    std::string text(indexEnd - trailer.indexOffset, '\0');
    file.read(trailer.indexOffset, std::as_writable_bytes(std::span(text)));
    if (std::hash<std::string>()(text) != trailer.indexHash) return {};
    const Json index = parseJsonObject(text, path);
    std::vector<CheckedMapping::Part> parts;
    for (const Json& part : index["parts"]) parts.push_back({part[0], part[1]});

    PackedFile packed;
    packed.key_ = index["key"];
    packed.mapping_ = std::make_shared<CheckedMapping>(std::move(file), std::move(parts));
    if (!packed.mapping_->isWhole()) return {};
    index["offsets"].get_to(packed.offsets_);
    index["facts"].get_to(packed.facts_);
    return packed;
}

bool PackedFile::has(const std::string& name, const Layout& layout) const {
    return offsets_.contains(indexName(name, layout));
}

Tensor PackedFile::adopt(Backend& backend, const std::string& name, const Layout& layout) const {
    const auto found = offsets_.find(indexName(name, layout));
    if (found == offsets_.end())
        throw FileError(mapping_->path(), "lacks {}; delete it, and it will be made again", name);
    return backend.adopt(layout, {mapping_, mapping_->bytes() + found->second});
}

}  // namespace dragoman
