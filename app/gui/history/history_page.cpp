#include "app/gui/history/history_page.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QClipboard>
#include <QDateTime>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLineEdit>
#include <QShortcut>
#include <QTreeWidget>

#include "app/gui/parts/focus.h"
#include "app/gui/parts/language_picker.h"
#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"

namespace dragoman::gui {
namespace {

constexpr std::size_t maxShown = 300;

QString startOf(const std::string& text) {
    constexpr std::size_t shownBytes = 600;
    return textOf(text.substr(0, shownBytes)).simplified();
}

QString timeText(std::chrono::sys_seconds seconds) {
    const QDateTime time = QDateTime::fromSecsSinceEpoch(seconds.time_since_epoch().count());
    return time.date() == QDate::currentDate() ? time.toString("HH:mm")
                                               : QLocale().toString(time.date(), QLocale::ShortFormat);
}

}  // namespace

HistoryPage::HistoryPage(HistoryKeeper& history, SettingsStore& settings)
    : history_(history),
      settings_(settings),
      notice_(new NoticeBar("historyNotice")),
      words_(new QLineEdit),
      list_(new QTreeWidget),
      remark_(quietLabel()) {
    words_->setObjectName("historyWords");
    words_->setAccessibleName(tr("Search the history"));
    words_->setPlaceholderText(tr("Search"));
    words_->setTextMargins(4, 3, 4, 3);
    remark_->setObjectName("historyRemark");
    remark_->setWordWrap(true);
    setUpList();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(28, 22, 28, 22);
    layout->setSpacing(12);
    layout->addWidget(headingLabel(tr("History")));
    layout->addWidget(words_);
    layout->addWidget(remark_);
    layout->addWidget(list_, 1);
    layout->addWidget(notice_);
    layout->addLayout(makeButtons());
    startFocusAt(*this, words_);

    connect(words_, &QLineEdit::textChanged, this, &HistoryPage::search);
    connect(words_, &QLineEdit::returnPressed, open_, &QPushButton::click);
    connect(&history, &HistoryKeeper::changed, this, &HistoryPage::search);
    connect(&history, &HistoryKeeper::found, this, &HistoryPage::showEntries);
    connect(&settings, &SettingsStore::changed, this, &HistoryPage::showState);
    connect(new QShortcut(QKeySequence::Find, this), &QShortcut::activated, words_,
            [this] { words_->setFocus(); });
    showState();
}

void HistoryPage::setUpList() {
    list_->setObjectName("historyEntries");
    list_->setAccessibleName(tr("Earlier translations"));
    list_->setHeaderLabels({tr("Text"), tr("Translation"), tr("Into"), tr("When")});
    list_->setProperty("look", "entries");
    list_->setRootIsDecorated(false);
    list_->setUniformRowHeights(true);
    list_->setAllColumnsShowFocus(true);
    list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    list_->header()->setStretchLastSection(false);
    for (const int column : {0, 1}) list_->header()->setSectionResizeMode(column, QHeaderView::Stretch);
    connect(list_, &QTreeWidget::itemSelectionChanged, this, &HistoryPage::showState);
    connect(list_, &QTreeWidget::itemDoubleClicked, this, [this] { open_->click(); });
    const auto bind = [this](const QKeySequence& keys, QPushButton* HistoryPage::*button) {
        connect(new QShortcut(keys, list_, nullptr, nullptr, Qt::WidgetShortcut), &QShortcut::activated, this,
                [this, button] { (this->*button)->click(); });
    };
    bind(Qt::Key_Return, &HistoryPage::open_);
    bind(QKeySequence::Copy, &HistoryPage::copy_);
    bind(QKeySequence::Delete, &HistoryPage::remove_);
}

QLayout* HistoryPage::makeButtons() {
    auto* row = new QHBoxLayout;
    row->setSpacing(8);
    open_ = addButton(*row, tr("Open"), "openEntry", [this] { Q_EMIT opened(chosen().front()); });
    copy_ = addButton(*row, tr("Copy translation"), "copyEntry", [this] {
        QGuiApplication::clipboard()->setText(textOf(chosen().front().translation));
    });
    remove_ = addButton(*row, tr("Remove"), "removeEntries", [this] {
        std::vector<std::int64_t> ids;
        for (const History::Entry& entry : chosen()) ids.push_back(entry.id);
        history_.remove(ids);
    });
    row->addStretch();
    auto* keep = new QCheckBox(tr("Keep a history"));
    keep->setObjectName("keepHistory");
    keep->setToolTip(tr("Without it, the text in the window is not kept for the next start either"));
    keep->setChecked(settings_.current().keepsHistory);
    connect(keep, &QCheckBox::toggled, this,
            [this](bool isOn) { settings_.change([&](Settings& changed) { changed.keepsHistory = isOn; }); });
    row->addWidget(keep);
    addButton(*row, tr("Clear…"), "clearHistory", [this] {
        notice_->say({tr("This removes every entry, and cannot be undone."), tr("Clear the history"),
                      [this] { history_.clear(); }});
    });
    return row;
}

void HistoryPage::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    notice_->say({});
    search();
}

void HistoryPage::search() {
    if (isVisible()) history_.search(words_->text(), maxShown);
}

void HistoryPage::showEntries(const HistoryKeeper::Entries& entries) {
    const int row = std::max(list_->currentIndex().row(), 0);
    const bool staysInPlace = list_->hasFocus();
    list_->clear();
    entries_ = entries;
    QList<QTreeWidgetItem*> items;
    for (const History::Entry& entry : entries_)
        items += new QTreeWidgetItem({startOf(entry.source), startOf(entry.translation),
                                      nameOfLanguage(entry.direction.to), timeText(entry.time)});
    list_->addTopLevelItems(items);
    list_->setCurrentItem(
        list_->topLevelItem(staysInPlace ? std::min(row, list_->topLevelItemCount() - 1) : 0));
    showState();
}

void HistoryPage::showState() {
    const qsizetype count = list_->selectedItems().size();
    open_->setEnabled(count == 1);
    copy_->setEnabled(count == 1);
    remove_->setEnabled(count > 0);
    remark_->setText(
        entries_.size() == maxShown ? tr("These are the newest %1. Search finds the others.").arg(maxShown)
        : entries_.empty() && !words_->text().isEmpty() ? tr("Nothing has all of these words.")
        : !settings_.current().keepsHistory             ? tr("Nothing is added while the history is off.")
        : entries_.empty() ? tr("What you translate under Translate appears here. It stays on this computer.")
                           : QString());
    remark_->setVisible(!remark_->text().isEmpty());
}

std::vector<History::Entry> HistoryPage::chosen() const {
    std::vector<History::Entry> entries;
    for (const QModelIndex& index : list_->selectionModel()->selectedRows())
        entries.push_back(entries_.at(index.row()));
    return entries;
}

}  // namespace dragoman::gui
