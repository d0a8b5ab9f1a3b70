#include "app/gui/glossary/glossary_page.h"

#include <QAbstractItemDelegate>
#include <QBoxLayout>
#include <QFileDialog>
#include <QHeaderView>
#include <QPushButton>
#include <QShortcut>
#include <QTableView>

#include "app/gui/parts/focus.h"
#include "app/gui/parts/style.h"
#include "app/gui/parts/undoing.h"

namespace dragoman::gui {

GlossaryPage::GlossaryPage(GlossaryTable& table) : table_(table), view_(new QTableView) {
    setUpView();
    auto* buttons = new QHBoxLayout;
    addButton(*buttons, tr("Add"), "addTerm", [this] { add(); });
    QPushButton* remove = addButton(*buttons, tr("Remove"), "removeTerms", [this] { removeChosen(); });
    buttons->addStretch();
    addButton(*buttons, tr("Import…"), "importTerms", [this] { importFile(); });
    QPushButton* save = addButton(*buttons, tr("Export…"), "exportTerms", [this] { exportFile(); });
    buttons->setSpacing(8);

    QLabel* help = quietLabel(tr(
        "Your words for the languages that are chosen under Translate. Capitals and plurals are found too. "
        "Leave a translation empty to keep the term as it is."));
    help->setWordWrap(true);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(28, 22, 28, 22);
    layout->setSpacing(12);
    layout->addWidget(headingLabel(tr("Glossary")));
    layout->addWidget(help);
    layout->addWidget(view_, 1);
    layout->addLayout(buttons);
    view_->setTabKeyNavigation(false);
    startFocusAt(*this, view_);

    const auto enable = [this, remove, save] {
        save->setEnabled(!table_.terms().empty());
        const QModelIndexList chosen = view_->selectionModel()->selectedIndexes();
        remove->setEnabled(!chosen.empty() && chosen.front().row() < std::ssize(table_.terms()));
    };
    enable();
    connect(&table, &GlossaryTable::glossaryChanged, this, enable);
    connect(view_->selectionModel(), &QItemSelectionModel::selectionChanged, this, enable);
}

void GlossaryPage::setUpView() {
    view_->setObjectName("terms");
    view_->setAccessibleName(tr("Terms"));
    view_->setModel(&table_);
    view_->verticalHeader()->hide();
    view_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 14);
    view_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    view_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    view_->horizontalHeader()->setHighlightSections(false);
    auto* deletion = new QShortcut(QKeySequence::Delete, view_);
    deletion->setContext(Qt::WidgetShortcut);
    connect(deletion, &QShortcut::activated, this, &GlossaryPage::removeChosen);
    addUndoKeys(*this, [this]() -> QUndoStack& { return table_.changes(); });
    // Enter goes from a term to its translation, and from that to the next term.
    connect(view_->itemDelegate(), &QAbstractItemDelegate::closeEditor, this,
            [this](QWidget*, QAbstractItemDelegate::EndEditHint hint) {
                const QModelIndex done = view_->currentIndex();
                if (hint == QAbstractItemDelegate::SubmitModelCache && done.row() + 1 < table_.rowCount())
                    view_->setCurrentIndex(table_.index(done.row() + done.column(), 1 - done.column()));
            });
}

void GlossaryPage::add() {
    const QModelIndex empty = table_.index(table_.rowCount() - 1, 0);
    view_->setCurrentIndex(empty);
    view_->edit(empty);
}

void GlossaryPage::removeChosen() {
    std::set<int> rows;
    for (const QModelIndex& index : view_->selectionModel()->selectedIndexes()) rows.insert(index.row());
    table_.remove(rows);
}

void GlossaryPage::importFile() {
    const QString file = QFileDialog::getOpenFileName(this, tr("Import terms"), {},
                                                      tr("Tables (*.csv *.tsv *.txt);;All files (*)"));
    if (!file.isEmpty()) table_.importFrom(file);
}

void GlossaryPage::exportFile() {
    const QString file =
        QFileDialog::getSaveFileName(this, tr("Export terms"), "glossary.csv", tr("CSV (*.csv)"));
    if (!file.isEmpty()) table_.exportTo(file);
}

}  // namespace dragoman::gui
