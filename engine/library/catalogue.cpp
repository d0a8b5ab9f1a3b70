#include "engine/library/catalogue.h"

#include "engine/support/json_file.h"
#include "engine/support/resources.h"

namespace dragoman {

Catalogue Catalogue::builtIn() {
    const Json root = parseJsonObject(resource("models/catalogue.json"), "the built-in catalogue");
    Catalogue catalogue{.starters = root.at("starters")};
    for (const Json& model : root.at("models")) {
        const Json& answer = model.at("known_answer");
        catalogue.entries.push_back(
            {model.at("hub_id"),
             model.at("megabytes"),
             {{answer.at("from"), answer.at("to")}, answer.at("source"), answer.at("target")}});
    }
    return catalogue;
}

const CatalogueEntry* Catalogue::find(const std::string& id) const {
    for (const CatalogueEntry& entry : entries)
        if (entry.hubId == id || entry.hubId.ends_with("/" + id)) return &entry;
    return nullptr;
}

}  // namespace dragoman
