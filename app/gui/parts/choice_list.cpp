#include "app/gui/parts/choice_list.h"

#include <QPainter>
#include <QStyledItemDelegate>
#include <cmath>

namespace dragoman::gui {
namespace {

constexpr QMargins choicePadding(10, 5, 10, 5);
// The list's own padding, and a scroll bar.
constexpr int choiceSlack = 20;

int heightOfChoice(const MarkedText& choice, const QFont& font, int listWidth) {
    const int width = listWidth - choiceSlack - 2 * choicePadding.left();
    return static_cast<int>(std::ceil(choice.laidOut(font, width)->boundingRect().height())) +
           2 * choicePadding.top();
}

}  // namespace

class ChoiceList::Painter : public QStyledItemDelegate {
public:
    explicit Painter(ChoiceList* list) : QStyledItemDelegate(list), list_(*list) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        list_.style()->drawPrimitive(QStyle::PE_PanelItemViewItem, &option, painter, &list_);
        painter->setPen(option.palette.text().color());
        list_.choices_.value(index.row())
            .laidOut(list_.font(), list_.width() - choiceSlack - 2 * choicePadding.left())
            ->draw(painter, option.rect.marginsRemoved(choicePadding).topLeft());
    }

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override {
        return {0, heightOfChoice(list_.choices_.value(index.row()), list_.font(), list_.width())};
    }

private:
    const ChoiceList& list_;
};

ChoiceList::ChoiceList(const char* name, const QString& description) {
    setObjectName(name);
    setAccessibleName(description);
    setProperty("look", "choices");
    setItemDelegate(new Painter(this));
    setResizeMode(Adjust);
    setWordWrap(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
}

void ChoiceList::offer(QList<MarkedText> choices) {
    clear();
    choices_ = std::move(choices);
    for (const MarkedText& choice : choices_) addItem(choice.text);
}

int ChoiceList::heightOfRows(int width) const {
    int height = 0;
    for (const MarkedText& choice : choices_) height += heightOfChoice(choice, font(), width);
    return height;
}

}  // namespace dragoman::gui
