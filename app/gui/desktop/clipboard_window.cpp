#include "app/gui/desktop/clipboard_window.h"

#include <QApplication>
#include <QMimeData>
#include <QScreen>

#include "app/gui/parts/style.h"

namespace dragoman::gui {
namespace {

bool isOnWayland() {
    return QGuiApplication::platformName().startsWith("wayland");
}

QString textIn(QClipboard::Mode mode) {
    const QClipboard& clipboard = *QGuiApplication::clipboard();
    return mode == QClipboard::Selection && !clipboard.supportsSelection() ? ""
                                                                           : clipboard.text(mode).trimmed();
}

}  // namespace

ClipboardWindow::ClipboardWindow(LibraryController& library, LoadedModels& loaded, SettingsStore& settings,
                                 ProjectStore& projects)
    : QWidget(nullptr, Qt::Dialog),
      models_(library, loaded, settings),
      glossary_(projects),
      notice_(new NoticeBar("popUpNotice")),
      page_(new TranslatePage(models_, settings, glossary_, projects, TranslatePage::Form::Compact)),
      origin_(quietLabel()),
      useClipboard_(makeButton(tr("Use the clipboard"), "useClipboard")) {
    setObjectName("clipboardWindow");
    setWindowTitle(tr("Translation – Dragoman"));
    setStyleSheet(styleSheetFor(QApplication::palette()));
    resize(600, 360);
    origin_->setObjectName("origin");
    QPushButton* toWindow = makeButton(tr("Open in the window"), "toWindow");
    auto* footer = new QHBoxLayout;
    footer->setContentsMargins(16, 6, 12, 6);
    footer->setSpacing(8);
    footer->addWidget(origin_, 1);
    footer->addWidget(useClipboard_);
    footer->addWidget(toWindow);
    QVBoxLayout* layout = tightColumn(this);
    layout->addWidget(notice_);
    layout->addWidget(page_, 1);
    layout->addLayout(footer);

    connect(useClipboard_, &QPushButton::clicked, this, [this] { take(QClipboard::Clipboard); });
    connect(toWindow, &QPushButton::clicked, this, &ClipboardWindow::handOver);
    connect(page_, &TranslatePage::escaped, this, &QWidget::close, Qt::QueuedConnection);
    connect(page_, &TranslatePage::noticed, notice_, &NoticeBar::say);
    connect(&models_, &ModelController::noticed, notice_, &NoticeBar::say);
    connect(&glossary_, &GlossaryTable::noticed, notice_, &NoticeBar::say);
    connect(&models_, &ModelController::changed, this, &ClipboardWindow::showLackOfModel);
    connect(page_, &TranslatePage::translated, this, [this](const History::Entry& entry) {
        if (!isSecret_) Q_EMIT translated(entry);
    });
}

void ClipboardWindow::showLackOfModel() {
    if (models_.state() != ModelController::State::NoModel) return;
    notice_->say({tr("No model is installed yet."), tr("Get one"), [this] { handOver(); }});
}

void ClipboardWindow::handOver() {
    Q_EMIT windowWanted(page_->source(), isSecret_);
    close();
}

void ClipboardWindow::popUp() {
    // Wayland shows the clipboard only to the window that has the keyboard, and gives that to a new window.
    waitsForFocus_ = isOnWayland() && !isActiveWindow();
    if (waitsForFocus_) hide();
    if (const QScreen* screen = QGuiApplication::screenAt(QCursor::pos());
        screen != nullptr && !isOnWayland()) {
        const QRect room = screen->availableGeometry().adjusted(8, 8, -width() - 8, -height() - 40);
        const QPoint wanted = QCursor::pos() + QPoint(-width() / 4, 24);
        move(std::max(std::min(wanted.x(), room.right()), room.left()),
             std::max(std::min(wanted.y(), room.bottom()), room.top()));
    }
    show();
    raise();
    activateWindow();
    page_->setFocus();
    if (!waitsForFocus_) takeSelection();
}

void ClipboardWindow::takeSelection() {
    take(textIn(QClipboard::Selection).isEmpty() ? QClipboard::Clipboard : QClipboard::Selection);
}

void ClipboardWindow::take(QClipboard::Mode mode) {
    const QString text = textIn(mode);
    const QString copied = mode == QClipboard::Clipboard ? text : textIn(QClipboard::Clipboard);
    const QMimeData* content = QGuiApplication::clipboard()->mimeData(mode);
    isSecret_ = content != nullptr && content->hasFormat("x-kde-passwordManagerHint");
    const std::optional<Picture> picture = pictureIn(QGuiApplication::clipboard()->mimeData());
    const bool takesPicture = picture && mode == QClipboard::Clipboard;
    useClipboard_->setVisible(!takesPicture && (picture || (!copied.isEmpty() && copied != text)));
    origin_->setText(takesPicture                    ? tr("From the picture on the clipboard")
                     : text.isEmpty()                ? tr("No text is selected or copied")
                     : mode == QClipboard::Selection ? tr("From the selection")
                                                     : tr("From the clipboard"));
    page_->setSource(takesPicture ? "" : text);
    if (takesPicture) page_->insertPicture(*picture);
}

bool ClipboardWindow::event(QEvent* event) {
    if (event->type() == QEvent::ApplicationPaletteChange)
        setStyleSheet(styleSheetFor(QApplication::palette()));
    if (event->type() == QEvent::WindowActivate && std::exchange(waitsForFocus_, false))
        QTimer::singleShot(0, this, &ClipboardWindow::takeSelection);
    if (event->type() == QEvent::Close) Q_EMIT closed();
    return QWidget::event(event);
}

}  // namespace dragoman::gui
