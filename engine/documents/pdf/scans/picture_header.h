#pragma once

#include <string_view>

namespace dragoman {

/// Whether it starts as a PNG, JPEG or TIFF file does.
bool isPicture(std::string_view bytes);

/// Throws if its header is damaged, or says that it is past a limit. Nothing is decoded.
void requireReadablePicture(std::string_view bytes);

}  // namespace dragoman
