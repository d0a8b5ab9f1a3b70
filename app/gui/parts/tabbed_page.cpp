#include "app/gui/parts/tabbed_page.h"

#include <QCoreApplication>
#include <QScrollArea>

#include "app/gui/parts/style.h"

namespace dragoman::gui {

QVBoxLayout* pageLayout(QWidget* page, const QString& heading) {
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(24, 16, 24, 16);
    layout->setSpacing(12);
    if (!heading.isEmpty()) layout->addWidget(headingLabel(heading));
    return layout;
}

QWidget* scrolling(QWidget* content) {
    auto* area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidgetResizable(true);
    area->setWidget(content);
    return area;
}

TabbedPage::TabbedPage(const QString& heading)
    : buttons_(new QButtonGroup(this)),
      titles_(new QHBoxLayout),
      actions_(new QHBoxLayout),
      tabs_(new QStackedWidget) {
    titles_->setSpacing(4);
    actions_->setSpacing(8);
    auto* top = new QHBoxLayout;
    top->addWidget(headingLabel(heading));
    top->addSpacing(20);
    top->addLayout(titles_);
    top->addStretch();
    top->addLayout(actions_);
    QVBoxLayout* layout = pageLayout(this);
    layout->addLayout(top);
    layout->addWidget(tabs_, 1);
    connect(buttons_, &QButtonGroup::idClicked, tabs_, &QStackedWidget::setCurrentIndex);
}

void TabbedPage::addTab(const char* name, QWidget* content) {
    QPushButton* button = pageButton(QCoreApplication::translate(metaObject()->className(), name));
    button->setObjectName(name);
    button->setChecked(tabs_->count() == 0);
    buttons_->addButton(button, tabs_->addWidget(content));
    titles_->addWidget(button);
}

}  // namespace dragoman::gui
