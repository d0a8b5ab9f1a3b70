#pragma once

#include "engine/checkpoints/stored_tensor.h"
#include "engine/support/progress.h"
#include "platform/files.h"

namespace dragoman {

// These make the folders that they need, and flush the copy to the disk.

/// Copies a file, undoing gzip or zstd if its name ends in .gz or .zst.
void copyUnpacked(const fs::path& from, const fs::path& to, const Progress& progress);

/// Gives a file a second name where the disk allows that, and otherwise copies it.
void linkOrCopy(const fs::path& from, const fs::path& to, const Progress& progress);

/// Calls `write` with each block of a file.
void readInBlocks(const fs::path& path, const std::string& activity, const Progress& progress,
                  const std::function<void(std::span<const std::byte>)>& write);

/// Adds to a file whose size is not known beforehand, and throws before the disk is full.
void appendWithin(File& file, std::span<const std::byte> bytes);
/// The same with all the bytes of some storages.
void appendStorages(File& file, const std::vector<Storage>& parts, const std::string& activity,
                    const Progress& progress);

}  // namespace dragoman
