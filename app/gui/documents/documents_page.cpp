#include "app/gui/documents/documents_page.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QDesktopServices>
#include <QFileDialog>
#include <QListView>
#include <QTimer>

#include "app/gui/parts/focus.h"
#include "app/gui/parts/language_bar.h"
#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"
#include "app/gui/review/review_panel.h"

namespace dragoman::gui {
namespace {

using Action = QueuePainter::Action;

QString documentPatterns() {
    QStringList patterns;
    for (const DocumentFormat& format : formats())
        for (const QString& extension : textOf(std::string(format.extensions)).split(' ', Qt::SkipEmptyParts))
            patterns += "*." + extension;
    return patterns.join(' ');
}

}  // namespace

DocumentsPage::DocumentsPage(ModelController& models, LoadedModels& loaded, SettingsStore& settings,
                             ProjectStore& projects)
    : projects_(projects),
      queue_(models, loaded, settings, projects),
      notice_(new NoticeBar("documentsNotice")),
      list_(new QListView),
      painter_(new QueuePainter(queue_, *list_)),
      body_(new QStackedWidget),
      bilingual_(new QCheckBox(tr("Bilingual"))),
      pdfResult_(new QComboBox),
      destination_(quietLabel()),
      summary_(quietLabel()),
      review_(new ReviewPanel(models, loaded, settings, projects)) {
    setUpList();
    body_->addWidget(makeInvitation());
    body_->addWidget(makeQueue());
    auto* languages = new LanguageBar(models, settings, LanguageBar::Subject::Documents);
    // The Translate page has a bar with the same names.
    for (QWidget* each : languages->findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
        each->setObjectName("documents." + each->objectName());
    auto* overview = new QWidget;
    QVBoxLayout* layout = tightColumn(overview);
    layout->addWidget(languages);
    layout->addLayout(makeChoices());
    layout->addWidget(hairline(Qt::Horizontal));
    layout->addWidget(notice_);
    layout->addWidget(body_, 1);
    addWidget(overview);
    addWidget(review_);

    connect(&queue_, &DocumentQueue::changed, this, &DocumentsPage::showState);
    connect(&queue_, &DocumentQueue::remarked, notice_, &NoticeBar::add);
    connect(&queue_, &DocumentQueue::removed, this, [this](int count) {
        notice_->say({tr("Removed %1 from the list.").arg(counted(count, Noun::Document)), tr("Undo"),
                      [this] { queue_.undoRemoval(); }, true});
    });
    connect(&projects, &ProjectStore::changed, this, &DocumentsPage::showState);
    connect(&projects, &ProjectStore::removed, this, [this] { setCurrentIndex(0); });
    connect(&review_->table(), &ReviewTable::corrected, &queue_, &DocumentQueue::recount);
    connect(&review_->table().saver(), &ReviewSaver::written, &queue_, &DocumentQueue::keep);
    connect(review_, &ReviewPanel::resultWanted, this, &DocumentsPage::openFile);
    connect(review_, &ReviewPanel::closed, this, [this] {
        setCurrentIndex(0);
        list_->setFocus();
    });
    showState();
}

DocumentsPage::~DocumentsPage() {
    review_->finish();
}

void DocumentsPage::setUpList() {
    list_->setObjectName("documentQueue");
    list_->setAccessibleName(tr("Documents"));
    list_->setModel(&queue_);
    list_->setItemDelegate(painter_);
    list_->setFrameShape(QFrame::NoFrame);
    list_->setResizeMode(QListView::Adjust);
    list_->setWordWrap(true);
    list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    list_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(painter_, &QueuePainter::pressed, this, &DocumentsPage::act);
    connect(list_, &QListView::doubleClicked, this, [this](const QModelIndex& index) {
        if (offers(index.row(), Action::Review)) act(index.row(), Action::Review);
    });
    connect(&queue_, &DocumentQueue::rowsInserted, this, [this](const QModelIndex&, int first) {
        list_->setCurrentIndex(queue_.index(first));
        if (isVisible() && currentIndex() == 0)
            QTimer::singleShot(0, this, [this] {
                if (list_->isVisible()) list_->setFocus();
            });
    });

    // The buttons again, for the keys and for several rows at once.
    const auto add = [this](const QString& text, const char* name, const QKeySequence& keys,
                            const std::vector<Action>& actions) {
        QAction* entry = addKeyAction(*list_, text, name, keys, [this, actions] {
            const std::vector<int> rows = chosenRows();
            // One undo brings them all back.
            if (actions.back() == Action::Remove &&
                std::ranges::none_of(rows, [this](int row) { return queue_.entry(row).isOpen(); }))
                return queue_.remove(rows);
            for (const int row : rows)
                if (const auto own =
                        std::ranges::find_if(actions, std::bind_front(&DocumentsPage::offers, this, row));
                    own != actions.end() && *own != Action::Remove)
                    act(row, *own);
        });
        const auto enable = [this, entry, actions] {
            entry->setEnabled(std::ranges::any_of(chosenRows(), [&](int row) {
                return std::ranges::any_of(actions, std::bind_front(&DocumentsPage::offers, this, row));
            }));
        };
        connect(&queue_, &DocumentQueue::changed, entry, enable);
        connect(list_->selectionModel(), &QItemSelectionModel::selectionChanged, entry, enable);
    };
    add(tr("Review"), "reviewDocument", Qt::Key_Return, {Action::Review});
    add(tr("Open the result"), "openResult", QKeySequence("Ctrl+Return"), {Action::Open});
    add(tr("Try again"), "retryDocument", {}, {Action::Retry});
    add(tr("Replace the result"), "replaceResult", {}, {Action::Replace});
    add(tr("Cancel, or remove from the list"), "removeDocument", QKeySequence::Delete,
        {Action::Cancel, Action::Remove});
}

QWidget* DocumentsPage::makeInvitation() {
    auto* paper = new QWidget;
    paper->setProperty("look", "paper");
    auto* layout = new QVBoxLayout(paper);
    layout->setSpacing(12);
    layout->addStretch(2);
    for (QLabel* label :
         {headingLabel(tr("Drop documents here")),
          plainLabel(tr("Each comes back translated, with its formatting.")),
          quietLabel(tr("Word, PowerPoint, Excel, OpenDocument, PDF, scans, pictures, EPUB,\nHTML, Markdown, "
                        "plain text, "
                        "subtitles, CSV, JSON, PO and XLIFF"))}) {
        label->setAlignment(Qt::AlignCenter);
        layout->addWidget(label);
    }
    layout->addStretch(3);
    return paper;
}

QWidget* DocumentsPage::makeQueue() {
    auto* buttons = new QHBoxLayout;
    buttons->setContentsMargins(16, 8, 16, 8);
    buttons->setSpacing(8);
    buttons->addWidget(summary_, 1);
    pause_ = addButton(*buttons, {}, "pauseDocuments", [this] { queue_.setPaused(!queue_.isPaused()); });
    clear_ = addButton(*buttons, tr("Clear finished"), "clearDocuments", [this] { queue_.removeFinished(); });

    auto* panel = new QWidget;
    QVBoxLayout* layout = tightColumn(panel);
    layout->addWidget(list_, 1);
    layout->addWidget(hairline(Qt::Horizontal));
    layout->addLayout(buttons);
    return panel;
}

QLayout* DocumentsPage::makeChoices() {
    bilingual_->setObjectName("bilingual");
    bilingual_->setToolTip(
        tr("Files that you add keep each paragraph's source above its translation, or each page of a PDF "
           "beside it"));
    pdfResult_->setObjectName("pdfResult");
    pdfResult_->setAccessibleName(tr("What a PDF becomes"));
    pdfResult_->setToolTip(tr("Only a PDF keeps the layout of a PDF or a picture"));
    pdfResult_->addItem(tr("PDF to PDF"), "pdf");
    pdfResult_->addItem(tr("PDF to Word"), "docx");
    pdfResult_->addItem(tr("PDF to HTML"), "html");
    pdfResult_->addItem(tr("PDF to text"), "text");
    destination_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    destination_->setIndent(8);
    auto* row = new QHBoxLayout;
    row->setContentsMargins(16, 0, 16, 10);
    row->setSpacing(8);
    row->addWidget(pdfResult_);
    row->addWidget(bilingual_);
    row->addWidget(destination_, 1);
    addButton(*row, tr("Add folder…"), "addFolder", [this] { chooseFolder(); });
    QPushButton* files = addButton(*row, tr("Add files…"), "addFiles", [this] { chooseFiles(); });
    setPrimary(files);
    startFocusAt(*this, files);
    return row;
}

void DocumentsPage::chooseFiles() {
    Q_EMIT filesChosen(QFileDialog::getOpenFileNames(
        this, tr("Add documents"), {}, tr("Documents (%1);;All files (*)").arg(documentPatterns()), nullptr,
        QFileDialog::HideNameFilterDetails));
}

void DocumentsPage::chooseFolder() {
    if (const QString folder = QFileDialog::getExistingDirectory(this, tr("Add a folder of documents"));
        !folder.isEmpty())
        add({folder}, projects_.current());
}

void DocumentsPage::add(const QStringList& paths, const Project& project) {
    if (paths.empty()) return;
    setCurrentIndex(0);
    notice_->say({});
    queue_.add(paths, {.pdfResult = pdfResult_->currentData().toString().toStdString(),
                       .isBilingual = bilingual_->isChecked(),
                       .project = project.id,
                       .outputFolder = project.outputFolder});
}

std::vector<int> DocumentsPage::chosenRows() const {
    std::vector<int> rows;
    for (const QItemSelectionRange& range : list_->selectionModel()->selection())
        for (int row = range.top(); range.isValid() && row <= range.bottom(); ++row) rows.push_back(row);
    std::ranges::sort(rows);
    return rows;
}

bool DocumentsPage::offers(int row, Action action) const {
    return std::ranges::count(painter_->buttonsOf(row, {}), action, &QueuePainter::Button::action) > 0;
}

void DocumentsPage::act(int row, Action action) {
    switch (action) {
        case Action::Review:
            return queue_.reopen(row, [this, isUnsaved = queue_.entry(row).isUnsaved()](
                                          const std::shared_ptr<DocumentTask>& task) {
                setCurrentWidget(review_);
                review_->open(task);
                if (isUnsaved) review_->table().saver().save(task, [] {});
            });
        case Action::Open:
            return openFile(queue_.entry(row).task->result());
        case Action::Retry:
        case Action::Replace:
            return queue_.retry(row);
        case Action::Cancel:
            return queue_.cancel(row);
        case Action::Remove:
            return queue_.remove({row});
    }
}

void DocumentsPage::showState() {
    const int open = queue_.openCount();
    body_->setCurrentIndex(queue_.rowCount() > 0 ? 1 : 0);
    pause_->setText(queue_.isPaused() ? tr("Resume") : tr("Pause"));
    pause_->setVisible(open > 0 || queue_.isPaused());
    clear_->setEnabled(open < queue_.rowCount());
    const QString left = tr("%1 to go").arg(counted(open, Noun::Document));
    summary_->setText(open > 0 ? left : counted(queue_.rowCount(), Noun::Document));
    const fs::path& folder = projects_.current().outputFolder;
    destination_->setText(folder.empty() ? tr("Results go beside their sources")
                                         : tr("Results go to %1").arg(textOf(folder)));
    if (std::exchange(openCount_, open) != open) Q_EMIT unfinishedChanged(queue_.openFiles());
    Q_EMIT activityChanged(open == 0 || queue_.isPaused() ? "" : left);
}

void DocumentsPage::openFile(const fs::path& path) {
    const QString file = QFile::decodeName(path.c_str());
    if (QFile::exists(file) && QDesktopServices::openUrl(QUrl::fromLocalFile(file))) return;
    setCurrentIndex(0);
    notice_->say(
        {(QFile::exists(file) ? tr("No program was found to open %1.") : tr("%1 is not there any more."))
             .arg(file)});
}

}  // namespace dragoman::gui
