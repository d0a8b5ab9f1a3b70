#include "app/gui/main_window.h"

#include <QApplication>
#include <QBoxLayout>
#include <QButtonGroup>
#include <QDir>
#include <QDropEvent>
#include <QMimeData>
#include <QShortcut>
#include <QStackedWidget>

#include "app/gui/compare/compare_page.h"
#include "app/gui/documents/documents_page.h"
#include "app/gui/glossary/glossary_page.h"
#include "app/gui/models/import_panel.h"
#include "app/gui/models/models_page.h"
#include "app/gui/models/starter_page.h"
#include "app/gui/models/task_bar.h"
#include "app/gui/parts/style.h"
#include "app/gui/settings/settings_page.h"
#include "app/gui/translate/translate_page.h"
#include "engine/library/archive.h"
#include "engine/text/unicode.h"

namespace dragoman::gui {
namespace {

bool hasModelEnding(const QFileInfo& file) {
    static const QStringList endings{"npz",         "bin", "gz",   "zst",  "yml",
                                     "safetensors", "pt",  "gguf", "onnx", "spm"};
    return endings.contains(file.suffix()) || isArchive(pathOf(file.filePath()));
}

/// A folder of documents may hold an archive or a YAML file too, so only weights make it a model's.
bool mayBeModel(const QFileInfo& file) {
    if (!file.isDir()) return formatByExtension(pathOf(file.filePath())) == nullptr && hasModelEnding(file);
    const QDir folder(file.filePath());
    const QStringList weights{"*.npz",         "*.npz.gz", "*model*.bin", "*model*.bin.gz", "*model*.bin.zst",
                              "*.safetensors", "*.gguf",   "*.onnx",      "*.spm",          "spiece.model"};
    return !folder.entryList(weights, QDir::Files).empty() || folder.exists("model/model.bin") ||
           folder.exists("snapshots");
}

/// What the Translate page can show as it is.
bool isPlainText(const QString& file) {
    const std::string path = pathOf(file);
    if (std::error_code unknown; fs::is_directory(path, unknown)) return false;
    const DocumentFormat* named = formatByExtension(path);
    return named == nullptr ? !isOldOfficeName(path) : named->name == "text";
}

}  // namespace

MainWindow::MainWindow(const Folders& folders, HubOptions hub, std::shared_ptr<Gpus> gpus)
    : settings_(folders),
      library_(folders, std::move(hub)),
      devices_(std::move(gpus)),
      loaded_(library_, settings_, translator_, devices_),
      models_(library_, loaded_, settings_),
      glossary_(folders),
      server_(translator_, loaded_, library_, settings_, glossary_),
      notice_(new NoticeBar("notice")),
      modelNotice_(new NoticeBar("modelNotice")),
      pageButtons_(new QButtonGroup(this)),
      pages_(new QStackedWidget),
      translatePage_(new TranslatePage(translator_, models_, settings_, glossary_)),
      documentsPage_(new DocumentsPage(translator_, models_, loaded_, settings_)) {
    setWindowTitle("Dragoman");
    setStyleSheet(styleSheetFor(QApplication::palette()));
    resize(1040, 620);
    pages_->insertWidget(Translate, translatePage_);
    auto* comparePage = new ComparePage(translator_, models_, loaded_, settings_);
    pages_->insertWidget(Compare, comparePage);
    connect(comparePage, &ComparePage::activityChanged, this,
            [this](const QString& activity) { showActivity(Compare, activity); });
    pages_->insertWidget(Documents, documentsPage_);
    connect(documentsPage_, &DocumentsPage::activityChanged, this,
            [this](const QString& activity) { showActivity(Documents, activity); });
    pages_->insertWidget(Glossary, new GlossaryPage(glossary_));
    pages_->insertWidget(Models, new ModelsPage(library_, loaded_, settings_));
    pages_->insertWidget(Settings, new SettingsPage(settings_, devices_, server_, folders));
    pages_->insertWidget(Starter, new StarterPage(library_));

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
    layout->addWidget(makeSidebar());
    layout->addWidget(hairline(Qt::Vertical));
    layout->addLayout(content, 1);

    connect(pageButtons_, &QButtonGroup::idClicked, this, &MainWindow::showPage);
    connect(&models_, &ModelController::changed, this, &MainWindow::showPage);
    connect(&models_, &ModelController::noticed, modelNotice_, &NoticeBar::say);
    connect(&library_, &LibraryController::noticed, modelNotice_, &NoticeBar::say);
    const auto say = [this](const QString& message) { notice_->say({message}); };
    connect(&settings_, &SettingsStore::failed, notice_, say);
    connect(&loaded_, &LoadedModels::failed, notice_, say);
    connect(&server_, &LocalServer::noticed, notice_, say);
    connect(&server_, &LocalServer::changed, notice_, [this] {
        if (!server_.problem().isEmpty() && pages_->currentIndex() != Settings)
            notice_->say({tr("The local server is not running. %1").arg(server_.problem()), tr("Settings"),
                          [this] { pageButtons_->button(Settings)->click(); }});
    });
    connect(&glossary_, &GlossaryTable::noticed, notice_, &NoticeBar::say);
    connect(translatePage_, &TranslatePage::noticed, notice_, &NoticeBar::say);
    connect(translatePage_, &TranslatePage::settingsWanted, pageButtons_->button(Settings),
            &QAbstractButton::click);
    connect(new QShortcut(QKeySequence("Ctrl+Q"), this), &QShortcut::activated, this, &QWidget::close);
    translatePage_->setFocus();
    setAcceptDrops(true);
    qApp->installEventFilter(this);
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
        QPushButton* button = pageButton(title);
        button->setChecked(page == Translate);
        pageButtons_->addButton(button, page);
        layout->addWidget(button);
    };
    add(Translate, tr("Translate"));
    add(Compare, tr("Compare"));
    add(Documents, tr("Documents"));
    add(Glossary, tr("Glossary"));
    add(Models, tr("Models"));
    layout->addStretch();
    add(Settings, tr("Settings"));
    return sidebar;
}

