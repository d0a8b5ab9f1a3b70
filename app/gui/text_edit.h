#pragma once

#include <QPlainTextEdit>

namespace dragoman::gui {

// Qt lays out a whole paragraph at each change, which takes seconds for a very long one. So those are shown
// in parts, joined by soft breaks that the text does not have.
inline constexpr qsizetype longestBlock = 4000;
inline constexpr QStringView softBreak = u"\u2063\n";

QString withSoftBreaks(QStringView text);
QString withoutSoftBreaks(QString text);

/// What the source and the target have in common: their look, and soft breaks that stay out of copies.
class TextEdit : public QPlainTextEdit {
public:
    TextEdit();

    QString text() const;

protected:
    /// As it is shown, soft breaks included.
    QString shownBetween(int begin, int end) const;
    int shownLength() const { return document()->characterCount() - 1; }

    QMimeData* createMimeDataFromSelection() const override;
    void insertFromMimeData(const QMimeData* content) override;
};

}  // namespace dragoman::gui
