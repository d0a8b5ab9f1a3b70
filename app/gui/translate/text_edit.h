#pragma once

#include <QPlainTextEdit>

namespace dragoman::gui {

// Qt lays out a whole paragraph at each change, which takes seconds for a very long one. So those are shown
// in parts, joined by soft breaks that the text does not have.
inline constexpr qsizetype maxBlockLength = 4000;
inline constexpr QStringView softBreak = u"\u2063\n";

QString withSoftBreaks(QStringView text);
QString withoutSoftBreaks(QString text);

struct Range {
    int begin = 0;
    int end = 0;
};

/// What the source and the target have in common: their look, and soft breaks that stay out of copies.
class TextEdit : public QPlainTextEdit {
public:
    TextEdit();

    QString text() const;
    /// setPlaceholderText() alone leaves the last one on the screen in Qt 6.4.
    void showPlaceholder(const QString& text);

    /// As it is shown. With nothing selected, the cursor.
    Range selection() const { return {textCursor().selectionStart(), textCursor().selectionEnd()}; }
    QString textIn(Range range) const { return withoutSoftBreaks(shownBetween(range.begin, range.end)); }
    /// Tints the words that match those chosen on the other side.
    void showMatches(const std::vector<Range>& ranges);
    int firstVisiblePosition() const;
    /// Brings the line with that position to the top, and leaves the cursor.
    void scrollTo(int position);

protected:
    /// Its menu has its actions(), after the usual ones.
    void contextMenuEvent(QContextMenuEvent* event) override;
    virtual void addToMenu(QMenu& /*menu*/, const QPoint& /*point*/) {}
    QTextCursor cursorOver(Range range) const;
    /// As words that a flag is about.
    QTextEdit::ExtraSelection underlined(Range range) const;
    /// Formats that the text does not keep.
    void setMarks(QList<QTextEdit::ExtraSelection> marks);
    /// As it is shown, soft breaks included.
    QString shownBetween(int begin, int end) const;
    int shownLength() const { return document()->characterCount() - 1; }

    QMimeData* createMimeDataFromSelection() const override;
    void insertFromMimeData(const QMimeData* content) override;

private:
    /// Qt orders the words of each paragraph by its script, but leaves them all at the left.
    void alignToScript();

    QList<QTextEdit::ExtraSelection> marks_;
    QList<QTextEdit::ExtraSelection> matches_;
};

}  // namespace dragoman::gui
