#pragma once

#include <filesystem>

#include "engine/language/languages.h"

namespace dragoman {

inline constexpr std::uint64_t maxTextFileBytes = 32'000'000;

/// A file in UTF-8, in UTF-16, or in the Windows code page of `languages`, as UTF-8 without a byte order
/// mark. An error advises saving it as `form`, such as "CSV".
std::string readTextFile(const std::filesystem::path& file, const Direction& languages,
                         std::string_view form);

}  // namespace dragoman