void MainWindow::showPage() {
    const int chosen = pageButtons_->checkedId();
    const bool needsModel = chosen != Models && chosen != Settings;
    const int page = needsModel && models_.state() == ModelController::State::NoModel ? Starter : chosen;
    if (page == pages_->currentIndex()) return;
    if (page == Settings) devices_.refresh();
    pages_->setCurrentIndex(page);
    pages_->currentWidget()->setFocus();
}

void MainWindow::showActivity(Page page, const QString& activity) {
    activities_[page] = activity;
    QStringList parts{activities_[Compare], activities_[Documents], "Dragoman"};
    parts.removeAll(QString());
    setWindowTitle(parts.join(" – "));
}

void MainWindow::open(const QStringList& files) {
    if (!std::ranges::all_of(files, isPlainText)) {
        pageButtons_->button(Documents)->click();
        return documentsPage_->add(files);
    }
    QStringList texts;
    QStringList problems;
    for (const QString& file : files) {
        try {
            const std::string path = pathOf(file);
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

void MainWindow::takeDrop(const QList<QUrl>& urls) {
    QStringList documents;
    for (const QUrl& url : urls) {
        const QString path = QDir::cleanPath(url.toLocalFile());
        if (mayBeModel(QFileInfo(path)))
            library_.import({pathOf(path)});
        else
            documents += path;
    }
    pageButtons_->button(documents.empty() ? Models : Documents)->click();
    documentsPage_->add(documents);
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
    if (type == QEvent::Drop) takeDrop(urls);
    return true;
}

bool MainWindow::event(QEvent* event) {
    if (event->type() == QEvent::ApplicationPaletteChange)
        setStyleSheet(styleSheetFor(QApplication::palette()));
    if (event->type() == QEvent::WindowActivate && models_.state() != ModelController::State::Failed)
        library_.refresh();
    return QMainWindow::event(event);
}

}  // namespace dragoman::gui
