#include "app/gui/documents/review_panel.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QShortcut>
#include <QSplitter>

#include "app/gui/documents/page_preview.h"
#include "app/gui/documents/review_painter.h"
#include "app/gui/parts/fitted_table.h"
#include "app/gui/parts/focus.h"
#include "app/gui/parts/style.h"
#include "app/gui/parts/undoing.h"
#include "app/gui/parts/wording.h"

namespace dragoman::gui {

ReviewPanel::ReviewPanel(const Folders& folders)
    : table_(folders),
      view_(new FittedTable(table_, tr("No sentence has these words"))),
      preview_(new PagePreview),
      title_(plainLabel()),
      status_(quietLabel()),
      order_(new QComboBox),
      search_(new QLineEdit),
      notice_(new NoticeBar("reviewNotice")) {
    setUpView();
    QToolButton* back = flatButton(tr("‹ Documents"), "closeReview");
    QFont bold = font();
    bold.setBold(true);
    title_->setFont(bold);
    status_->setObjectName("reviewStatus");
    for (QLabel* label : {title_, status_})
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    order_->addItems({tr("Flagged first"), tr("In order")});
    order_->setAccessibleName(tr("Order of the sentences"));
    search_->setObjectName("reviewSearch");
    search_->setPlaceholderText(tr("Search"));
    search_->setAccessibleName(tr("Search the sentences"));
    search_->setClearButtonEnabled(true);
    search_->setMaximumWidth(200);
    auto* restore = new QPushButton(tr("Restore the model's wording"));
    restore->setObjectName("restoreSentence");
    auto* result = new QPushButton(tr("Open result"));

    auto* top = new QHBoxLayout;
    top->setContentsMargins(8, 8, 16, 8);
    top->setSpacing(10);
    for (QWidget* each : std::initializer_list<QWidget*>{back, title_, search_, order_})
        top->addWidget(each, each == title_ ? 1 : 0);
    auto* bottom = new QHBoxLayout;
    bottom->setContentsMargins(16, 8, 16, 8);
    bottom->setSpacing(8);
    for (QWidget* each : std::initializer_list<QWidget*>{status_, restore, result})
        bottom->addWidget(each, each == status_ ? 1 : 0);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(top);
    layout->addWidget(notice_);
    layout->addWidget(viewWithPreview(), 1);
    layout->addWidget(hairline(Qt::Horizontal));
    layout->addLayout(bottom);
    startFocusAt(*this, view_);

    const auto enable = [this, restore] {
        restore->setEnabled(table_.canRestore(view_->currentIndex().row()));
    };
    enable();
    connect(view_->selectionModel(), &QItemSelectionModel::currentChanged, this, enable);
    connect(&table_, &ReviewTable::dataChanged, this, enable);
    connect(&table_, &ReviewTable::modelReset, restore, [restore] { restore->setEnabled(false); });
    connect(restore, &QPushButton::clicked, this, [this] { table_.restore(view_->currentIndex().row()); });
    connect(result, &QPushButton::clicked, this,
            [this] { Q_EMIT resultWanted(QString::fromLocal8Bit(table_.task()->result().c_str())); });
    connect(back, &QToolButton::clicked, this, &ReviewPanel::closed);
    connect(order_, &QComboBox::currentIndexChanged, this, &ReviewPanel::arrange);
    connect(search_, &QLineEdit::textEdited, this, &ReviewPanel::arrange);
    connect(&table_, &ReviewTable::saving, status_, &QLabel::setText);
    connect(&table_, &ReviewTable::noticed, notice_, &NoticeBar::say);
}

void ReviewPanel::setUpView() {
    view_->setObjectName("reviewedSentences");
    view_->setAccessibleName(tr("Sentences and their translations"));
    view_->setItemDelegate(new ReviewPainter(view_));
    view_->setSelectionBehavior(QAbstractItemView::SelectRows);
    view_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    view_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    view_->horizontalHeader()->setHighlightSections(false);
    view_->horizontalHeader()->setSectionsClickable(false);
    const auto edit = [this] {
        const QModelIndex target = view_->currentIndex().siblingAtColumn(ReviewTable::Target);
        if (!target.isValid() || view_->indexWidget(target) != nullptr) return;
        view_->setCurrentIndex(target);
        view_->edit(target);
    };
    connect(view_, &QTableView::clicked, this, [edit](const QModelIndex& index) {
        if (index.column() == ReviewTable::Target) edit();
    });
    for (const Qt::Key key : {Qt::Key_Return, Qt::Key_Enter, Qt::Key_F2})
        connect(new QShortcut(key, view_, nullptr, nullptr, Qt::WidgetShortcut), &QShortcut::activated, this,
                edit);
    const auto goTo = [this](int row) {
        if (row >= 0 && row < table_.rowCount())
            view_->setCurrentIndex(table_.index(row, ReviewTable::Target));
    };
    connect(view_->itemDelegate(), &QAbstractItemDelegate::closeEditor, this,
            [this, goTo](QWidget*, QAbstractItemDelegate::EndEditHint hint) {
                if (hint == QAbstractItemDelegate::SubmitModelCache) goTo(view_->currentIndex().row() + 1);
            });
    connect(&table_, &ReviewTable::revisited, this, goTo);
    addUndoKeys(*this, [this]() -> QUndoStack& { return table_.changes(); });
}

QWidget* ReviewPanel::viewWithPreview() {
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(preview_);
    splitter->addWidget(view_);
    splitter->setCollapsible(1, false);
    splitter->setSizes({1000, 1000});
    connect(view_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& index) {
                if (index.isValid() && !preview_->isHidden())
                    preview_->point(table_.sentenceAt(index.row()).onPage);
            });
    connect(&table_, &ReviewTable::written, this, [this] {
        if (!preview_->isHidden()) preview_->reload();
    });
    return splitter;
}

void ReviewPanel::open(std::shared_ptr<DocumentTask> task) {
    if (table_.task() && table_.task() != task) table_.task()->dropPages();
    preview_->setVisible(formatByExtension(task->result()) == &formatNamed("pdf"));
    if (!preview_->isHidden())
        preview_->open(task->choice().isBilingual ? fs::path() : task->source(), task->result());
    title_->setText(textOf(task->source().filename().string()));
    status_->setText(
        tr("Click a translation to correct it. Enter saves it and goes on, and Ctrl+Z undoes it."));
    notice_->say({});
    search_->clear();
    table_.open(std::move(task));
    arrange();
}

void ReviewPanel::arrange() {
    table_.arrange(static_cast<ReviewTable::Order>(order_->currentIndex()), search_->text());
}

}  // namespace dragoman::gui
