#pragma once

#include "engine/api/translation.h"

namespace dragoman {

/// The translation of a sentence as bytes to store, with a checksum.
std::string recordOf(const Translation& translation, std::string_view source);

/// Null if the bytes are damaged, or are of another source.
SharedTranslation translationOf(std::string_view bytes, std::string_view source);

}  // namespace dragoman
