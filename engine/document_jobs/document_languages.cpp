#include "engine/document_jobs/document_languages.h"

namespace dragoman {

Direction directionFor(const Document& document, const Direction& given, const Direction& usual,
                       const std::vector<InstalledModel>& models) {
    const Direction& declared = document.declared();
    const Direction wanted{given.from.empty() && !declared.from.empty() ? declared.from : usual.from,
                           given.to.empty() && !declared.to.empty() ? declared.to : usual.to};
    const std::vector<Route> routes =
        wanted == usual || wanted.from == wanted.to ? std::vector<Route>() : routesToOffer(models, wanted);
    return routes.empty() || !routes.front().namesLanguages() ? usual : routes.front().direction();
}

}  // namespace dragoman
