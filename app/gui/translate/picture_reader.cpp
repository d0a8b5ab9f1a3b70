#include "app/gui/translate/picture_reader.h"

#include <QBuffer>
#include <QMimeData>
#include <QUrl>

#include "app/gui/parts/wording.h"
#include "engine/documents/document.h"
#include "platform/files.h"

namespace dragoman::gui {
namespace {

constexpr qsizetype maxWordsListed = 8;

Document documentOf(const Picture& picture, const std::string& language, const Progress& progress) {
    const DocumentOptions options{.format = "picture", .language = language, .pdfResult = "text"};
    if (const auto* path = std::get_if<QString>(&picture)) {
        const fs::path file = pathOf(*path);
        return {readFile(file, maxDocumentBytes), file.filename(), options, progress};
    }
    QBuffer file;
    std::get<QImage>(picture).save(&file, "PNG", 90);
    return {file.data().toStdString(), PictureReader::tr("The picture").toStdString(), options, progress};
}

}  // namespace

std::optional<Picture> pictureIn(const QMimeData* content) {
    if (content == nullptr) return {};
    if (const QList<QUrl> urls = content->urls();
        urls.size() == 1 && urls[0].isLocalFile() &&
        formatByExtension(pathOf(urls[0].toLocalFile())) == &formatNamed("picture"))
        return urls[0].toLocalFile();
    const QString text = content->text().trimmed();
    if (!content->hasImage() ||
        (!text.isEmpty() && !text.startsWith("http://") && !text.startsWith("https://")))
        return {};
    return content->imageData().value<QImage>();
}

void PictureReader::read(Picture picture, const std::string& language) {
    setReading(true);
    worker_.start(
        [this, own = std::move(picture), language](const Progress& progress) -> Worker::Continuation {
            const Document document = documentOf(own, language, progress);
            Pass pass([](const Paragraph&) { return std::vector<TranslatedSegment>(); });
            const QString text = textOf(document.write(pass)).trimmed();
            QStringList remarks;
            for (const std::string& notice : pass.notices) remarks += asSentence(notice);
            QStringList words;
            for (const Paragraph& paragraph : document.paragraphs())
                for (const std::string& word : paragraph.unsureWords) words += textOf(word);
            words.removeDuplicates();
            if (!words.empty())
                remarks += tr("Check these words, which were hard to read: %1")
                               .arg(words.mid(0, maxWordsListed).join(", ") +
                                    (words.size() > maxWordsListed ? "…" : ""));
            return [this, text, remarks] {
                setReading(false);
                Q_EMIT textRead(text);
                Q_EMIT noticed({remarks.join(' ')});
            };
        },
        [this](const QString& message) {
            setReading(false);
            Q_EMIT noticed({message});
        });
}

void PictureReader::stop() {
    worker_.stop();
    setReading(false);
}

void PictureReader::setReading(bool isReading) {
    if (std::exchange(isReading_, isReading) != isReading) Q_EMIT stateChanged();
}

}  // namespace dragoman::gui
