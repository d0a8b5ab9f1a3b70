#pragma once

#include <QImage>
#include <QScrollArea>
#include <filesystem>

#include "app/gui/parts/worker.h"
#include "engine/documents/page_box.h"

namespace dragoman::gui {

/// A page of a PDF or a picture beside that page of its translation.
class PagePreview : public QScrollArea {
    Q_OBJECT

public:
    PagePreview();

    /// A bilingual result has both pages itself, and so needs no source.
    void open(std::filesystem::path source, std::filesystem::path result);
    /// Goes to a paragraph, whose place is in shares of its page.
    void point(const PageBox& place);
    /// Draws the pages anew from their files.
    void reload();

Q_SIGNALS:
    void pagesShown(int page, const QImage& result);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    class Canvas;

    void arrange();

    std::filesystem::path source_;
    std::filesystem::path result_;
    Canvas* canvas_;
    Worker worker_;
};

}  // namespace dragoman::gui
