#include "engine/library/file_copy.h"

#include "engine/support/unpacker.h"

namespace dragoman {
namespace {

constexpr std::uint64_t blockBytes = 1 << 20;
// What other programs need to go on working.
constexpr std::uint64_t spareBytes = 16 * blockBytes;

void copy(const fs::path& from, const fs::path& to, const Progress& progress) {
    requireSpace(to.parent_path(), File(from).size());
    File output = File::forAppending(to);
    output.clear();
    readInBlocks(from, "Copying " + from.filename().string(), progress,
                 [&](std::span<const std::byte> bytes) { output.append(bytes); });
    output.flushToDisk();
}

}  // namespace

void readInBlocks(const fs::path& path, const std::string& activity, const Progress& progress,
                  const std::function<void(std::span<const std::byte>)>& write) {
    const File file(path);
    const std::uint64_t size = file.size();
    std::vector<std::byte> block;
    for (std::uint64_t offset = 0; offset < size; offset += blockBytes) {
        if (offset > 0) progress.step(activity, static_cast<double>(offset) / static_cast<double>(size));
        block.resize(std::min(blockBytes, size - offset));
        file.read(offset, block);
        write(block);
    }
}

void appendWithin(File& file, std::span<const std::byte> bytes) {
    requireSpace(file.path().parent_path(), bytes.size() + spareBytes);
    file.append(bytes);
}

void appendStorages(File& file, const std::vector<Storage>& parts, const std::string& activity,
                    const Progress& progress) {
    double total = 0;
    for (const Storage& part : parts) total += static_cast<double>(part.size);
    std::vector<std::byte> block;
    for (const Storage& part : parts) {
        for (std::uint64_t offset = 0; offset < part.size; offset += block.size()) {
            progress.step(activity, static_cast<double>(file.size()) / total);
            block.resize(std::min(blockBytes, part.size - offset));
            part.read(offset, block);
            appendWithin(file, block);
        }
    }
}

void copyUnpacked(const fs::path& from, const fs::path& to, const Progress& progress) {
    if (from.extension() != ".gz" && from.extension() != ".zst") return copy(from, to, progress);
    Unpacker unpacker(from);
    File output = File::forAppending(to);
    output.clear();
    for (std::string_view bytes = unpacker.next(); !bytes.empty(); bytes = unpacker.next()) {
        progress.step("Unpacking " + from.filename().string(), unpacker.fraction());
        appendWithin(output, std::as_bytes(std::span(bytes)));
    }
    output.flushToDisk();
}

void linkOrCopy(const fs::path& from, const fs::path& to, const Progress& progress) {
    fs::create_directories(to.parent_path());
    std::error_code otherDisk;
    fs::create_hard_link(fs::canonical(from), to, otherDisk);
    otherDisk ? copy(from, to, progress) : File(to).flushToDisk();
}

}  // namespace dragoman
