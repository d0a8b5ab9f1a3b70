#include "app/gui/glossary/glossary_page.h"

#include <QFileDialog>
#include <QGuiApplication>
#include <QHeaderView>
#include <QSortFilterProxyModel>
#include <QStyledItemDelegate>
#include <QTableView>
#include <QWindow>

#include "app/gui/parts/focus.h"
#include "app/gui/parts/save_dialog.h"
#include "app/gui/parts/style.h"
#include "app/gui/parts/tabbed_page.h"
#include "app/gui/parts/undoing.h"
#include "app/gui/parts/wording.h"

namespace dragoman::gui {
namespace {

/// Those with the words in any column, and the row for a new one.
class FoundTerms : public QSortFilterProxyModel {
public:
    FoundTerms(GlossaryTable& table, QObject* parent) : QSortFilterProxyModel(parent), table_(table) {
        setSourceModel(&table);
        // A term that is being edited stays, whatever it becomes.
        setDynamicSortFilter(false);
    }

protected:
    bool filterAcceptsRow(int row, const QModelIndex& /*parent*/) const override {
        if (words.isEmpty() || row >= std::ssize(table_.terms())) return true;
        const Term& term = table_.terms()[row];
        return textOf(term.source + '\n' + term.target + '\n' + term.note)
            .contains(words, Qt::CaseInsensitive);
    }

public:
    QString words;

private:
    const GlossaryTable& table_;
};

}  // namespace

GlossaryPage::GlossaryPage(GlossaryTable& inUse, const ProjectStore& projects, const ModelController& models,
                           const SettingsStore& settings)
    : inUse_(inUse),
      projects_(projects),
      models_(models),
      settings_(settings),
      table_(projects),
      found_(new FoundTerms(table_, &table_)),
      from_(new LanguagePicker("glossaryFrom", tr("Language of the terms"))),
      to_(new LanguagePicker("glossaryTo", tr("Language of their translations"))),
      words_(searchField(*this, "termWords", tr("Search terms and notes"))),
      project_(quietLabel()),
      view_(new QTableView) {
    setUpView();
    auto* heading = new QHBoxLayout;
    heading->addWidget(headingLabel(tr("Glossary")), 1);
    heading->addWidget(project_);
    QVBoxLayout* layout = pageLayout(this);
    layout->addLayout(heading);
    layout->addWidget(
        wrapped(quietLabel(tr("Words that must always get your translation. Capitals and plurals are found "
                              "too. Leave a translation empty to keep the term as it is."))));
    layout->addLayout(makeTopRow());
    layout->addWidget(view_, 1);
    layout->addLayout(makeButtons());
    startFocusAt(*this, view_);

    connect(&table_, &GlossaryTable::glossaryChanged, &inUse, &GlossaryTable::reread);
    connect(&inUse, &GlossaryTable::glossaryChanged, this, &GlossaryPage::follow, Qt::QueuedConnection);
    connect(&projects, &ProjectStore::changed, this, &GlossaryPage::follow);
    // The pop-up, or another program, may have added a term.
    connect(qGuiApp, &QGuiApplication::focusWindowChanged, this, [this] {
        if (isVisible()) table_.reread();
    });
}

QLayout* GlossaryPage::makeTopRow() {
    auto* row = new QHBoxLayout;
    row->setSpacing(8);
    for (QWidget* each : std::initializer_list<QWidget*>{from_, quietLabel("→"), to_}) row->addWidget(each);
    row->addWidget(words_, 1);
    for (LanguagePicker* picker : {from_, to_})
        connect(picker, &QComboBox::activated, this, [this] { table_.open({from_->code(), to_->code()}); });
    connect(words_, &QLineEdit::textChanged, this, [this](const QString& words) {
        static_cast<FoundTerms*>(found_)->words = words.trimmed();
        found_->invalidate();
    });
    return row;
}

QLayout* GlossaryPage::makeButtons() {
    auto* row = new QHBoxLayout;
    row->setSpacing(8);
    addButton(*row, tr("Import…"), "importTerms", [this] { importFile(); });
    QPushButton* save = addButton(*row, tr("Export…"), "exportTerms", [this] { exportFile(); });
    row->addStretch();
    QPushButton* remove = addButton(*row, tr("Remove"), "removeTerms", [this] { removeChosen(); });
    setPrimary(addButton(*row, tr("Add a term"), "addTerm", [this] { add(); }));
    const auto enable = [this, remove, save] {
        save->setEnabled(!table_.terms().empty());
        const QItemSelection chosen = view_->selectionModel()->selection();
        remove->setEnabled(!chosen.empty() && chosen.front().top() + 1 < found_->rowCount());
    };
    enable();
    connect(&table_, &GlossaryTable::glossaryChanged, this, enable);
    connect(view_->selectionModel(), &QItemSelectionModel::selectionChanged, this, enable);
    return row;
}

void GlossaryPage::setUpView() {
    view_->setObjectName("terms");
    view_->setAccessibleName(tr("Terms"));
    view_->setProperty("look", "entries");
    view_->setModel(found_);
    view_->setTabKeyNavigation(false);
    view_->setWordWrap(false);
    view_->verticalHeader()->hide();
    view_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 16);
    view_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    view_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    view_->horizontalHeader()->setHighlightSections(false);
    connect(new QShortcut(QKeySequence::Delete, view_, nullptr, nullptr, Qt::WidgetShortcut),
            &QShortcut::activated, this, &GlossaryPage::removeChosen);
    addUndoKeys(*this, [this]() -> QUndoStack& { return table_.changes(); });
    // Enter goes from a term to its translation, and from that or a note to the next term.
    connect(view_->itemDelegate(), &QAbstractItemDelegate::closeEditor, this,
            [this](QWidget*, QAbstractItemDelegate::EndEditHint hint) {
                const QModelIndex done = view_->currentIndex();
                if (hint == QAbstractItemDelegate::SubmitModelCache && done.row() + 1 < found_->rowCount())
                    view_->setCurrentIndex(done.column() == GlossaryTable::Source
                                               ? done.siblingAtColumn(GlossaryTable::Target)
                                               : found_->index(done.row() + 1, GlossaryTable::Source));
            });
}

