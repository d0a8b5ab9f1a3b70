#pragma once

#include "engine/install/installer.h"
#include "engine/install/other_catalogues.h"

namespace dragoman {

/// The small models for one direction, the best first: Mozilla's, then others that are known to exist, and
/// last the name that OPUS-MT's would have.
std::vector<Offer> smallOffersFor(const Catalogue& catalogue, const Direction& wanted);

/// Gets a small model for each direction that has none, or else two that go through English. `progress` runs
/// once over all of it. Returns a sentence for each direction that is still without, with the cause.
std::vector<std::string> installSmallModels(const std::vector<Direction>& directions, const Folders& folders,
                                            const Hub& hub, const OtherCatalogue& mozilla,
                                            const Progress& progress);

}  // namespace dragoman
