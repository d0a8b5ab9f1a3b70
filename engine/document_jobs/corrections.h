#pragma once

#include "engine/api/translation.h"

namespace dragoman {

/// A translation that a person gave. Its words take over the links of the same or like words in the model's,
/// if there is one.
Translation corrected(std::string_view text, const Translation* model);

/// What keeps a text from standing for a sentence with these objects, such as "{1}". Blank if nothing does.
std::string faultOfCorrection(std::string_view text, const std::vector<std::string>& objects);

}  // namespace dragoman
