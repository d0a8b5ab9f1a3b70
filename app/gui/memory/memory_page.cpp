#include "app/gui/memory/memory_page.h"

#include <QFileDialog>

#include "app/gui/parts/fitted_table.h"
#include "app/gui/parts/focus.h"
#include "app/gui/parts/save_dialog.h"
#include "app/gui/parts/sentence_painter.h"
#include "app/gui/parts/style.h"
#include "app/gui/parts/tabbed_page.h"
#include "app/gui/parts/undoing.h"
#include "app/gui/parts/wording.h"

namespace dragoman::gui {

MemoryPage::MemoryPage(ProjectStore& projects)
    : projects_(projects),
      table_(projects),
      notice_(new NoticeBar("memoryNotice")),
      project_(quietLabel()),
      words_(searchField(*this, "memoryWords", tr("Search both languages"))),
      count_(quietLabel()),
      view_(new FittedTable(table_, {})) {
    count_->setObjectName("memoryCount");
    view_->setObjectName("memoryUnits");
    view_->setAccessibleName(tr("Remembered translations"));
    view_->setItemDelegate(new SentencePainter(view_));
    view_->setSelectionBehavior(QAbstractItemView::SelectRows);
    view_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    view_->setEditTriggers(QAbstractItemView::DoubleClicked | QAbstractItemView::EditKeyPressed);

    auto* heading = new QHBoxLayout;
    heading->addWidget(headingLabel(tr("Memory")), 1);
    heading->addWidget(project_);
    auto* top = new QHBoxLayout;
    top->addWidget(words_, 1);
    top->addWidget(count_);
    QVBoxLayout* layout = pageLayout(this);
    layout->addLayout(heading);
    layout->addWidget(
        wrapped(quietLabel(tr("Sentences that you have confirmed or imported. They take the place of the "
                              "model's in Translate and in documents. Double-click one to edit it."))));
    layout->addLayout(top);
    layout->addWidget(view_, 1);
    layout->addWidget(notice_);
    layout->addLayout(makeButtons());
    startFocusAt(*this, words_);

    addUndoKeys(*this, [this]() -> QUndoStack& { return table_.changes(); });
    connect(new QShortcut(QKeySequence::Delete, view_, nullptr, nullptr, Qt::WidgetShortcut),
            &QShortcut::activated, this, &MemoryPage::removeChosen);
    connect(words_, &QLineEdit::textChanged, this, &MemoryPage::search);
    connect(&projects, &ProjectStore::changed, this, &MemoryPage::search);
    connect(&table_, &MemoryTable::stateChanged, this, &MemoryPage::showState);
    connect(&table_, &MemoryTable::noticed, notice_, &NoticeBar::say);
    connect(view_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &MemoryPage::showState);
    showState();
}

MemoryPage::~MemoryPage() {
    delete view_;
}

QLayout* MemoryPage::makeButtons() {
    auto* row = new QHBoxLayout;
    row->setSpacing(8);
    remove_ = addButton(*row, tr("Delete"), "removeUnits", [this] { removeChosen(); });
    clear_ = addButton(*row, tr("Delete all…"), "clearMemory", [this] {
        notice_->say({tr("Every translation in this memory would be lost, unless you have exported it."),
                      tr("Delete them"), [this] { table_.clear(); }});
    });
    row->addStretch();
    export_ = addButton(*row, tr("Export TMX…"), "exportMemory", [this] {
        const QString file =
            askWhereToSave(this, tr("Export the translation memory"), "memory.tmx", tr("TMX (*.tmx)"));
        if (!file.isEmpty()) table_.exportTo(file);
    });
    setPrimary(addButton(*row, tr("Import TMX…"), "importMemory", [this] {
        const QStringList files = QFileDialog::getOpenFileNames(this, tr("Import translation memories"), {},
                                                                tr("TMX (*.tmx);;All files (*)"));
        if (files.empty()) return;
        words_->clear();
        table_.importFrom(files);
    }));
    return row;
}

void MemoryPage::showEvent(QShowEvent* /*event*/) {
    search();
}

void MemoryPage::search() {
    project_->setText(projects_.nameToShow(projects_.current().id));
    if (isVisible()) table_.search(words_->text());
}

void MemoryPage::removeChosen() {
    std::set<int> rows;
    for (const QModelIndex& index : view_->selectionModel()->selectedRows()) rows.insert(index.row());
    table_.remove(rows);
}

void MemoryPage::showState() {
    const auto size = static_cast<qsizetype>(table_.size());
    const QString all = counted(size, Noun::Translation);
    count_->setText(table_.isBusy()             ? tr("Working…")
                    : table_.rowCount() == size ? all
                    : std::cmp_equal(table_.rowCount(), MemoryTable::maxShown)
                        ? tr("The newest %1 of %2").arg(table_.rowCount()).arg(all)
                        : tr("%1 of %2").arg(table_.rowCount()).arg(all));
    view_->setEmptyText(
        size > 0 ? tr("Nothing has all of these words.")
                 : tr("Confirm sentences in a document's review, or import a TMX file from another tool."));
    remove_->setEnabled(view_->selectionModel()->hasSelection());
    for (QPushButton* button : {export_, clear_}) button->setEnabled(size > 0);
}

}  // namespace dragoman::gui
