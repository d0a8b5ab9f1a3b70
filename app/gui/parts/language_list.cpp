#include "app/gui/parts/language_list.h"

#include <QCoreApplication>
#include <QKeyEvent>
#include <QListWidget>
#include <QScreen>

#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"
#include "engine/language/languages.h"

namespace dragoman::gui {
namespace {

/// 0 for no match. The start of the name counts more than a code, a later word or the language's own name.
int rankOf(const LanguageList::Entry& entry, const QString& typed) {
    if (entry.name.startsWith(typed, Qt::CaseInsensitive)) return 3;
    if (entry.code.compare(typed, Qt::CaseInsensitive) == 0) return 2;
    const std::string code = entry.code.toStdString();
    return entry.name.contains(typed, Qt::CaseInsensitive) ||
                   (!code.empty() && typed.size() > 2 &&
                    textOf(languageName(code, code.c_str())).startsWith(typed, Qt::CaseInsensitive))
               ? 1
               : 0;
}

}  // namespace

LanguageList::LanguageList(QWidget* picker)
    // Style sheets pass over a frame that is a combo box's child.
    : QFrame(picker->parentWidget(), Qt::Popup),
      picker_(picker),
      words_(searchField(*this, "languageWords", tr("Search languages"))),
      list_(new QListWidget) {
    setProperty("look", "floating");
    setAttribute(Qt::WA_NoMouseReplay);
    list_->setObjectName("languageList");
    list_->setAccessibleName(tr("Languages"));
    list_->setProperty("look", "choices");
    list_->setFocusPolicy(Qt::NoFocus);
    list_->setFrameShape(NoFrame);
    list_->setUniformItemSizes(true);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 6);
    layout->addWidget(words_);
    layout->addWidget(list_);
    words_->installEventFilter(this);
    connect(words_, &QLineEdit::textEdited, this, &LanguageList::fill);
    connect(words_, &QLineEdit::returnPressed, this, &LanguageList::pickCurrent);
    connect(list_, &QListWidget::itemClicked, this, [this](const QListWidgetItem* item) {
        if (item == list_->currentItem()) pickCurrent();
    });
}

void LanguageList::open(QList<Entry> entries, const QString& chosen, const QString& typed) {
    entries_ = std::move(entries);
    chosen_ = chosen;
    words_->setText(typed);
    fill();
    const QRect room = picker_->screen()->availableGeometry();
    resize(std::max(picker_->width(), 280), std::min(400, room.height()));
    const QPoint under = picker_->mapToGlobal(QPoint(0, picker_->height() + 2));
    move(std::min(under.x(), room.right() - width()), std::min(under.y(), room.bottom() - height()));
    show();
    words_->setFocus();
}

void LanguageList::fill() {
    const QString typed = words_->text().trimmed();
    list_->clear();
    const auto addHeading = [this](const QString& text) {
        (new QListWidgetItem(text, list_))->setFlags(Qt::NoItemFlags);
    };
    QString heading;
    int bestRank = 0;
    for (const Entry& entry : entries_) {
        const int rank = typed.isEmpty() ? (entry.code == chosen_ ? 2 : 1) : rankOf(entry, typed);
        if (rank == 0) continue;
        if (std::exchange(heading, entry.heading) != entry.heading && !heading.isEmpty()) addHeading(heading);
        auto* item = new QListWidgetItem((heading.isEmpty() ? "" : "   ") + entry.name, list_);
        item->setData(Qt::UserRole, entry.code);
        if (rank > bestRank) list_->setCurrentItem(item);
        bestRank = std::max(bestRank, rank);
    }
    if (bestRank == 0) addHeading(tr("No language has that name"));
}

void LanguageList::pickCurrent() {
    if (list_->currentItem() == nullptr) return;
    hide();
    Q_EMIT picked(list_->currentItem()->data(Qt::UserRole).toString());
}

bool LanguageList::eventFilter(QObject* /*field*/, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (key != Qt::Key_Up && key != Qt::Key_Down && key != Qt::Key_PageUp && key != Qt::Key_PageDown)
        return false;
    QCoreApplication::sendEvent(list_, event);
    return true;
}

}  // namespace dragoman::gui
