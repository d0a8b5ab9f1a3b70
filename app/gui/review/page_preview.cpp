#include "app/gui/review/page_preview.h"

#include <QPainter>
#include <QScrollBar>

#include "engine/documents/document.h"
#include "engine/documents/pdf/scans/ocr.h"
#include "engine/documents/pdf/scans/picture_header.h"
#include "engine/documents/pdf/tools.h"
#include "platform/files.h"

namespace dragoman::gui {
namespace {

constexpr int pageMargin = 12;
// Of a page. It is sharp in half of a large window.
constexpr int previewPixels = 1400;

QImage imageOfPage(const fs::path& file, int page, int width, const std::stop_token& stop) try {
    std::string bytes = readFile(file, maxDocumentBytes);
    if (isPicture(bytes)) bytes = pdf::pdfOfPicture(bytes, stop);
    return QImage::fromData(
        QByteArray::fromStdString(pdf::rendered(bytes, {.box = {page}, .width = width}, stop)), "PPM");
} catch (const FileError&) {
    throw;
} catch (const Error& error) {
    throw FileError(file.filename(), "{}", error.what());
}

}  // namespace

class PagePreview::Canvas : public QWidget {
public:
    QRectF placeOf(qsizetype index, int fullWidth) const {
        const auto count = static_cast<double>(pages.size());
        const double own = (fullWidth - pageMargin * (count + 1)) / count;
        return {pageMargin + static_cast<double>(index) * (own + pageMargin), pageMargin, own,
                own * pages[index].height() / std::max(pages[index].width(), 1)};
    }

    QRectF mark() const {
        const QRectF first = placeOf(0, width());
        const double across = pages.size() == 1 ? first.width() / 2 : first.width();
        return QRectF(first.left() + place.left * across, first.top() + place.top * first.height(),
                      place.width * across, place.height * first.height())
            .adjusted(-3, -2, 3, 2);
    }

    QList<QImage> pages;
    int page = 0;
    PageBox place;
    QString failure;

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, failure);
        scaled_.resize(pages.size());
        for (qsizetype i = 0; i < pages.size(); ++i) {
            const QRect own = placeOf(i, width()).toRect();
            auto& [key, image] = scaled_[i];
            // A painter's own scaling drops the thin strokes of letters.
            if (const QSize size = own.size() * devicePixelRatio();
                key != pages[i].cacheKey() || image.size() != size)
                scaled_[i] = {pages[i].cacheKey(),
                              pages[i].scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)};
            painter.drawImage(own, image);
            painter.setPen(palette().color(QPalette::Mid));
            painter.drawRect(QRectF(own).adjusted(-0.5, -0.5, 0.5, 0.5));
        }
        if (pages.empty() || place.page != page || place.width == 0) return;
        QColor tint = palette().color(QPalette::Highlight);
        painter.setPen(tint);
        tint.setAlpha(30);
        painter.setBrush(tint);
        painter.drawRoundedRect(mark(), 3, 3);
    }

private:
    QList<std::pair<qint64, QImage>> scaled_;
};

PagePreview::PagePreview() : canvas_(new Canvas) {
    setObjectName("pagePreview");
    setAccessibleName(tr("The page and its translation"));
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setWidget(canvas_);
}

void PagePreview::open(fs::path source, fs::path result) {
    source_ = std::move(source);
    result_ = std::move(result);
    canvas_->pages.clear();
    canvas_->place = {1};
    reload();
}

void PagePreview::point(const PageBox& place) {
    if (place.page == 0) return;
    std::exchange(canvas_->place, place).page == place.page ? arrange() : reload();
}

void PagePreview::reload() {
    worker_.start(
        [this, source = source_, result = result_,
         page = canvas_->place.page](const Progress& progress) -> Worker::Continuation {
            QList<QImage> pages;
            if (!source.empty()) pages += imageOfPage(source, page, previewPixels, progress.stop);
            pages +=
                imageOfPage(result, page, source.empty() ? 2 * previewPixels : previewPixels, progress.stop);
            return [this, pages, page] {
                canvas_->pages = pages;
                canvas_->page = page;
                canvas_->failure.clear();
                arrange();
                Q_EMIT pagesShown(page, pages.back());
            };
        },
        [this](const QString& message) {
            canvas_->pages.clear();
            canvas_->failure = message;
            arrange();
        });
}

void PagePreview::arrange() {
    double height = viewport()->height();
    for (qsizetype i = 0; i < canvas_->pages.size(); ++i)
        height = std::max(height, canvas_->placeOf(i, viewport()->width()).bottom() + pageMargin);
    canvas_->resize(viewport()->width(), qRound(height));
    canvas_->update();
    if (!canvas_->pages.empty() && canvas_->place.page == canvas_->page && canvas_->place.width > 0)
        verticalScrollBar()->setValue(qRound(canvas_->mark().center().y()) - viewport()->height() / 2);
}

void PagePreview::resizeEvent(QResizeEvent* event) {
    QScrollArea::resizeEvent(event);
    arrange();
}

}  // namespace dragoman::gui
