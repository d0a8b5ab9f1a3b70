#include "app/gui/documents/document_route.h"

#include "engine/service/documents/document_languages.h"
#include "engine/text/source_language.h"

namespace dragoman::gui {

DocumentRoute routeFor(const Document& document, const DocumentChoice& choice,
                       const std::vector<InstalledModel>& installed) {
    Direction wanted = choice.direction;
    std::string doubt;
    const std::vector<std::string> sources = sourceLanguagesOf(installed, wanted.to);
    if (wanted.from.empty() && !sources.empty()) {
        const DetectedLanguage detected =
            detectSource(document.sample(), sources, targetLanguagesOf(installed, ""));
        const bool isOffered = std::ranges::count(sources, detected.code) > 0;
        if (detected.isSure && detected.code == wanted.to)
            throw Error("it seems to be in {} already. If it is not, choose its language above",
                        languageName(wanted.to));
        if (detected.isSure && !isOffered)
            throw Error("it looks like {}, and no installed model translates that into {}",
                        languageName(detected.code), languageName(wanted.to));
        wanted = directionFor(document, wanted, {isOffered ? detected.code : sources.front(), wanted.to},
                              installed);
        if (!isOffered && sources.size() > 1 && !document.paragraphs().empty())
            doubt = "it gives no clue to its language, so it was read as " + languageName(wanted.from);
    }
    const std::vector<Route> routes = routesFor(installed, wanted);
    if (routes.empty()) throw Error("no installed model translates {}", inWords(wanted));
    const auto named = std::ranges::find(routes, choice.model, &Route::name);
    return {named != routes.end() ? *named : routes.front(), doubt};
}

}  // namespace dragoman::gui
