#pragma once

#include <filesystem>

#include "engine/support/progress.h"

namespace dragoman {

/// Whether the text is 64 hex digits (a SHA-256) or 40 (a git object id).
bool isChecksum(const std::string& text);

std::string sha256OfBytes(std::string_view bytes);
std::string sha256Of(const std::filesystem::path& path, const Progress& progress);

/// Whether the file has the given SHA-256 or git blob id.
bool matchesChecksum(const std::filesystem::path& path, const std::string& checksum,
                     const Progress& progress);

}  // namespace dragoman
