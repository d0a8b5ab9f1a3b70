#include "app/gui/documents/document_route.h"

#include <QCoreApplication>

#include "app/gui/parts/language_picker.h"
#include "engine/api/source_finder.h"
#include "engine/document_jobs/document_languages.h"

namespace dragoman::gui {
namespace {

class Words {
    Q_DECLARE_TR_FUNCTIONS(DocumentRoute)
};

[[noreturn]] void refuse(const QString& cause) {
    throw Error("{}", cause.toStdString());
}

}  // namespace

DocumentRoute routeFor(const Document& document, const DocumentChoice& choice,
                       const std::vector<InstalledModel>& installed) {
    Direction wanted = choice.direction;
    std::string doubt;
    if (const SourceFinder finder(installed, wanted.to); wanted.from.empty() && !finder.sources().empty()) {
        const FoundSource found = finder.find(document.sample());
        if (found.isAlreadyIn(wanted.to))
            refuse(Words::tr("it seems to be in %1 already. If it is not, choose its language above")
                       .arg(nameOfLanguage(wanted.to)));
        if (found.isForeign())
            refuse(Words::tr("it looks like %1, and no installed model translates that into %2")
                       .arg(nameOfLanguage(found.detected.code), nameOfLanguage(wanted.to)));
        wanted = directionFor(document, wanted, {found.language, wanted.to}, installed);
        if (!found.isOffered && finder.sources().size() > 1 && !document.paragraphs().empty())
            doubt = Words::tr("it gives no clue to its language, so it was read as %1")
                        .arg(nameOfLanguage(wanted.from))
                        .toStdString();
    }
    const auto route = chooseRoute(installed, wanted, {choice.model});
    if (!route)
        refuse(Words::tr("no installed model translates %1").arg(QString::fromStdString(inWords(wanted))));
    return {*route, doubt};
}

}  // namespace dragoman::gui
