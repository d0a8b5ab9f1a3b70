#pragma once

#include "platform/files.h"

namespace dragoman {

/// Maps a whole file for reading, for as long as the result lives.
std::shared_ptr<const std::byte> mapFile(const File& file);

/// Reading past the end of a mapped file that has been cut kills a process with SIGBUS. After this call it
/// gives zeros, and the file's owner can report the cause.
void surviveCutFiles();
/// Whether that has happened to the mapping with this start.
bool wasCut(const std::byte* start);

}  // namespace dragoman
