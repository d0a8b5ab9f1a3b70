#include "app/gui/main_window.h"

#include <QApplication>
#include <QBoxLayout>
#include <QDir>
#include <QDropEvent>
#include <QMimeData>
#include <QScreen>
#include <QShortcut>
#include <QStackedWidget>

#include "app/gui/compare/compare_page.h"
#include "app/gui/desktop/appearance.h"
#include "app/gui/desktop/clipboard_window.h"
#include "app/gui/desktop/file_kinds.h"
#include "app/gui/documents/documents_page.h"
#include "app/gui/glossary/glossary_page.h"
#include "app/gui/help/help_page.h"
#include "app/gui/history/history_page.h"
#include "app/gui/memory/memory_page.h"
#include "app/gui/models/import_panel.h"
#include "app/gui/models/models_page.h"
#include "app/gui/models/starter_page.h"
#include "app/gui/models/task_bar.h"
#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"
#include "app/gui/settings/settings_page.h"
#include "app/gui/translate/translate_page.h"
#include "engine/text/encodings.h"

namespace dragoman::gui {
namespace {

void place(QWidget& window, const QByteArray& savedGeometry) {
    const bool isRestored = window.restoreGeometry(savedGeometry);
    if (!isRestored) window.resize(1040, 620);
    if (window.isMaximized() || window.isFullScreen()) return;
    // The screen may be smaller than last time, and a title bar needs room.
    const QRect room = window.screen()->availableGeometry();
    window.resize(window.size().boundedTo(room.size() - QSize(0, 40)));
    if (isRestored && !window.screen()->availableVirtualGeometry().contains(window.geometry()))
        window.move(room.center() - window.rect().center() - QPoint(0, 20));
}

}  // namespace

MainWindow::MainWindow(const Folders& folders, HubOptions hub, std::shared_ptr<Gpus> gpus,
                       std::vector<OtherCatalogue> catalogues)
    : settings_(folders),
      projects_(folders, settings_),
      state_(folders),
      history_(folders, settings_),
      library_(folders, std::move(hub), std::move(catalogues)),
      devices_(std::move(gpus), folders.cache),
      loaded_(library_, settings_, devices_),
      models_(library_, loaded_, settings_),
      glossary_(projects_),
      server_(loaded_, library_, settings_),
      notice_(new NoticeBar("notice")),
      modelNotice_(new NoticeBar("modelNotice")),
      sidebar_(new Sidebar(projects_)),
      pages_(new QStackedWidget),
      translatePage_(new TranslatePage(models_, settings_, glossary_, projects_)),
      comparePage_(new ComparePage(models_, loaded_, settings_)),
      documentsPage_(new DocumentsPage(models_, loaded_, settings_, projects_)),
      memoryPage_(new MemoryPage(projects_)) {
    setWindowTitle("Dragoman");
    followSettings();
    setStyleSheet(styleSheetFor(QApplication::palette()));
    addPages(folders);

    auto* content = new QVBoxLayout;
    content->addWidget(modelNotice_);
    content->addWidget(notice_);
    content->addWidget(new ImportPanel(library_));
    content->addWidget(pages_, 1);
    content->addWidget(new TaskBar(library_));
    setCentralWidget(new QWidget);
    auto* layout = new QHBoxLayout(centralWidget());
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(sidebar_);
    layout->addWidget(hairline(Qt::Vertical));
    layout->addLayout(content, 1);

    connectNotices();
    connect(&sidebar_->buttons(), &QButtonGroup::idClicked, this, [this] {
        asksForLanguages_ = false;
        showPage();
    });
    connect(&models_, &ModelController::changed, this, &MainWindow::showPage);
    connect(&settings_, &SettingsStore::changed, this, &MainWindow::followSettings);
    connect(translatePage_, &TranslatePage::settingsWanted, this, [this] { goTo(Page::Settings); });
    connect(translatePage_, &TranslatePage::translated, this, [this](const History::Entry& entry) {
        if (!holdsSecret(textOf(entry.source))) history_.note(entry);
    });
    connect(new QShortcut(QKeySequence("Ctrl+Q"), this), &QShortcut::activated, qApp,
            &QApplication::closeAllWindows);
    connect(new QShortcut(QKeySequence::Open, this), &QShortcut::activated, this, [this] {
        goTo(Page::Documents);
        if (pages_->currentWidget() == documentsPage_) documentsPage_->chooseFiles();
    });
    place(*this, state_.values().geometry);
    translatePage_->setFocus();
    setAcceptDrops(true);
    qApp->installEventFilter(this);
}

void MainWindow::addPages(const Folders& folders) {
    auto* glossaryPage = new GlossaryPage(glossary_, projects_, models_, settings_);
    auto* historyPage = new HistoryPage(history_, settings_);
    auto* modelsPage = new ModelsPage(library_, loaded_, settings_);
    auto* starterPage = new StarterPage(library_, settings_);
    // In the order of the enumeration.
    for (QWidget* page : std::initializer_list<QWidget*>{
             translatePage_, documentsPage_, comparePage_, glossaryPage, memoryPage_, historyPage, modelsPage,
             new SettingsPage(settings_, projects_, devices_, server_), new HelpPage(folders), starterPage})
        pages_->addWidget(page);

    connect(comparePage_, &ComparePage::activityChanged, this,
            [this](const QString& activity) { showActivity(Page::Compare, activity); });
    connect(documentsPage_, &DocumentsPage::activityChanged, this,
            [this](const QString& activity) { showActivity(Page::Documents, activity); });
    connect(documentsPage_, &DocumentsPage::filesChosen, this, &MainWindow::take);
    connect(&glossaryPage->table(), &GlossaryTable::noticed, notice_, &NoticeBar::say);
    connect(historyPage, &HistoryPage::opened, this, [this](const History::Entry& entry) {
        settings_.change([&](Settings& changed) {
            changed.direction = {changed.direction.from.empty() ? "" : entry.direction.from,
                                 entry.direction.to};
        });
        goTo(Page::Translate);
        translatePage_->showStored(entry);
    });
    connect(modelsPage, &ModelsPage::languagesWanted, this, [this] {
        asksForLanguages_ = true;
        showPage();
    });
    connect(starterPage, &StarterPage::finished, this, [this, starterPage] {
        if (starterPage->isVisible()) goTo(Page::Translate);
    });
}

void MainWindow::connectNotices() {
    const auto say = [this](const QString& message) { notice_->say({message}); };
    connect(&models_, &ModelController::noticed, modelNotice_, &NoticeBar::say);
    connect(&library_, &LibraryController::noticed, modelNotice_, &NoticeBar::say);
    // Several files may fail at once, and a start for the pop-up never shows the window.
    const auto add = [this](const QString& message) {
        notice_->add(message);
        if (clipboardWindow_ && !isVisible()) clipboardWindow_->notice().add(message);
    };
    connect(&settings_, &SettingsStore::failed, notice_, add);
    connect(&state_, &WindowState::failed, notice_, add);
    connect(&projects_, &ProjectStore::failed, notice_, add);
    connect(&history_, &HistoryKeeper::failed, notice_, add);
    connect(&loaded_, &LoadedModels::noticed, notice_, add);
    connect(&server_, &LocalServer::noticed, notice_, say);
    connect(&server_, &LocalServer::changed, notice_, [this] {
        if (!server_.problem().isEmpty() && pages_->currentIndex() != static_cast<int>(Page::Settings))
            notice_->say({tr("The local server is not running. %1").arg(server_.problem()), tr("Settings"),
                          [this] { goTo(Page::Settings); }});
    });
    connect(&glossary_, &GlossaryTable::noticed, notice_, &NoticeBar::say);
    connect(translatePage_, &TranslatePage::noticed, notice_, &NoticeBar::say);
}

void MainWindow::followSettings() {
    const Settings& settings = settings_.current();
    if (std::exchange(theme_, settings.theme) != settings.theme) applyTheme(settings.theme);
    if (!settings.keepsHistory)
        state_.change([](WindowState::Values& values) { values.text = values.compareText = QString(); });
}

/// Not before the window is shown, since a start for the pop-up alone must neither translate nor lose it.
void MainWindow::restoreContents() {
    const WindowState::Values values = state_.values();
    for (QAbstractButton* button : sidebar_->buttons().buttons())
        if (button->objectName() == values.page) button->click();
    history_.passOver(values.text);
    if (!values.text.isEmpty()) translatePage_->setSource(values.text);
    if (!values.compareText.isEmpty()) comparePage_->input().setText(values.compareText);
    const auto keepAs = [this](QString WindowState::Values::*field) {
        return [this, field](const QString& text) {
            state_.change([&](WindowState::Values& changed) {
                changed.*field = settings_.current().keepsHistory && !holdsSecret(text) ? text : "";
            });
        };
    };
    connect(translatePage_, &TranslatePage::sourceSettled, this, keepAs(&WindowState::Values::text));
    connect(&comparePage_->input(), &CompareInput::textSettled, this,
            keepAs(&WindowState::Values::compareText));
    connect(&sidebar_->buttons(), &QButtonGroup::buttonClicked, this, [this](const QAbstractButton* button) {
        state_.change([&](WindowState::Values& changed) { changed.page = button->objectName(); });
    });
    offerUnfinishedDocuments();
}

void MainWindow::offerUnfinishedDocuments() {
    const auto remember = [this](const std::map<std::string, QStringList>& files) {
        state_.change([&](WindowState::Values& changed) { changed.unfinishedDocuments = files; });
    };
    connect(documentsPage_, &DocumentsPage::unfinishedChanged, this, remember);
    std::vector<std::pair<Project, QStringList>> unfinished;
    qsizetype count = 0;
    for (const Project& project : projects_.all())
        if (const auto own = state_.values().unfinishedDocuments.find(project.id);
            own != state_.values().unfinishedDocuments.end())
            count += unfinished.emplace_back(project, own->second).second.size();
    if (count == 0) return;
    remember({});
    notice_->say({tr("Dragoman was closed with %1 still to translate.").arg(counted(count, Noun::Document)),
                  tr("Go on"), [this, unfinished] {
                      goTo(Page::Documents);
                      for (const auto& [project, files] : unfinished) documentsPage_->add(files, project);
                  }});
}

void MainWindow::launch(const Launch& launch) {
    // Qt takes it from there when a window is activated.
    if (!launch.activationToken.isEmpty()) qputenv("XDG_ACTIVATION_TOKEN", launch.activationToken);
    if (launch.wantsClipboard) return clipboardWindow().popUp();
    setWindowState(windowState() & ~Qt::WindowMinimized);
    show();
    raise();
    activateWindow();
    if (!launch.files.empty()) open(launch.files);
    if (launch.text) showText(*launch.text);
}

ClipboardWindow& MainWindow::clipboardWindow() {
    if (clipboardWindow_) return *clipboardWindow_;
    clipboardWindow_ = std::make_unique<ClipboardWindow>(library_, loaded_, settings_, projects_);
    connect(clipboardWindow_.get(), &ClipboardWindow::translated, &history_, &HistoryKeeper::note);
    connect(clipboardWindow_.get(), &ClipboardWindow::windowWanted, this,
            [this](const QString& text, bool isSecret) {
                if (isSecret && !text.isEmpty()) secrets_ += text;
                launch({.text = text});
            });
    // While it exists, it follows the settings and translates its text again.
    connect(
        clipboardWindow_.get(), &ClipboardWindow::closed, this,
        [this] {
            if (clipboardWindow_ && !clipboardWindow_->isVisible()) clipboardWindow_.reset();
        },
        Qt::QueuedConnection);
    return *clipboardWindow_;
}

bool MainWindow::holdsSecret(const QString& text) const {
    return std::ranges::any_of(secrets_, [&](const QString& each) { return text.contains(each); });
}

void MainWindow::goTo(Page page) {
    sidebar_->buttons().button(static_cast<int>(page))->click();
}

void MainWindow::showText(const QString& text) {
    goTo(Page::Translate);
    translatePage_->setSource(text);
}

// The pages refer to members, so they go first.
MainWindow::~MainWindow() {
    library_.finish();
    translatePage_->settleSource();
    comparePage_->input().settleText();
    clipboardWindow_.reset();
    delete takeCentralWidget();
}

void MainWindow::showPage() {
    const auto chosen = static_cast<Page>(sidebar_->buttons().checkedId());
    const bool lacksModel = chosen <= Page::Glossary && models_.state() == ModelController::State::NoModel;
    const Page page = lacksModel || asksForLanguages_ ? Page::Starter : chosen;
    if (static_cast<int>(page) == pages_->currentIndex()) return;
    if (page == Page::Settings) devices_.refresh();
    pages_->setCurrentIndex(static_cast<int>(page));
    pages_->currentWidget()->setFocus();
}

void MainWindow::showActivity(Page page, const QString& activity) {
    activities_[page] = activity;
    QStringList parts{activities_[Page::Compare], activities_[Page::Documents], "Dragoman"};
    parts.removeAll(QString());
    setWindowTitle(parts.join(" – "));
}

void MainWindow::open(const QStringList& files) {
    if (!std::ranges::all_of(files, isPlainText)) return take(files);
    QStringList texts;
    QStringList problems;
    QStringList unread;
    for (const QString& file : files) {
        try {
            const std::string path = pathOf(file);
            const DecodedText decoded = decodeFile(path, readFile(path, 4 * maxSourceCharacters));
            if (!decoded.notice.empty()) problems += asSentence(decoded.notice);
            texts += QString::fromStdString(std::string(withoutByteOrderMark(decoded.text)));
        } catch (const std::exception& error) {
            problems += asSentence(messageOf(error));
            if (QFileInfo(file).isReadable()) unread += file;
        }
    }
    // Documents may be longer.
    if (!problems.empty())
        notice_->say({problems.join('\n'), unread.empty() ? "" : tr("Translate as a document"),
                      [this, unread] { take(unread); }});
    if (!texts.empty()) showText(texts.join("\n\n"));
}

void MainWindow::take(const QStringList& paths) {
    if (paths.empty()) return;
    QStringList documents;
    QStringList memories;
    for (const QString& path : paths) {
        if (isTranslationMemory(path))
            memories += path;
        else if (mayBeModel(QFileInfo(path)))
            library_.import({pathOf(path)});
        else
            documents += path;
    }
    goTo(!documents.empty() ? Page::Documents : !memories.empty() ? Page::Memory : Page::Models);
    if (memories.empty()) return documentsPage_->add(documents, projects_.current());
    // The documents that came with a memory are meant to be translated with it.
    memoryPage_->table().importFrom(memories,
                                    [this, documents, project = projects_.current()](const Notice& outcome) {
                                        notice_->say(outcome);
                                        documentsPage_->add(documents, project);
                                    });
}

bool MainWindow::eventFilter(QObject* receiver, QEvent* event) {
    const QEvent::Type type = event->type();
    if (type != QEvent::DragEnter && type != QEvent::DragMove && type != QEvent::Drop) return false;
    const auto* widget = qobject_cast<QWidget*>(receiver);
    auto* drop = static_cast<QDropEvent*>(event);
    const QList<QUrl> urls = drop->mimeData()->urls();
    if (widget == nullptr || widget->window() != this || urls.empty() ||
        !std::ranges::all_of(urls, &QUrl::isLocalFile))
        return false;
    drop->setDropAction(Qt::CopyAction);
    drop->accept();
    if (type != QEvent::Drop) return true;
    if (const std::optional<Picture> picture = pictureIn(drop->mimeData());
        picture && translatePage_->isVisible()) {
        translatePage_->insertPicture(*picture);
        return true;
    }
    QStringList paths;
    for (const QUrl& url : urls) paths += QDir::cleanPath(url.toLocalFile());
    take(paths);
    return true;
}

bool MainWindow::event(QEvent* event) {
    if (event->type() == QEvent::ApplicationPaletteChange)
        setStyleSheet(styleSheetFor(QApplication::palette()));
    if (event->type() == QEvent::WindowActivate && models_.state() != ModelController::State::Failed)
        library_.refresh();
    if (event->type() == QEvent::WindowActivate) projects_.refresh();
    if (event->type() == QEvent::Show && !std::exchange(wasShown_, true)) restoreContents();
    if (const QEvent::Type type = event->type();
        isVisible() && (type == QEvent::Resize || type == QEvent::Move || type == QEvent::WindowStateChange))
        state_.change([this](WindowState::Values& values) { values.geometry = saveGeometry(); });
    return QMainWindow::event(event);
}

}  // namespace dragoman::gui
