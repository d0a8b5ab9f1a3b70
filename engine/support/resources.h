#pragma once

#include <string_view>

namespace dragoman {

/// A text file that is built into the program, by its path in the project. Empty if there is none.
std::string_view resource(std::string_view path);

}  // namespace dragoman