void GlossaryPage::showEvent(QShowEvent* /*event*/) {
    follow();
}

void GlossaryPage::follow() {
    if (!isVisible()) return;
    std::exchange(followed_, inUse_.direction()) != inUse_.direction() ? table_.open(followed_)
                                                                       : table_.reread();
    const std::vector<std::string> others = models_.library().catalogue().languages();
    from_->offer(sourceLanguagesOf(models_.installed()), others);
    to_->offer(targetLanguagesOf(models_.installed(), {}), others);
    from_->select(table_.direction().from);
    to_->select(table_.direction().to);
    for (LanguagePicker* picker : {from_, to_}) picker->setRecent(settings_.current().recentLanguages);
    project_->setText(projects_.nameToShow(projects_.current().id));
}

void GlossaryPage::add() {
    words_->clear();
    const QModelIndex empty = found_->index(found_->rowCount() - 1, GlossaryTable::Source);
    view_->setCurrentIndex(empty);
    view_->edit(empty);
}

void GlossaryPage::removeChosen() {
    std::set<int> rows;
    for (const QModelIndex& index : view_->selectionModel()->selectedIndexes())
        rows.insert(found_->mapToSource(index).row());
    table_.remove(rows);
}

void GlossaryPage::importFile() {
    const QString file = QFileDialog::getOpenFileName(this, tr("Import terms"), {},
                                                      tr("Tables (*.csv *.tsv *.txt);;All files (*)"));
    if (!file.isEmpty()) table_.importFrom(file);
}

void GlossaryPage::exportFile() {
    const QString file = askWhereToSave(this, tr("Export terms"), "glossary.csv", tr("CSV (*.csv)"));
    if (!file.isEmpty()) table_.exportTo(file);
}

}  // namespace dragoman::gui
