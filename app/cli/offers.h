#pragma once

#include "engine/install/catalogue.h"

namespace dragoman::cli {

/// Its size, or that this is not known.
std::string sizeOf(const Offer& offer);

/// The command that gets the first of some offers, and if that is only a guess, the second.
std::string howToGet(const std::vector<Offer>& offers);

}  // namespace dragoman::cli
