#pragma once

#include "engine/documents/package.h"

namespace dragoman {

/// The names of the parts that a part of an Office file refers to, by the ids that it gives them.
std::map<std::string, std::string> relationshipsOf(const std::string& part, Package& package);

}  // namespace dragoman
