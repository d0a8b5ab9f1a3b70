#pragma once

#include <filesystem>
#include <string_view>

namespace dragoman {

/// Whether a name says that a file has a structure which no filter keeps, as YAML and source code have.
bool namesOtherFormat(const std::filesystem::path& file);

/// What the start of a text looks like, if that is no prose: "JSON", for one. Otherwise null.
const char* structureOf(std::string_view text);

/// Throws if the name or the start of a text shows such a structure, which translating it as plain text
/// would damage.
void refuseOtherFormat(const std::filesystem::path& file, std::string_view text);

}  // namespace dragoman
