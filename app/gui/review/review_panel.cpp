#include "app/gui/review/review_panel.h"

#include <QComboBox>
#include <QHeaderView>
#include <QKeyEvent>
#include <QSplitter>

#include "app/gui/glossary/term_dialog.h"
#include "app/gui/parts/fitted_table.h"
#include "app/gui/parts/focus.h"
#include "app/gui/parts/style.h"
#include "app/gui/parts/undoing.h"
#include "app/gui/parts/wording.h"
#include "app/gui/review/find_bar.h"
#include "app/gui/review/match_panel.h"
#include "app/gui/review/page_preview.h"
#include "app/gui/review/review_painter.h"
#include "app/gui/translate/alternatives_panel.h"
#include "app/gui/translate/text_zoom.h"
#include "app/gui/translate/word_choices.h"
#include "engine/document_jobs/corrections.h"
#include "engine/text/unicode.h"

namespace dragoman::gui {
namespace {

bool isUnconfirmed(const ReviewTable::Sentence& sentence) {
    return sentence.ofUser == nullptr;
}

/// The words of the source that those of a wording stand for.
QString sourceOf(const ReviewTable::Sentence& sentence, const QString& wording, Range chosen) {
    const TextSpan target{wording.left(chosen.begin).toStdString().size(),
                          wording.left(chosen.end).toStdString().size()};
    TextSpan source;
    for (const Link& link : corrected(wording.toStdString(), sentence.ofModel.get()).alignment)
        if (link.target.overlaps(target)) source = source.with(link.source);
    return source.empty() ? "" : textOf(std::string(wholeWords(sentence.text, source).in(sentence.text)));
}

}  // namespace

ReviewPanel::ReviewPanel(const ModelController& models, LoadedModels& loaded, SettingsStore& settings,
                         ProjectStore& projects)
    : settings_(settings),
      projects_(projects),
      table_(projects),
      glossary_(projects),
      model_(models, loaded),
      view_(new FittedTable(table_, {})),
      preview_(new PagePreview),
      find_(new FindBar),
      match_(new MatchPanel(projects)),
      alternatives_(new AlternativesPanel),
      title_(plainLabel()),
      status_(quietLabel()),
      progress_(quietLabel()),
      bar_(progressBar(70)),
      filter_(new QComboBox),
      notice_(new NoticeBar("reviewNotice")) {
    setUpView();
    new TextZoom(*this, settings, {view_});
    alternatives_->findChild<QListWidget*>()->setObjectName("reviewAlternativeList");
    QVBoxLayout* layout = tightColumn(this);
    layout->addLayout(makeHeader());
    layout->addWidget(find_);
    layout->addWidget(viewWithPreview(), 1);
    for (QWidget* each :
         std::initializer_list<QWidget*>{notice_, match_, alternatives_, hairline(Qt::Horizontal)})
        layout->addWidget(each);
    layout->addLayout(makeFooter());
    startFocusAt(*this, view_);
    connectHelpers();
}

ReviewPanel::~ReviewPanel() {
    delete view_;
}

QLayout* ReviewPanel::makeHeader() {
    QPushButton* back = iconButton(Icon::Back, tr("Back to the documents"), "closeReview");
    connect(back, &QPushButton::clicked, this, [this] {
        closeEditor();
        Q_EMIT closed();
    });
    title_->setStyleSheet("font-weight: bold");
    title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    progress_->setObjectName("reviewProgress");
    filter_->setObjectName("reviewFilter");
    filter_->setAccessibleName(tr("Sentences to show"));
    filter_->addItems({tr("All sentences"), tr("Unconfirmed"), tr("Flagged"), tr("New or changed")});
    connect(filter_, &QComboBox::currentIndexChanged, this, &ReviewPanel::arrange);

    auto* row = new QHBoxLayout;
    row->setContentsMargins(16, 8, 16, 8);
    row->setSpacing(8);
    for (QWidget* each : std::initializer_list<QWidget*>{back, title_, progress_, bar_, filter_})
        row->addWidget(each, each == title_ ? 1 : 0);
    const auto find = [this] { find_->open(editor_ ? editor_->textCursor().selectedText() : ""); };
    addButton(*row, tr("Find"), "findInReview", find)->setToolTip(tr("Find and replace (Ctrl+F)"));
    for (const char* keys : {"Ctrl+F", "Ctrl+H"})
        connect(new QShortcut(QKeySequence(keys), this), &QShortcut::activated, this, find);
    addButton(*row, tr("Open result"), "openReviewed", [this] {
        closeEditor();
        table_.saver().afterSaving([this, result = table_.task()->result()] { Q_EMIT resultWanted(result); });
    });
    return row;
}

QLayout* ReviewPanel::makeFooter() {
    status_->setObjectName("reviewStatus");
    status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* row = new QHBoxLayout;
    row->setContentsMargins(16, 8, 16, 8);
    row->setSpacing(8);
    row->addWidget(status_, 1);
    const auto add = [&](const QString& text, const char* name, const QKeySequence& keys, const QString& help,
                         const std::function<void()>& action) {
        QPushButton* button = addButton(*row, text, name, action);
        addKeys(button, keys);
        button->setToolTip(
            keys.isEmpty() ? help : QString("%1 (%2)").arg(help, keys.toString(QKeySequence::NativeText)));
        // The editor keeps the keys.
        button->setFocusPolicy(Qt::TabFocus);
        return button;
    };
    QPushButton* undo = add(tr("Undo"), "undoInReview", {}, tr("Take back the last change (Ctrl+Z)"), [this] {
        closeEditor();
        table_.changes().undo();
    });
    undo->setEnabled(false);
    connect(&table_.changes(), &QUndoStack::canUndoChanged, undo, &QWidget::setEnabled);
    restore_ = add(tr("Restore"), "restoreSentence", {}, tr("Back to the model's wording"), [this] {
        closeEditor();
        table_.restore(currentRow());
    });
    askAlternatives_ = add(tr("Alternatives"), "reviewAlternatives", QKeySequence("Alt+A"),
                           tr("Other wordings of this sentence"), [this] { showAlternatives(); });
    nextFlag_ = add(tr("Next flag"), "nextFlag", Qt::Key_F8, tr("The next sentence to check"),
                    [this] { goToNextFlag(); });
    confirm_ = add(tr("Confirm"), "confirmSentence", QKeySequence("Ctrl+Return"),
                   tr("Keep it in your memory, and go on"), [this] { confirm(); });
    setPrimary(confirm_);
    return row;
}

void ReviewPanel::setUpView() {
    auto* painter = new ReviewPainter(table_, glossary_, view_);
    view_->setObjectName("reviewedSentences");
    view_->setAccessibleName(tr("Sentences and their translations"));
    view_->setItemDelegate(painter);
    view_->horizontalHeader()->setFont(font());
    view_->setFont(readingFont(font()));
    view_->setSelectionBehavior(QAbstractItemView::SelectRows);
    view_->setEditTriggers(QAbstractItemView::NoEditTriggers);

    connect(view_, &QTableView::clicked, this, [this](const QModelIndex& index) {
        edit(index.row());
        if (!editor_ || index.column() != ReviewTable::Target) return;
        editor_->setTextCursor(
            editor_->cursorForPosition(editor_->viewport()->mapFromGlobal(QCursor::pos())));
    });
    for (const Qt::Key key : {Qt::Key_Return, Qt::Key_Enter, Qt::Key_F2})
        connect(new QShortcut(key, view_, nullptr, nullptr, Qt::WidgetShortcut), &QShortcut::activated, this,
                [this] { edit(currentRow()); });
    connect(painter, &ReviewPainter::editorOpened, this, &ReviewPanel::equip);
    connect(painter, &QAbstractItemDelegate::closeEditor, this,
            [this](QWidget*, QAbstractItemDelegate::EndEditHint hint) {
                editor_ = nullptr;
                if (hint == QAbstractItemDelegate::SubmitModelCache) goOn();
            });
    connect(view_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &ReviewPanel::followRow);
    connect(&table_, &ReviewTable::revisited, this, [this](int row) {
        closeEditor();
        view_->setCurrentIndex(table_.index(row, ReviewTable::Target));
    });
    addUndoKeys(*this, [this]() -> QUndoStack& { return table_.changes(); });
}

QWidget* ReviewPanel::viewWithPreview() {
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(preview_);
    splitter->addWidget(view_);
    splitter->setCollapsible(1, false);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({200, 1000});
    connect(&table_.saver(), &ReviewSaver::written, this, [this] {
        if (!preview_->isHidden()) preview_->reload();
    });
    return splitter;
}

void ReviewPanel::connectHelpers() {
    connect(&table_, &ReviewTable::dataChanged, this, &ReviewPanel::showProgress);
    connect(&table_, &ReviewTable::noticed, notice_, &NoticeBar::say);
    connect(&table_.saver(), &ReviewSaver::saving, status_, &QLabel::setText);
    connect(&glossary_, &GlossaryTable::noticed, notice_, &NoticeBar::say);
    connect(&glossary_, &GlossaryTable::glossaryChanged, view_->viewport(), qOverload<>(&QWidget::update));
    connect(&model_, &ReviewModel::failed, notice_, &NoticeBar::add);
    connect(find_, &FindBar::searchChanged, this, &ReviewPanel::arrange);
    connect(find_, &FindBar::replacingWanted, this, &ReviewPanel::replace);
    connect(find_, &FindBar::dismissed, view_, qOverload<>(&QWidget::setFocus));
    connect(find_, &FindBar::nextWanted, this, [this] {
        view_->setCurrentIndex(table_.index(table_.nextRow(currentRow(), [](const auto&) { return true; }),
                                            ReviewTable::Target));
    });
    const auto take = [this](bool isNearMatch, const QString& text) {
        closeEditor();
        if (currentRow() < 0) return;
        if (isNearMatch)
            table_.takeNearMatch(currentRow(), text);
        else
            table_.setData(table_.index(currentRow(), ReviewTable::Target), text, Qt::EditRole);
        edit(currentRow());
    };
    addKeyAction(*this, tr("Add to glossary…"), "addToGlossaryInReview", QKeySequence("Ctrl+G"),
                 [this] { addToGlossary(); });
    connect(match_, &MatchPanel::taken, this, std::bind_front(take, true));
    connect(alternatives_, &AlternativesPanel::picked, this, std::bind_front(take, false));
    connect(alternatives_, &AlternativesPanel::filled, this, [this] {
        // The sentence needs the room more than its page does.
        preview_->setMaximumHeight(0);
        QTimer::singleShot(0, this, [this] { view_->scrollTo(view_->currentIndex()); });
    });
    connect(alternatives_, &AlternativesPanel::dismissed, this,
            [this] { preview_->setMaximumHeight(QWIDGETSIZE_MAX); });
    addKeyAction(*alternatives_, {}, "escapeAlternatives", Qt::Key_Escape, [this] {
        alternatives_->dismiss();
        edit(currentRow());
    });
}

void ReviewPanel::equip(QPlainTextEdit* editor) {
    editor_ = editor;
    auto* choices = new WordChoices(
        *editor,
        [this, editor](int, const std::function<void()>& retry) -> std::optional<WordChoices::Sentence> {
            const Translator translator = model_.use(*table_.task(), retry);
            if (!translator || currentRow() < 0) return {};
            return {{{0, editor->document()->characterCount() - 1},
                     table_.sentenceAt(currentRow()).text,
                     translator,
                     options()}};
        });
    connect(choices, &WordChoices::picked, editor, [editor](int, const QString& text) {
        editor->selectAll();
        editor->insertPlainText(text);
    });

    editor->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(editor, &QWidget::customContextMenuRequested, editor, [this, editor](const QPoint& point) {
        QMenu* menu = editor->createStandardContextMenu();
        menu->setAttribute(Qt::WA_DeleteOnClose);
        menu->addSeparator();
        menu->addActions(actions());
        menu->popup(editor->viewport()->mapToGlobal(point));
    });
}

void ReviewPanel::open(std::shared_ptr<DocumentTask> task) {
    closeEditor();
    if (table_.task() && table_.task() != task) table_.task()->dropPages();
    preview_->setVisible(formatByExtension(task->result()) == &formatNamed("pdf"));
    if (!preview_->isHidden())
        preview_->open(task->choice().isBilingual ? fs::path() : task->source(), task->result());
    const QString project = projects_.nameToShow(task->choice().project);
    title_->setText(textOf(task->source().filename()) + (project.isEmpty() ? "" : " · " + project));
    status_->setText(tr("Enter confirms a sentence and goes on"));
    notice_->say({});
    glossary_.openIn(task->choice().project, task->translation().direction());
    table_.open(std::move(task));
    find_->dismiss();
    filter_->setCurrentIndex(0);
    arrange();
    layout()->activate();
    edit(std::max(table_.nextRow(-1, isUnconfirmed), 0));
    catchUpWithMemory();
}

void ReviewPanel::sayUndoable(const QString& form, int sentences) {
    notice_->say({form.arg(counted(sentences, Noun::Sentence)), sentences > 0 ? tr("Undo") : "",
                  [this] { table_.changes().undo(); }, true});
}

/// Another document's review may have confirmed sentences that this one has too.
void ReviewPanel::catchUpWithMemory() {
    // Settled now, so that a Restore in the meantime is not taken back.
    std::vector<std::size_t> untouched;
    const auto& sentences = table_.task()->translation().sentences();
    for (std::size_t i = 0; i < sentences.size(); ++i)
        if (!sentences[i].ofUser && !sentences[i].draft) untouched.push_back(i);
    recaller_.start(
        [this, untouched, task = table_.task(), folders = table_.saver().foldersOf(*table_.task())](
            const Progress& progress) -> Worker::Continuation {
            if (!fs::exists(TranslationMemory::fileIn(folders))) return [] {};
            TranslationMemory memory(folders);
            std::map<std::size_t, std::string> found;
            for (const std::size_t i : untouched) {
                if (progress.stop.stop_requested()) break;
                const auto own =
                    recall(memory, task->directionInMemory(), task->translation().sentences()[i].text);
                if (own && own->rivals.empty()) found[i] = own->text;
            }
            return [this, found] {
                if (found.empty()) return;
                const bool wasEditing = editor_ != nullptr;
                closeEditor();
                if (const int count = table_.takeRemembered(found); count > 0)
                    sayUndoable(tr("Your memory has since got the wording of %1."), count);
                if (wasEditing) edit(currentRow());
            };
        },
        [this](const QString& message) { notice_->say({message}); });
}

void ReviewPanel::showEvent(QShowEvent* /*event*/) {
    if (table_.task()) glossary_.reread();
}

void ReviewPanel::finish() {
    closeEditor();
    table_.saver().finish();
}

int ReviewPanel::currentRow() const {
    return view_->currentIndex().row();
}

void ReviewPanel::arrange() {
    if (!table_.task()) return;
    closeEditor();
    const ReviewTable::Sentence* before = currentRow() >= 0 ? &table_.sentenceAt(currentRow()) : nullptr;
    table_.arrange(static_cast<ReviewTable::Filter>(filter_->currentIndex()), find_->search());
    view_->setEmptyText(!find_->search().words.isEmpty() ? tr("No sentence has these words.")
                        : filter_->currentIndex() > 0
                            ? tr("No sentence is left under “%1”.").arg(filter_->currentText())
                            : tr("It has no text."));
    view_->setCurrentIndex(
        table_.index(std::max(table_.nextRow(-1, [&](const auto& each) { return &each == before; }), 0),
                     ReviewTable::Target));
    followRow();
}

void ReviewPanel::showProgress() {
    const auto& sentences = table_.task()->translation().sentences();
    const auto confirmed = std::ssize(sentences) - std::ranges::count_if(sentences, isUnconfirmed);
    progress_->setText(tr("%L1 of %L2 confirmed").arg(confirmed).arg(sentences.size()));
    bar_->setValue(sentences.empty() ? 0 : static_cast<int>(100 * confirmed / std::ssize(sentences)));
    restore_->setEnabled(table_.canRestore(currentRow()));
    for (QPushButton* button : {askAlternatives_, confirm_}) button->setEnabled(currentRow() >= 0);
    nextFlag_->setEnabled(table_.nextRow(-1, &ReviewTable::Sentence::needsALook) >= 0);
}

void ReviewPanel::followRow() {
    const ReviewTable::Sentence* sentence = currentRow() >= 0 ? &table_.sentenceAt(currentRow()) : nullptr;
    alternatives_->dismiss();
    match_->follow(*table_.task(), sentence, glossary_.glossary().get());
    if (sentence != nullptr && !preview_->isHidden()) preview_->point(sentence->onPage);
    showProgress();
}

void ReviewPanel::edit(int row) {
    const QModelIndex target = table_.index(row, ReviewTable::Target);
    if (!target.isValid() || view_->indexWidget(target) != nullptr) return;
    closeEditor();
    view_->setCurrentIndex(target);
    // With the next sentence in view too.
    view_->scrollTo(target.siblingAtRow(std::min(row + 1, table_.rowCount() - 1)));
    view_->scrollTo(target);
    view_->edit(target);
}

void ReviewPanel::closeEditor() {
    QPlainTextEdit* editor = editor_;
    if (editor == nullptr || editor->isHidden()) return;
    Q_EMIT view_->itemDelegate()->commitData(editor);
    Q_EMIT view_->itemDelegate()->closeEditor(editor);
}

void ReviewPanel::confirm() {
    const QModelIndex target = view_->currentIndex().siblingAtColumn(ReviewTable::Target);
    QKeyEvent enter(QEvent::KeyPress, Qt::Key_Return, {});
    if (editor_)
        QCoreApplication::sendEvent(editor_, &enter);
    else if (target.isValid() &&
             table_.setData(target, target.data(Qt::EditRole), SentencePainter::confirmRole))
        goOn();
}

void ReviewPanel::goOn() {
    if (const int next = table_.nextRow(currentRow(), isUnconfirmed); next >= 0) return edit(next);
    if (currentRow() + 1 < table_.rowCount())
        view_->setCurrentIndex(table_.index(currentRow() + 1, ReviewTable::Target));
    if (std::ranges::none_of(table_.task()->translation().sentences(), isUnconfirmed))
        notice_->say({.text = tr("Every sentence is confirmed."), .isGoodNews = true});
}

void ReviewPanel::goToNextFlag() {
    closeEditor();
    edit(table_.nextRow(currentRow(), &ReviewTable::Sentence::needsALook));
}

void ReviewPanel::replace(const QString& replacement, bool isEverywhere) {
    if (currentRow() < 0) return;
    const int count = isEverywhere ? table_.replace(0, table_.rowCount() - 1, replacement)
                                   : table_.replace(currentRow(), currentRow(), replacement);
    if (!isEverywhere)
        Q_EMIT find_->nextWanted();
    else if (notice_->isHidden())
        sayUndoable(tr("Replaced in %1."), count);
}

TranslationOptions ReviewPanel::options() const {
    TranslationOptions options = settings_.translationOptions();
    options.glossary = glossary_.glossary();
    return options;
}

void ReviewPanel::showAlternatives() {
    closeEditor();
    if (currentRow() < 0) return;
    const Translator translator = model_.use(*table_.task(), [this] { showAlternatives(); });
    if (!translator) return;
    const ReviewTable::Sentence& sentence = table_.sentenceAt(currentRow());
    alternatives_->setTextFont(view_->font());
    alternatives_->offer(translator, sentence.text, options(), textOf(sentence.translation()->text));
}

void ReviewPanel::addToGlossary() {
    if (!editor_) return (new TermDialog(glossary_, {}, {}, this))->open();
    QTextCursor cursor = editor_->textCursor();
    if (!cursor.hasSelection()) cursor.select(QTextCursor::WordUnderCursor);
    const QString source = sourceOf(table_.sentenceAt(currentRow()), editor_->toPlainText(),
                                    {cursor.selectionStart(), cursor.selectionEnd()});
    (new TermDialog(glossary_, source, cursor.selectedText(), this))->open();
}

}  // namespace dragoman::gui
