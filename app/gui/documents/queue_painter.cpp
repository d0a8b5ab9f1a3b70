#include "app/gui/documents/queue_painter.h"

#include <QAbstractItemView>
#include <QMouseEvent>
#include <QPainter>
#include <QStyleOptionButton>

#include "app/gui/parts/marked_text.h"
#include "app/gui/parts/style.h"

namespace dragoman::gui {
namespace {

constexpr int margin = 16;
constexpr int rowPadding = 10;
constexpr int iconSize = 22;
constexpr int indent = margin + iconSize + 12;
constexpr int buttonHeight = 30;
constexpr int barWidth = 160;

/// Each state has a shape of its own, so the colour only helps.
std::pair<Icon, QColor> signOf(const DocumentQueue::Entry& entry, const QPalette& palette) {
    using enum DocumentQueue::State;
    if (entry.state == Failed)
        return {Icon::Failed, mixed(QColor(215, 50, 45), palette.text().color(), 0.1F)};
    if (entry.state == ResultExists || entry.flagged > 0 || !entry.notices.empty())
        return {Icon::Warning, warningColour(palette)};
    if (entry.state == Done || entry.state == Running)
        return {entry.state == Done ? Icon::Done : Icon::Running, accentOf(palette)};
    return {entry.state == Cancelled ? Icon::Stopped : Icon::History, quietColour(palette)};
}

void drawBar(QPainter& painter, const QRect& line, int percent, const QPalette& palette) {
    QRectF bar(line.right() - barWidth, line.center().y() - 2, barWidth, 6);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(mixed(palette.base().color(), palette.text().color(), 0.16F));
    painter.drawRoundedRect(bar, 3, 3);
    bar.setWidth(std::max(6.0, barWidth * percent / 100.0));
    painter.setBrush(accentOf(palette));
    painter.drawRoundedRect(bar, 3, 3);
}

std::unique_ptr<QTextLayout> remarksLayout(QString remarks, const QFont& font, int rowWidth) {
    return MarkedText{remarks.replace('\n', QChar::LineSeparator)}.laidOut(font, rowWidth - indent - margin);
}

}  // namespace

QueuePainter::QueuePainter(const DocumentQueue& queue, QAbstractItemView& list)
    : QStyledItemDelegate(&list), queue_(queue), list_(list), pattern_(new QPushButton(&list)) {
    pattern_->hide();
    list.setMouseTracking(true);
    list.viewport()->installEventFilter(this);
    connect(&queue, &DocumentQueue::dataChanged, this, [this](const QModelIndex& first) {
        if (const DocumentQueue::Entry& entry = queue_.entry(first.row());
            entry.state != DocumentQueue::State::Running)
            Q_EMIT sizeHintChanged(first);
    });
}

QString QueuePainter::labelOf(Action action) {
    return QStringList{tr("Review"), tr("Open"), tr("Try again"), tr("Replace the result"), tr("Cancel"), {}}
        .at(static_cast<int>(action));
}

std::vector<QueuePainter::Button> QueuePainter::buttonsOf(int row, const QRect& place) const {
    using enum DocumentQueue::State;
    const DocumentQueue::Entry& entry = queue_.entry(row);
    const std::vector<Action> fromRight =
        entry.isOpen() ? std::vector{Action::Cancel}
        : entry.state == Done
            ? std::vector{Action::Remove, Action::Open, Action::Review}
            : std::vector{Action::Remove, entry.state == ResultExists ? Action::Replace : Action::Retry};
    const QFontMetrics metrics = list_.fontMetrics();
    std::vector<Button> buttons;
    int right = place.right() - margin;
    for (const Action action : fromRight) {
        const int width =
            action == Action::Remove ? buttonHeight : metrics.horizontalAdvance(labelOf(action)) + 30;
        buttons.push_back({action,
                           {right - width, place.top() + rowPadding + metrics.height() - buttonHeight / 2 + 1,
                            width, buttonHeight}});
        right -= width + 8;
    }
    return buttons;
}

void QueuePainter::drawButton(QPainter& painter, const Button& button) const {
    QStyleOptionButton option;
    option.initFrom(pattern_);
    option.rect = button.place;
    option.text = labelOf(button.action);
    option.state = QStyle::State_Enabled;
    option.state.setFlag(QStyle::State_MouseOver, pointer_ && button.place.contains(*pointer_));
    option.state.setFlag(QStyle::State_Sunken, pressedAt_ && button.place.contains(*pressedAt_));
    pattern_->style()->drawControl(QStyle::CE_PushButton, &option, &painter, pattern_);
    if (button.action == Action::Remove)
        iconOf(Icon::Close).paint(&painter, button.place.adjusted(7, 7, -7, -7));
}

QSize QueuePainter::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const QString remarks = queue_.remarksOn(index.row());
    const qreal more =
        remarks.isEmpty()
            ? 0
            : remarksLayout(remarks, option.font, list_.viewport()->width())->boundingRect().height() + 2;
    return {0, 2 * option.fontMetrics.height() + 2 * rowPadding + 3 + qRound(more)};
}

