#include "app/gui/main_window.h"

#include <QApplication>
#include <QBoxLayout>
#include <QButtonGroup>
#include <QFile>
#include <QPushButton>
#include <QShortcut>
#include <QStackedWidget>

#include "app/gui/glossary_page.h"
#include "app/gui/settings_page.h"
#include "app/gui/starter_page.h"
#include "app/gui/style.h"
#include "app/gui/translate_page.h"
#include "engine/text/unicode.h"

namespace dragoman::gui {

MainWindow::MainWindow(const Folders& folders, HubOptions hub)
    : settings_(folders),
      models_(folders, std::move(hub), settings_),
      glossary_(folders),
      notice_(new NoticeBar("notice")),
      modelNotice_(new NoticeBar("modelNotice")),
      pageButtons_(new QButtonGroup(this)),
      pages_(new QStackedWidget),
      translatePage_(new TranslatePage(translator_, models_, settings_, glossary_)) {
    setWindowTitle("Dragoman");
    setStyleSheet(styleSheetFor(QApplication::palette()));
    resize(1040, 620);
    pages_->insertWidget(Translate, translatePage_);
    pages_->insertWidget(Glossary, new GlossaryPage(glossary_));
    pages_->insertWidget(Settings, new SettingsPage(settings_));
    pages_->insertWidget(Starter, new StarterPage(models_));

    auto* content = new QVBoxLayout;
    content->addWidget(modelNotice_);
    content->addWidget(notice_);
    content->addWidget(pages_, 1);
    setCentralWidget(new QWidget);
    auto* layout = new QHBoxLayout(centralWidget());
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(makeSidebar());
    layout->addWidget(hairline(Qt::Vertical));
    layout->addLayout(content, 1);

    connect(pageButtons_, &QButtonGroup::idClicked, this, &MainWindow::showPage);
    connect(&models_, &ModelController::changed, this, &MainWindow::showPage);
    connect(&models_, &ModelController::noticed, modelNotice_, &NoticeBar::say);
    connect(&settings_, &SettingsStore::failed, notice_,
            [this](const QString& message) { notice_->say({message}); });
    connect(&glossary_, &GlossaryTable::noticed, notice_, &NoticeBar::say);
    connect(translatePage_, &TranslatePage::noticed, notice_, &NoticeBar::say);
    connect(translatePage_, &TranslatePage::settingsWanted, pageButtons_->button(Settings),
            &QAbstractButton::click);
    connect(new QShortcut(QKeySequence("Ctrl+Q"), this), &QShortcut::activated, this, &QWidget::close);
    translatePage_->setFocus();
}

// The pages refer to members, so they go first.
MainWindow::~MainWindow() {
    delete takeCentralWidget();
}

QWidget* MainWindow::makeSidebar() {
    auto* sidebar = new QWidget;
    sidebar->setMinimumWidth(132);
    auto* layout = new QVBoxLayout(sidebar);
    layout->setContentsMargins(8, 8, 8, 8);
    const auto add = [&](Page page, const QString& title) {
        auto* button = new QPushButton(title);
        button->setObjectName(title);
        button->setProperty("look", "page");
        button->setCheckable(true);
        button->setChecked(page == Translate);
        pageButtons_->addButton(button, page);
        layout->addWidget(button);
    };
    add(Translate, tr("Translate"));
    add(Glossary, tr("Glossary"));
    layout->addStretch();
    add(Settings, tr("Settings"));
    return sidebar;
}

void MainWindow::showPage() {
    using enum ModelController::State;
    const bool needsModel = models_.state() == NoModel || models_.state() == Installing;
    const int page =
        pageButtons_->checkedId() != Settings && needsModel ? Starter : pageButtons_->checkedId();
    if (page == pages_->currentIndex()) return;
    pages_->setCurrentIndex(page);
    pages_->currentWidget()->setFocus();
}

void MainWindow::open(const QStringList& files) {
    QStringList texts;
    QStringList problems;
    for (const QString& file : files) {
        try {
            const std::string path = QFile::encodeName(file).toStdString();
            const std::string text = readFile(path, 4 * mostSourceCharacters);
            requireUtf8(text, path);
            texts += QString::fromStdString(text.substr(text.starts_with("\uFEFF") ? 3 : 0));
        } catch (const std::exception& error) {
            problems += asSentence(messageOf(error));
        }
    }
    if (!problems.empty()) notice_->say({problems.join('\n')});
    if (!texts.empty()) translatePage_->setSource(texts.join("\n\n"));
}

bool MainWindow::event(QEvent* event) {
    using enum ModelController::State;
    if (event->type() == QEvent::ApplicationPaletteChange)
        setStyleSheet(styleSheetFor(QApplication::palette()));
    if (event->type() == QEvent::WindowActivate && (models_.state() == NoModel || models_.state() == Ready))
        models_.refresh();
    return QMainWindow::event(event);
}

}  // namespace dragoman::gui
