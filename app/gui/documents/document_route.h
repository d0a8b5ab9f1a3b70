#pragma once

#include "app/gui/documents/document_task.h"
#include "engine/api/routing.h"

namespace dragoman::gui {

struct DocumentRoute {
    Route route;
    std::string doubt;  // about the document's language
};

/// The installed models for a document, whose language is detected unless it was chosen. Throws if there are
/// none.
DocumentRoute routeFor(const Document& document, const DocumentChoice& choice,
                       const std::vector<InstalledModel>& installed);

}  // namespace dragoman::gui