void QueuePainter::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const {
    const DocumentQueue::Entry& entry = queue_.entry(index.row());
    const QColor base = option.palette.base().color();
    const QColor text = option.palette.text().color();
    painter->save();
    if (option.state.testFlag(QStyle::State_Selected))
        painter->fillRect(option.rect, selectedColour(option.palette));
    painter->fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0), mixed(base, text, 0.1F));
    const std::vector<Button> buttons = buttonsOf(index.row(), option.rect);
    for (const Button& button : buttons) drawButton(*painter, button);

    QRect line = option.rect.adjusted(indent, rowPadding, 0, 0);
    line.setRight(buttons.back().place.left() - margin);
    line.setHeight(option.fontMetrics.height());
    const auto [icon, colour] = signOf(entry, option.palette);
    drawIcon(*painter,
             QRect(option.rect.left() + margin, line.bottom() - iconSize / 2 + 1, iconSize, iconSize), icon,
             colour);
    const auto write = [&](const QString& words, const QRect& room, Qt::TextElideMode eliding) {
        const QString shown = painter->fontMetrics().elidedText(words, eliding, room.width());
        painter->drawText(room, Qt::AlignLeft | Qt::TextSingleLine, shown);
        return painter->fontMetrics().horizontalAdvance(shown);
    };
    QFont bold = option.font;
    bold.setBold(true);
    painter->setFont(bold);
    painter->setPen(text);
    const int taken =
        write(index.data().toString(), line.adjusted(0, 0, -line.width() / 3, 0), Qt::ElideMiddle);
    painter->setFont(option.font);
    painter->setPen(quietColour(option.palette));
    write(queue_.originOf(index.row()), line.adjusted(taken + 12, 0, 0, 0), Qt::ElideRight);

    line.translate(0, line.height() + 2);
    const bool hasBar = entry.isOpen() && (entry.state == DocumentQueue::State::Running || entry.percent > 0);
    remarksLayout(queue_.remarksOn(index.row()), option.font, option.rect.width())
        ->draw(painter, line.bottomLeft() + QPoint(0, 3));
    painter->setPen(text);
    write(queue_.statusOf(index.row()), line.adjusted(0, 0, hasBar ? -barWidth - margin : 0, 0),
          Qt::ElideRight);
    if (hasBar) drawBar(*painter, line, entry.percent, option.palette);
    painter->restore();
}

bool QueuePainter::eventFilter(QObject* /*viewport*/, QEvent* event) {
    if (event->type() == QEvent::Leave) pointer_.reset();
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    if (mouse == nullptr) return false;
    pointer_ = mouse->pos();
    list_.viewport()->update();
    if (mouse->button() != Qt::LeftButton) return false;
    const std::optional<QPoint> before =
        std::exchange(pressedAt_, event->type() == QEvent::MouseButtonPress ? pointer_ : std::nullopt);
    const QModelIndex index = list_.indexAt(mouse->pos());
    for (const Button& button :
         index.isValid() ? buttonsOf(index.row(), list_.visualRect(index)) : std::vector<Button>()) {
        if (!button.place.contains(mouse->pos())) continue;
        if (event->type() == QEvent::MouseButtonRelease && before && button.place.contains(*before))
            Q_EMIT pressed(index.row(), button.action);
        return true;
    }
    return false;
}

}  // namespace dragoman::gui
