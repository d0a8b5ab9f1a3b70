#include "app/gui/parts/notice_bar.h"

#include <QHBoxLayout>
#include <QPushButton>
#include <QStyle>

#include "app/gui/parts/style.h"
#include "app/gui/parts/toast.h"

namespace dragoman::gui {

NoticeBar::NoticeBar(const QString& name) : text_(wrapped(plainLabel())), action_(new QPushButton) {
    setProperty("look", "notice");
    text_->setObjectName(name);

    text_->setTextInteractionFlags(Qt::TextSelectableByMouse);

    action_->setObjectName(name + "Action");
    QPushButton* dismiss = iconButton(Icon::Close, tr("Dismiss"), name + "Dismiss");

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(16, 8, 8, 8);
    layout->setSpacing(8);
    layout->addWidget(text_, 1);
    layout->addWidget(action_);
    layout->addWidget(dismiss);
    connect(dismiss, &QPushButton::clicked, this, &QWidget::hide);
    connect(action_, &QPushButton::clicked, this, [this] {
        hide();
        std::exchange(onAction_, {})();
    });
    hide();
}

void NoticeBar::say(Notice notice) {
    if (notice.isGoodNews) {
        hide();
        return Toast::say(*this, std::move(notice));
    }
    Toast::withdraw(*this);
    setProperty("look", notice.isHint ? "news" : "notice");
    style()->polish(this);
    text_->setText(notice.text);
    action_->setText(notice.action);
    action_->setVisible(!notice.action.isEmpty());
    onAction_ = std::move(notice.onAction);
    setVisible(!notice.text.isEmpty());
}

void NoticeBar::add(const QString& text) {
    const QString said = isHidden() ? QString() : text_->text();
    if (!said.contains(text)) say({(said + '\n' + text).trimmed()});
}

}  // namespace dragoman::gui
