#pragma once

#include <QTimer>

#include "app/gui/translate/stored_translation.h"
#include "app/gui/translate/text_edit.h"
#include "app/gui/translate/translation_sheet.h"

namespace dragoman::gui {

/// Shows a TranslationSheet, marks what is pending, doubtful or edited, and passes the user's edits back to
/// it.
class TargetEdit : public TextEdit {
    Q_OBJECT

public:
    TargetEdit();

    const TranslationSheet& sheet() const { return sheet_; }
    void apply(const TranslationNews& news);
    void adopt(const StoredTranslation& stored);
    void restart(const std::string& language);
    /// The model's wording of one sentence, or of all.
    void restore(std::optional<std::size_t> piece);
    /// As an edit of the user's, which can be undone. The flags of its `origin` stay in view.
    void replaceSentence(std::size_t piece, const QString& text, SharedTranslation origin = nullptr);
    /// Scrolls, if that sentence is not in view.
    void reveal(std::size_t piece);

Q_SIGNALS:
    void sheetChanged();
    /// By the user.
    void edited();
    void alternativesWanted(std::size_t piece);
    void rememberingWanted(std::size_t piece);

protected:
    bool viewportEvent(QEvent* event) override;
    void addToMenu(QMenu& menu, const QPoint& point) override;

private:
    void replace(const std::vector<TranslationSheet::Replacement>& replacements);
    void catchUp();
    void recordEdit(int position, int removed, int added);
    void markVisiblePieces();
    std::size_t pieceAt(const QPoint& point) const;

    TranslationSheet sheet_;
    bool replacing_ = false;
    QTimer catchingUp_;
    QTimer marking_;
};

}  // namespace dragoman::gui
