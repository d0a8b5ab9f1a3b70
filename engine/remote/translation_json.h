#pragma once

#include "engine/api/translation.h"
#include "engine/support/json_file.h"

namespace dragoman {

/// The form in which a translation is both sent and stored.
Json jsonOf(const Translation& translation);
/// Null if it is damaged, or points outside its texts.
SharedTranslation translationIn(const Json& record, std::string_view source);

}  // namespace dragoman
