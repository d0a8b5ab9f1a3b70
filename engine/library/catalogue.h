#pragma once

#include "engine/text/languages.h"

namespace dragoman {

struct KnownAnswer {
    Direction direction;
    std::string source;
    std::string target;
};

struct CatalogueEntry {
    std::string hubId;
    int megabytes = 0;  // of the download, roughly
    KnownAnswer knownAnswer;
};

struct Catalogue {
    std::vector<std::string> starters;  // hub ids, in order of preference
    std::vector<CatalogueEntry> entries;

    /// models/catalogue.json, which is compiled in.
    static Catalogue builtIn();

    /// By hub id, or by the name after its slash.
    const CatalogueEntry* find(const std::string& id) const;
};

}  // namespace dragoman
