#pragma once

#include "app/gui/parts/sentence_painter.h"
#include "app/gui/review/review_table.h"
#include "app/gui/state/glossary_table.h"

namespace dragoman::gui {

/// Shows a document's bold, italics and links, the glossary's terms, what is searched for or flagged, and
/// whether a sentence is confirmed.
class ReviewPainter : public SentencePainter {
    Q_OBJECT

public:
    ReviewPainter(const ReviewTable& table, const GlossaryTable& glossary, QObject* parent)
        : SentencePainter(parent), table_(table), glossary_(glossary) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
    Marks marksAt(const QModelIndex& index, const QPalette& palette) const override;

Q_SIGNALS:
    void editorOpened(QPlainTextEdit* editor) const;

protected:
    /// Esc keeps what was typed, without confirming it: it is also the key that closes a list of words.
    bool eventFilter(QObject* editor, QEvent* event) override;
    int gutterAt(const QModelIndex& index) const override;
    void setUp(QPlainTextEdit& editor, const QModelIndex& index) const override;

private:
    Marks marksInSource(const ReviewTable::Sentence& sentence, const QPalette& palette) const;
    Marks marksInTarget(const ReviewTable::Sentence& sentence, const Translation& wording,
                        const QPalette& palette) const;
    Marks found(const std::string& text, const QPalette& palette) const;
    std::vector<TermMatch> termsIn(const ReviewTable::Sentence& sentence) const;

    const ReviewTable& table_;
    const GlossaryTable& glossary_;
};

}  // namespace dragoman::gui
