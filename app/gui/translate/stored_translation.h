#pragma once

#include "app/gui/translate/live_translation.h"
#include "engine/storage/history.h"

namespace dragoman::gui {

/// An entry of the history as a sheet takes it.
struct StoredTranslation {
    TranslationNews split;
    /// One for each piece of the sheet, or one for all if its sentences and lines are not the source's.
    QStringList pieces;

    StoredTranslation(const History::Entry& entry, LineBreaks lineBreaks);
};

}  // namespace dragoman::gui
