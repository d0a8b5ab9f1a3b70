#pragma once

#include "app/gui/translate/live_translation.h"
#include "engine/service/history.h"

namespace dragoman::gui {

/// An entry of the history as a sheet takes it.
struct StoredTranslation {
    TranslationNews split;
    /// For each piece of the sheet, if the translation has the source's sentences and lines. Else one for
    /// all.
    QStringList pieces;

    StoredTranslation(const History::Entry& entry, LineBreaks lineBreaks);
};

}  // namespace dragoman::gui
