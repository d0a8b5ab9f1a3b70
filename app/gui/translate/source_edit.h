#pragma once

#include <QTimer>

#include "app/gui/parts/wording.h"
#include "app/gui/translate/picture_reader.h"
#include "app/gui/translate/text_edit.h"

namespace dragoman::gui {

inline constexpr qsizetype maxSourceCharacters = 20'000'000;
/// Once more than this has been pasted, earlier steps may be forgotten.
inline constexpr qsizetype maxUndoableCharacters = 1'000'000;

/// The text to translate. A long paste goes in a part at a time, so the window keeps answering.
class SourceEdit : public TextEdit {
    Q_OBJECT

public:
    SourceEdit();

    /// At the cursor, as one step to undo. Both return whether the text was taken.
    bool insert(QString text);
    bool replaceAll(const QString& text);
    bool isInserting() const { return feeder_.isActive(); }

    /// Between positions as they are shown and those in text(), which has no soft breaks.
    int inText(int shown) const;
    int asShown(int position) const;
    /// selection() and showMatches(), counted in text().
    Range selectionInText() const;
    void showMatchesInText(std::vector<Range> ranges);
    void underlineInText(std::vector<Range> ranges);

Q_SIGNALS:
    void refused(const QString& reason);
    /// Comes before the text goes in. `html` is empty for plain text.
    void pasted(const QString& html, const QString& text);
    void picturePasted(const dragoman::gui::Picture& picture);

protected:
    bool canInsertFromMimeData(const QMimeData* content) const override;
    void insertFromMimeData(const QMimeData* content) override;

private:
    void forgetOldTexts();
    void insertNextPart();
    std::vector<Range> asShown(std::vector<Range> ranges) const;
    std::vector<int> softBreakEnds() const;

    QString waiting_;
    qsizetype inserted_ = 0;
    qsizetype undoable_ = 0;
    QTextCursor insertion_;
    QTimer feeder_;
};

}  // namespace dragoman::gui
