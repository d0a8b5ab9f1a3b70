#include "engine/checkpoints/containers/byte_reader.h"

#include "engine/checkpoints/containers/file_storage.h"
#include "engine/support/unpacker.h"

namespace dragoman {

ByteReader ByteReader::open(const fs::path& path) {
    // Only small models are published compressed. Importing a larger one unpacks it to the disk.
    constexpr std::uint64_t maxUnpackedBytes = 256'000'000;
    if (Unpacker(path).isCompressed())
        return ByteReader(Storage::holding(path, readUnpacked(path, maxUnpackedBytes)));
    const auto file = std::make_shared<const File>(path);
    return ByteReader(storageIn(file, 0, file->size()));
}

}  // namespace dragoman
