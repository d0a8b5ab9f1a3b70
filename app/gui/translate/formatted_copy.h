#pragma once

#include <QPushButton>

#include "app/gui/parts/notice_bar.h"
#include "app/gui/parts/worker.h"
#include "app/gui/translate/translation_sheet.h"
#include "engine/document_jobs/document_translation.h"

namespace dragoman::gui {

/// Copies the translation of pasted rich text with its formatting. It shows while the source is what was
/// pasted.
class FormattedCopy : public QPushButton {
    Q_OBJECT

public:
    FormattedCopy();

    void notePaste(const QString& html, const QString& text);
    void followSource(const QString& text);
    /// The user's edits in the sheet are carried over.
    void copy(const DocumentSetup& setup, const TranslationSheet& sheet);

Q_SIGNALS:
    void finished(const dragoman::gui::Notice& notice);

private:
    QString html_;
    QString text_;
    Worker worker_;
};

}  // namespace dragoman::gui
