#include "app/cli/offers.h"

#include "engine/library/installed_model.h"

namespace dragoman::cli {

std::string sizeOf(const Offer& offer) {
    return offer.bytes > 0 ? formatBytes(offer.bytes) : "size unknown";
}

std::string howToGet(const std::vector<Offer>& offers) {
    const auto command = [](const Offer& offer) {
        return fmt::format("'dragoman-cli models install {}'", offer.name());
    };
    const Offer& best = offers.front();
    if (best.isGuess) return "try " + command(best);
    return fmt::format(
        "get one with {} ({}, {}){}", command(best), sizeOf(best), describeLicence(best.licence),
        offers.back().isGuess ? ", or try " + command(offers.back()) + ", which is small but may not exist"
                              : "");
}

}  // namespace dragoman::cli
