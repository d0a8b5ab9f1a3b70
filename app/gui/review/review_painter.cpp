#include "app/gui/review/review_painter.h"

#include <QKeyEvent>
#include <QPainter>
#include <QPlainTextEdit>
#include <QTextBlock>

#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"
#include "engine/document_jobs/corrections.h"
#include "engine/documents/inline/emphasis.h"

namespace dragoman::gui {
namespace {

constexpr int stateIconSize = 20;
// Pairing the words of a longer sentence would take too long for the window's thread.
constexpr std::size_t maxMarkedBytes = 3000;

Marks emphasisMarks(std::span<const EmphasisSpan> emphases, std::string_view text, const QPalette& palette) {
    Marks marks;
    for (const auto& [span, emphasis] : emphases) {
        QTextCharFormat format = emphasis.isBold ? boldFormat() : QTextCharFormat();
        if (emphasis.isItalic) format.setFontItalic(true);
        if (emphasis.isLink) {
            format.setForeground(mixed(accentOf(palette), palette.text().color(), 0.2F));
            format.setFontUnderline(true);
        }
        marks += marksOf({&span, 1}, text, format);
    }
    return marks;
}

QTextCharFormat tinted(const QColor& colour, const QPalette& palette) {
    QTextCharFormat format;
    format.setBackground(mixed(palette.base().color(), colour, 0.28F));
    return format;
}

QTextCharFormat termFormat(const QPalette& palette) {
    return tinted({40, 170, 90}, palette);
}

Marks flagMarks(const Translation& wording, TextSpan FlagSpan::*side, std::string_view text,
                const QPalette& palette) {
    std::vector<TextSpan> spans;
    for (const FlagSpan& each : wording.flagSpans)
        if (!(each.*side).empty()) spans.push_back(each.*side);
    return marksOf(spans, text, flagFormat(palette));
}

Marks placesOf(const QString& words, const QString& text, Qt::CaseSensitivity sensitivity,
               const QTextCharFormat& format) {
    Marks marks;
    for (qsizetype at = 0; !words.isEmpty() && (at = text.indexOf(words, at, sensitivity)) >= 0;
         at += words.size())
        marks.append({static_cast<int>(at), static_cast<int>(words.size()), format});
    return marks;
}

}  // namespace

std::vector<TermMatch> ReviewPainter::termsIn(const ReviewTable::Sentence& sentence) const {
    return glossary_.glossary() ? glossary_.glossary()->find(sentence.text) : std::vector<TermMatch>();
}

Marks ReviewPainter::found(const std::string& text, const QPalette& palette) const {
    return placesOf(table_.search().words, textOf(text), table_.search().sensitivity,
                    tinted(accentOf(palette), palette));
}

Marks ReviewPainter::marksInSource(const ReviewTable::Sentence& sentence, const QPalette& palette) const {
    Marks marks = emphasisMarks(sentence.emphases, sentence.text, palette);
    for (const TermMatch& match : termsIn(sentence))
        marks += marksOf({&match.span, 1}, sentence.text, termFormat(palette));
    return marks + flagMarks(*sentence.translation(), &FlagSpan::source, sentence.text, palette) +
           found(sentence.text, palette);
}

Marks ReviewPainter::marksInTarget(const ReviewTable::Sentence& sentence, const Translation& wording,
                                   const QPalette& palette) const {
    const std::string& text = wording.text;
    Marks marks;
    if (!text.empty() && std::max(text.size(), sentence.text.size()) <= maxMarkedBytes)
        marks = emphasisMarks(translatedEmphases(sentence.text, sentence.emphases, text, wording.alignment),
                              text, palette);
    for (const TermMatch& match : termsIn(sentence))
        marks += placesOf(textOf(match.term->target.empty() ? match.term->source : match.term->target),
                          textOf(text), Qt::CaseInsensitive, termFormat(palette));
    if (sentence.isCarriedOver() && text == sentence.carried.text)
        marks += marksOf(sentence.carried.changes, text, tinted(warningColour(palette), palette));
    return marks + flagMarks(wording, &FlagSpan::target, text, palette) + found(text, palette);
}

Marks ReviewPainter::marksAt(const QModelIndex& index, const QPalette& palette) const {
    const ReviewTable::Sentence& sentence = table_.sentenceAt(index.row());
    return index.column() == ReviewTable::Source ? marksInSource(sentence, palette)
                                                 : marksInTarget(sentence, *sentence.translation(), palette);
}

int ReviewPainter::gutterAt(const QModelIndex& index) const {
    return index.column() == ReviewTable::Target ? stateIconSize + 6 : 0;
}

void ReviewPainter::paint(QPainter* painter, const QStyleOptionViewItem& option,
                          const QModelIndex& index) const {
    SentencePainter::paint(painter, option, index);
    if (index.column() == ReviewTable::Source) return;
    const ReviewTable::Sentence& sentence = table_.sentenceAt(index.row());
    const QRect place(
        option.rect.topLeft() + QPoint(9, 10 + (option.fontMetrics.height() - stateIconSize) / 2),
        QSize(stateIconSize, stateIconSize));
    if (sentence.needsALook())
        drawIcon(*painter, place, Icon::Warning, warningColour(option.palette));
    else if (sentence.ofUser)
        drawIcon(*painter, place, Icon::Done, accentOf(option.palette));
    else if (sentence.draft)
        drawIcon(*painter, place, Icon::Edited, quietColour(option.palette));
    else
        drawIcon(*painter, place, Icon::Open,
                 mixed(option.palette.base().color(), option.palette.text().color(), 0.25F));
}

bool ReviewPainter::eventFilter(QObject* editor, QEvent* event) {
    if (event->type() == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape)
        Q_EMIT commitData(static_cast<QWidget*>(editor));
    return SentencePainter::eventFilter(editor, event);
}

void ReviewPainter::setUp(QPlainTextEdit& editor, const QModelIndex& index) const {
    const auto mark = [this, &editor, row = QPersistentModelIndex(index)] {
        if (!row.isValid()) return;
        const ReviewTable::Sentence& sentence = table_.sentenceAt(row.row());
        const QTextBlock block = editor.document()->begin();
        const std::string text = block.text().toStdString();
        const Translation wording = text == sentence.translation()->text
                                        ? *sentence.translation()
                                        : corrected(text, sentence.ofModel.get());
        // Formats of the layout are no part of the text, and so no step to undo.
        block.layout()->setFormats(
            text.starts_with(wording.text) ? marksInTarget(sentence, wording, editor.palette()) : Marks());
        editor.document()->markContentsDirty(0, block.length());
    };
    mark();
    connect(editor.document(), &QTextDocument::contentsChange, &editor, mark);
    Q_EMIT editorOpened(&editor);
}

}  // namespace dragoman::gui
