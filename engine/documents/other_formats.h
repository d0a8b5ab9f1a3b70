#pragma once

#include <filesystem>
#include <string_view>

namespace dragoman {

/// Whether a name says that a file has a structure which no filter keeps, as YAML and source code have.
bool namesOtherFormat(const std::filesystem::path& file);

/// Throws if the name or the start of a text shows such a structure, which translating it as plain text
/// would damage.
void refuseOtherFormat(const std::filesystem::path& file, std::string_view text);

}  // namespace dragoman
