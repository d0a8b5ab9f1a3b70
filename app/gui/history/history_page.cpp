#include "app/gui/history/history_page.h"

#include <QBoxLayout>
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
#include "app/gui/parts/tabbed_page.h"
#include "app/gui/parts/wording.h"
#include "app/gui/translate/text_edit.h"

namespace dragoman::gui {
namespace {

constexpr std::size_t maxShown = 300;

QString startOf(const std::string& text) {
    constexpr std::size_t shownBytes = 600;
    return textOf(text.substr(0, shownBytes)).simplified();
}

QString dayText(QDate day) {
    const qint64 age = day.daysTo(QDate::currentDate());
    return age == 0   ? HistoryPage::tr("Today")
           : age == 1 ? HistoryPage::tr("Yesterday")
                      : QLocale().toString(day, QLocale::LongFormat);
}

}  // namespace

HistoryPage::HistoryPage(HistoryKeeper& history, const SettingsStore& settings)
    : history_(history),
      settings_(settings),
      notice_(new NoticeBar("historyNotice")),
      words_(searchField(*this, "historyWords", tr("Search the history"))),
      list_(new QTreeWidget),
      remark_(wrapped(quietLabel())) {
    remark_->setObjectName("historyRemark");
    setUpList();
    auto* middle = new QHBoxLayout;
    middle->addWidget(list_, 3);
    middle->addWidget(makePreview(), 2);
    QVBoxLayout* layout = pageLayout(this, tr("History"));
    layout->addWidget(words_);
    layout->addWidget(remark_);
    layout->addLayout(middle, 1);
    layout->addWidget(notice_);
    layout->addLayout(makeButtons());
    startFocusAt(*this, words_);

    connect(words_, &QLineEdit::textChanged, this, &HistoryPage::search);
    connect(words_, &QLineEdit::returnPressed, open_, &QPushButton::click);
    connect(&history, &HistoryKeeper::changed, this, &HistoryPage::search);
    connect(&history, &HistoryKeeper::found, this, &HistoryPage::showEntries);
    connect(&settings, &SettingsStore::changed, this, &HistoryPage::showState);
    showState();
}

void HistoryPage::setUpList() {
    list_->setObjectName("historyEntries");
    list_->setAccessibleName(tr("Earlier translations"));
    list_->setHeaderLabels({tr("Text"), tr("Languages"), tr("Time")});
    list_->setProperty("look", "entries");
    list_->setRootIsDecorated(false);
    list_->setUniformRowHeights(true);
    list_->setAllColumnsShowFocus(true);
    list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    list_->header()->setStretchLastSection(false);
    list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    list_->setColumnWidth(1, fontMetrics().horizontalAdvance("Portuguese → Portuguese"));
    list_->setColumnWidth(2, fontMetrics().horizontalAdvance("00:00") + 24);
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

QWidget* HistoryPage::makePreview() {
    preview_ = new QWidget;
    preview_->setProperty("look", "card");
    auto* layout = new QVBoxLayout(preview_);
    layout->setContentsMargins(12, 10, 12, 8);
    layout->setSpacing(2);
    for (const int side : {0, 1}) {
        auto* text = new TextEdit;
        text->setObjectName(side == 0 ? "previewSource" : "previewTranslation");
        text->setAccessibleName(side == 0 ? tr("Text") : tr("Translation"));
        text->setReadOnly(true);
        text->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        text->setFont(font());
        text->document()->setDocumentMargin(0);
        layout->addWidget(languages_.at(side) = quietLabel());
        layout->addWidget(texts_.at(side) = text);
    }
    return preview_;
}

QLayout* HistoryPage::makeButtons() {
    auto* row = new QHBoxLayout;
    row->setSpacing(8);
    remove_ = addButton(*row, tr("Remove"), "removeEntries", [this] {
        std::vector<std::int64_t> ids;
        for (const History::Entry& entry : chosen()) ids.push_back(entry.id);
        history_.remove(ids);
    });
    addButton(*row, tr("Clear…"), "clearHistory", [this] {
        notice_->say({tr("This removes every entry, and cannot be undone."), tr("Clear the history"),
                      [this] { history_.clear(); }});
    });
    row->addStretch();
    copy_ = addButton(*row, tr("Copy translation"), "copyEntry", [this] {
        QGuiApplication::clipboard()->setText(textOf(chosen().front().translation));
        notice_->say({.text = tr("Copied"), .isGoodNews = true});
    });
    open_ = addButton(*row, tr("Open"), "openEntry", [this] { Q_EMIT opened(chosen().front()); });
    setPrimary(open_);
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
    const int place =
        list_->hasFocus() ? list_->currentIndex().siblingAtColumn(0).data(Qt::UserRole).toInt() : 0;
    list_->clear();
    entries_ = entries;
    QFont bold = font();
    bold.setBold(true);
    QTreeWidgetItem* current = nullptr;
    QDate day;
    for (int i = 0; i < std::ssize(entries_); ++i) {
        const History::Entry& entry = entries_[i];
        const QDateTime time = QDateTime::fromSecsSinceEpoch(entry.time.time_since_epoch().count());
        if (std::exchange(day, time.date()) != time.date()) {
            auto* heading = new QTreeWidgetItem(list_, {dayText(day)});
            heading->setFlags(Qt::NoItemFlags);
            heading->setFont(0, bold);
            heading->setForeground(0, quietColour(palette()));
        }
        auto* item = new QTreeWidgetItem(
            list_, {startOf(entry.source), languagesText(entry.direction), time.toString("HH:mm")});
        item->setData(0, Qt::UserRole, i);
        if (i <= place) current = item;
    }
    list_->setCurrentItem(current);
    showState();
}

void HistoryPage::showState() {
    const qsizetype count = list_->selectedItems().size();
    const History::Entry shown = count == 1 ? chosen().front() : History::Entry();
    for (const auto& [side, language, text] :
         {std::tuple(0, shown.direction.from, shown.source), {1, shown.direction.to, shown.translation}}) {
        languages_.at(side)->setText(count == 1 ? nameOfLanguage(language) : "");
        texts_.at(side)->setPlainText(withSoftBreaks(textOf(text)));
    }
    preview_->setVisible(!entries_.empty());
    open_->setEnabled(count == 1);
    copy_->setEnabled(count == 1);
    remove_->setEnabled(count > 0);
    remark_->setText(
        entries_.size() == maxShown ? tr("These are the newest %1. Search finds the others.").arg(maxShown)
        : entries_.empty() && !words_->text().isEmpty() ? tr("Nothing has all of these words.")
        : !settings_.current().keepsHistory
            ? tr("Nothing is added while the history is off. Settings has the switch, under Privacy.")
        : entries_.empty() ? tr("What you translate under Translate appears here. It stays on this computer.")
                           : QString());
    remark_->setVisible(!remark_->text().isEmpty());
}

std::vector<History::Entry> HistoryPage::chosen() const {
    std::vector<History::Entry> entries;
    for (const QModelIndex& index : list_->selectionModel()->selectedRows())
        entries.push_back(entries_.at(index.data(Qt::UserRole).toInt()));
    return entries;
}

}  // namespace dragoman::gui
