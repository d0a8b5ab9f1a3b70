#include "app/gui/documents/queue_painter.h"

#include <QPainter>

#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"

namespace dragoman::gui {
namespace {

constexpr int margin = 16;
constexpr int rowPadding = 10;
constexpr int iconWidth = 28;
constexpr int barWidth = 200;

QString signOf(const DocumentQueue::Entry& entry) {
    using enum DocumentQueue::State;
    return entry.state == Done                                    ? "✓"
           : entry.state == Failed || entry.state == ResultExists ? "!"
           : entry.state == Running                               ? "▸"
           : entry.state == Cancelled                             ? "–"
                                                                  : "·";
}

void drawBar(QPainter& painter, const QRect& line, int percent, const QPalette& palette) {
    QRectF bar(line.right() - barWidth, line.center().y() - 2, barWidth, 6);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(mixed(palette.base().color(), palette.text().color(), 0.16F));
    painter.drawRoundedRect(bar, 3, 3);
    bar.setWidth(std::max(6.0, barWidth * percent / 100.0));
    painter.setBrush(palette.color(QPalette::Active, QPalette::Highlight));
    painter.drawRoundedRect(bar, 3, 3);
}

}  // namespace

QSize QueuePainter::sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const {
    return {0, 2 * option.fontMetrics.height() + 2 * rowPadding + 3};
}

void QueuePainter::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const {
    using enum DocumentQueue::State;
    const DocumentQueue::Entry& entry = queue_.entry(index.row());
    const QColor base = option.palette.base().color();
    const QColor text = option.palette.text().color();
    const QColor accent = option.palette.color(QPalette::Active, QPalette::Highlight);
    const QColor quiet = mixed(base, text, 0.65F);
    const bool needsALook = entry.state == Failed || entry.state == ResultExists || entry.flagged > 0;
    painter->save();
    if (option.state.testFlag(QStyle::State_Selected))
        painter->fillRect(option.rect, mixed(base, accent, 0.16F));
    painter->fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0), mixed(base, text, 0.1F));

    QRect line = option.rect.adjusted(margin + iconWidth, rowPadding, -margin, 0);
    line.setHeight(option.fontMetrics.height());
    painter->setPen(quiet);
    painter->drawText(line, Qt::AlignRight, entry.languages);
    QFont bold = option.font;
    bold.setBold(true);
    painter->setFont(bold);
    painter->setPen(needsALook                                      ? warningColour(option.palette)
                    : entry.state == Done || entry.state == Running ? accent
                                                                    : quiet);
    painter->drawText(line.translated(-iconWidth, 0), Qt::AlignLeft, signOf(entry));
    painter->setPen(text);
    const int room = line.width() - option.fontMetrics.horizontalAdvance(entry.languages) - margin;
    painter->drawText(line, Qt::AlignLeft | Qt::TextSingleLine,
                      QFontMetrics(bold).elidedText(index.data().toString(), Qt::ElideMiddle, room));

    line.translate(0, line.height() + 2);
    const bool hasBar = entry.state == Running || (entry.state == Waiting && entry.percent > 0);
    QString status = queue_.statusOf(index.row());
    if (!entry.notices.empty()) status += " · " + counted(entry.notices.size(), Noun::Remark);
    painter->setFont(option.font);
    painter->setPen(needsALook ? text : quiet);
    painter->drawText(line, Qt::AlignLeft | Qt::TextSingleLine,
                      option.fontMetrics.elidedText(status, Qt::ElideRight,
                                                    line.width() - (hasBar ? barWidth + margin : 0)));
    if (hasBar) drawBar(*painter, line, entry.percent, option.palette);
    painter->restore();
}

}  // namespace dragoman::gui
