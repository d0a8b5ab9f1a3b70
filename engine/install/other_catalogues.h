#pragma once

#include "engine/install/catalogue.h"
#include "engine/support/json_file.h"

namespace dragoman {

/// Another project's list of models, which is fetched only when the user asks.
struct OtherCatalogue {
    std::string name;
    std::string url;
    /// Passes over entries that it cannot use, and throws a JSON error if the whole is of another form.
    std::vector<Offer> (*parse)(const Json& root);

    /// Nothing if it was never fetched, or its copy in the cache is damaged.
    std::vector<Offer> stored(const Folders& folders) const;
    /// Goes online, and returns how many models it offers. A failure leaves the last copy.
    std::size_t refresh(const Folders& folders, const Progress& progress) const;
};

/// Mozilla's, translateLocally's and Argos's.
const std::vector<OtherCatalogue>& otherCatalogues();

}  // namespace dragoman
