#include "app/gui/documents/documents_page.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QDesktopServices>
#include <QFileDialog>
#include <QListView>
#include <QShortcut>

#include "app/gui/desktop/file_kinds.h"
#include "app/gui/documents/memory_button.h"
#include "app/gui/documents/queue_painter.h"
#include "app/gui/documents/review_panel.h"
#include "app/gui/parts/focus.h"
#include "app/gui/parts/language_bar.h"
#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"

namespace dragoman::gui {
namespace {

using State = DocumentQueue::State;

QString documentPatterns() {
    QStringList patterns;
    for (const DocumentFormat& format : formats())
        for (const QString& extension : textOf(std::string(format.extensions)).split(' ', Qt::SkipEmptyParts))
            patterns += "*." + extension;
    return patterns.join(' ');
}

}  // namespace

DocumentsPage::DocumentsPage(ModelController& models, LoadedModels& loaded, SettingsStore& settings)
    : queue_(models, loaded, settings),
      notice_(new NoticeBar("documentsNotice")),
      list_(new QListView),
      body_(new QStackedWidget),
      details_(plainLabel()),
      bilingual_(new QCheckBox(tr("Bilingual"))),
      pdfResult_(new QComboBox),
      memory_(new MemoryButton(models.library().folders())),
      review_(new ReviewPanel(models.library().folders())) {
    setUpList();
    body_->addWidget(makeInvitation());
    body_->addWidget(makeDetails());
    auto* languages = new LanguageBar(models, settings, LanguageBar::Subject::Documents);
    // The Translate page has a bar with the same names.
    for (QWidget* each : languages->findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
        each->setObjectName("documents." + each->objectName());
    auto* overview = new QWidget;
    auto* layout = new QVBoxLayout(overview);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(languages);
    layout->addWidget(hairline(Qt::Horizontal));
    layout->addWidget(notice_);
    layout->addWidget(body_, 1);
    layout->addWidget(hairline(Qt::Horizontal));
    layout->addLayout(makeChoices());
    addWidget(overview);
    addWidget(review_);

    connect(&queue_, &DocumentQueue::changed, this, &DocumentsPage::showState);
    connect(&queue_, &DocumentQueue::remarked, notice_, &NoticeBar::add);
    connect(memory_, &MemoryButton::noticed, notice_, &NoticeBar::say);
    connect(&review_->table(), &ReviewTable::corrected, &queue_, &DocumentQueue::recount);
    connect(&review_->table(), &ReviewTable::written, &queue_, &DocumentQueue::keep);
    connect(review_, &ReviewPanel::resultWanted, this, &DocumentsPage::openFile);
    connect(review_, &ReviewPanel::closed, this, [this] {
        setCurrentIndex(0);
        list_->setFocus();
    });
    showState();
}

DocumentsPage::~DocumentsPage() {
    review_->table().finishWriting();
}

void DocumentsPage::setUpList() {
    list_->setObjectName("documentQueue");
    list_->setAccessibleName(tr("Documents"));
    list_->setModel(&queue_);
    list_->setItemDelegate(new QueuePainter(queue_, list_));
    list_->setFrameShape(QFrame::NoFrame);
    list_->setUniformItemSizes(true);
    list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    list_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(list_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &DocumentsPage::showState);
    connect(list_, &QListView::doubleClicked, this, &DocumentsPage::review);
    connect(&queue_, &DocumentQueue::rowsInserted, this,
            [this](const QModelIndex&, int first) { list_->setCurrentIndex(queue_.index(first)); });
    connect(new QShortcut(QKeySequence::Delete, list_, nullptr, nullptr, Qt::WidgetShortcut),
            &QShortcut::activated, this, [this] { remove_->click(); });
    connect(new QShortcut(Qt::Key_Return, list_, nullptr, nullptr, Qt::WidgetShortcut), &QShortcut::activated,
            this, &DocumentsPage::review);
}

QWidget* DocumentsPage::makeInvitation() {
    auto* paper = new QWidget;
    paper->setProperty("look", "paper");
    auto* layout = new QVBoxLayout(paper);
    layout->setSpacing(12);
    layout->addStretch(2);
    for (QLabel* label :
         {headingLabel(tr("Drop documents here")),
          plainLabel(tr("Each comes back beside its source, translated and with its formatting.")),
          quietLabel(tr("Word, PowerPoint, Excel, OpenDocument, PDF, scans, pictures, EPUB,\nHTML, Markdown, "
                        "plain text, "
                        "subtitles, CSV, JSON, PO and XLIFF"))}) {
        label->setAlignment(Qt::AlignCenter);
        layout->addWidget(label);
    }
    layout->addStretch(3);
    return paper;
}

QWidget* DocumentsPage::makeDetails() {
    details_->setObjectName("documentDetails");
    details_->setWordWrap(true);
    details_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    details_->setContentsMargins(16, 10, 16, 2);
    auto* buttons = new QHBoxLayout;
    buttons->setContentsMargins(16, 8, 16, 8);
    buttons->setSpacing(8);
    open_ = addButton(*buttons, tr("Open result"), "openResult", [this] { openResult(); });
    reviewing_ = addButton(*buttons, tr("Review"), "reviewDocument", [this] { review(); });
    retry_ = addButton(*buttons, {}, "retryDocument", [this] {
        for (const int row : chosenRows())
            if (queue_.entry(row).state != State::Done) queue_.retry(row);
    });
    remove_ = addButton(*buttons, {}, "removeDocument", [this] {
        const std::vector<int> rows = chosenRows();
        const bool cancels = std::ranges::any_of(rows, [&](int row) { return queue_.entry(row).isOpen(); });
        for (std::size_t i = rows.size(); i-- > 0;) cancels ? queue_.cancel(rows[i]) : queue_.remove(rows[i]);
    });
    buttons->addStretch();
    pause_ = addButton(*buttons, {}, "pauseDocuments", [this] { queue_.setPaused(!queue_.isPaused()); });
    clear_ = addButton(*buttons, tr("Clear finished"), "clearDocuments", [this] { queue_.removeFinished(); });
    auto* panel = new QWidget;
    auto* layout = new QVBoxLayout(panel);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(list_, 1);
    layout->addWidget(hairline(Qt::Horizontal));
    layout->addWidget(details_);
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
    auto* row = new QHBoxLayout;
    row->setContentsMargins(16, 8, 16, 8);
    row->setSpacing(8);
    startFocusAt(*this, addButton(*row, tr("Add files…"), "addFiles", [this] { chooseFiles(); }));
    addButton(*row, tr("Add folder…"), "addFolder", [this] { chooseFolder(); });
    row->addSpacing(12);
    row->addWidget(pdfResult_);
    row->addWidget(bilingual_);
    row->addStretch();
    row->addWidget(memory_);
    return row;
}

void DocumentsPage::chooseFiles() {
    add(QFileDialog::getOpenFileNames(this, tr("Add documents"), {},
                                      tr("Documents (%1);;All files (*)").arg(documentPatterns()), nullptr,
                                      QFileDialog::HideNameFilterDetails));
}

void DocumentsPage::chooseFolder() {
    if (const QString folder = QFileDialog::getExistingDirectory(this, tr("Add a folder of documents"));
        !folder.isEmpty())
        add({folder});
}

void DocumentsPage::add(const QStringList& paths) {
    if (paths.empty()) return;
    setCurrentIndex(0);
    notice_->say({});
    QStringList documents;
    for (const QString& path : paths) {
        if (isTranslationMemory(path))
            memory_->importFrom(path);
        else
            documents += path;
    }
    queue_.add(documents, {.pdfResult = pdfResult_->currentData().toString().toStdString(),
                           .isBilingual = bilingual_->isChecked()});
}

std::vector<int> DocumentsPage::chosenRows() const {
    std::vector<int> rows;
    for (const QItemSelectionRange& range : list_->selectionModel()->selection())
        for (int row = range.top(); range.isValid() && row <= range.bottom(); ++row) rows.push_back(row);
    std::ranges::sort(rows);
    return rows;
}

void DocumentsPage::showState() {
    const std::vector<int> rows = chosenRows();
    const auto anyIs = [&](std::initializer_list<State> states) {
        return std::ranges::any_of(
            rows, [&](int row) { return std::ranges::count(states, queue_.entry(row).state) > 0; });
    };
    const bool isOneDone = rows.size() == 1 && anyIs({State::Done});
    const int open = queue_.openCount();
    body_->setCurrentIndex(queue_.rowCount() > 0 ? 1 : 0);
    open_->setEnabled(isOneDone);
    reviewing_->setEnabled(isOneDone);
    retry_->setVisible(anyIs({State::Failed, State::ResultExists, State::Cancelled}));
    retry_->setText(anyIs({State::ResultExists}) ? tr("Replace the result") : tr("Try again"));
    remove_->setEnabled(!rows.empty());
    remove_->setText(anyIs({State::Waiting, State::Running}) ? tr("Cancel") : tr("Remove from list"));
    pause_->setText(queue_.isPaused() ? tr("Resume") : tr("Pause"));
    pause_->setEnabled(open > 0 || queue_.isPaused());
    clear_->setEnabled(open < queue_.rowCount());
    const DocumentQueue::Entry* only = rows.size() == 1 ? &queue_.entry(rows.front()) : nullptr;
    details_->setText(only == nullptr                ? ""
                      : only->state == State::Failed ? only->status
                                                     : only->notices.join('\n'));
    details_->setVisible(!details_->text().isEmpty());
    if (std::exchange(openCount_, open) != open) Q_EMIT unfinishedChanged(queue_.openFiles());
    Q_EMIT activityChanged(
        open == 0 || queue_.isPaused() ? "" : tr("%1 to go").arg(counted(open, Noun::Document)));
}

void DocumentsPage::review() {
    if (!reviewing_->isEnabled()) return;
    queue_.reopen(chosenRows().front(), [this](std::shared_ptr<DocumentTask> task) {
        review_->open(std::move(task));
        setCurrentWidget(review_);
        review_->setFocus();
    });
}

void DocumentsPage::openResult() {
    openFile(QString::fromLocal8Bit(queue_.entry(chosenRows().front()).task->result().c_str()));
}

void DocumentsPage::openFile(const QString& file) {
    if (QFile::exists(file) && QDesktopServices::openUrl(QUrl::fromLocalFile(file))) return;
    setCurrentIndex(0);
    notice_->say(
        {(QFile::exists(file) ? tr("No program was found to open %1.") : tr("%1 is not there any more."))
             .arg(file)});
}

}  // namespace dragoman::gui
