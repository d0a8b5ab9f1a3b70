#include "app/gui/translate/formatted_copy.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>

#include "app/gui/parts/wording.h"
#include "engine/storage/translation_memory.h"

namespace dragoman::gui {
namespace {

using Edits = std::map<std::string, std::string>;  // by source

Edits editsIn(const TranslationSheet& sheet) {
    Edits edits;
    for (std::size_t i = 1; i < sheet.pieces().size(); i += 2)
        if (const TranslationSheet::Piece& piece = sheet.pieces()[i]; piece.edit || piece.absorbed)
            edits[TranslationMemory::keyOf(piece.source)] = piece.absorbed ? "" : piece.edit->toStdString();
    return edits;
}

/// Those that are left have no sentence of their own in the markup.
void applyEdits(Edits& edits, DocumentTranslation& translation) {
    for (std::size_t i = 0; i < translation.sentences().size(); ++i)
        if (const auto edit = edits.extract(TranslationMemory::keyOf(translation.sentences()[i].text)))
            translation.correct(i, edit.mapped());
}

}  // namespace

FormattedCopy::FormattedCopy() {
    setText(tr("Copy formatted"));
    setObjectName("copyFormatted");
    setToolTip(tr("Copy the translation with the bold, links and lists of what you pasted"));
    hide();
}

void FormattedCopy::notePaste(const QString& html, const QString& text) {
    html_ = html;
    text_ = text.simplified();
}

void FormattedCopy::followSource(const QString& text) {
    const bool isPasted = !html_.isEmpty() && !text_.isEmpty() && text.simplified() == text_;
    setVisible(isPasted);
    if (!isPasted) worker_.stop();
}

void FormattedCopy::copy(const DocumentSetup& setup, const TranslationSheet& sheet) {
    worker_.start(
        [this, setup, source = html_, text = sheet.text(),
         given = editsIn(sheet)](const Progress& progress) -> Worker::Continuation {
            const Document document = Document::ofHtml(QString(source).remove(QChar::Null).toStdString(),
                                                       tr("The pasted text").toStdString(), progress.stop);
            DocumentTranslation translation(document, setup.translator, progress.stop);
            translation.run(setup, progress);
            Edits edits = given;
            applyEdits(edits, translation);
            const QString html =
                textOf(translation.write(document, DocumentTranslation::Languages::Target).bytes);
            return [this, html, text, lost = std::ssize(edits)] {
                auto* content = new QMimeData;
                content->setHtml(html);
                content->setText(text);
                QGuiApplication::clipboard()->setMimeData(content);
                Q_EMIT finished(
                    {.text = lost == 0 ? tr("Copied with formatting")
                                       : tr("Copied, but without %1 of yours").arg(counted(lost, Noun::Edit)),
                     .isGoodNews = lost == 0});
            };
        },
        [this](const QString& message) { Q_EMIT finished({tr("Not copied. %1").arg(message)}); });
}

}  // namespace dragoman::gui
