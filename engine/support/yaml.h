#pragma once

#include "engine/support/json_file.h"

namespace dragoman {

/// A YAML mapping, with the accessors of a JSON file. Errors name `origin`.
JsonFile parseYaml(const std::string& text, const std::filesystem::path& origin);

inline constexpr std::uint64_t maxYamlBytes = 100'000;

}  // namespace dragoman
