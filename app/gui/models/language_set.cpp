#include "app/gui/models/language_set.h"

#include <QGridLayout>

#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"

namespace dragoman::gui {

LanguageSet::LanguageSet(const QString& name, const QString& description)
    : picker_(new LanguagePicker(name, description)), grid_(new QGridLayout(this)) {
    picker_->setPlaceholderText(tr("Add a language"));
    grid_->setContentsMargins({});
    grid_->setSpacing(6);
    grid_->addWidget(picker_, 0, 0);
    grid_->setColumnStretch(3, 1);
    connect(picker_, &QComboBox::activated, this, [this] {
        add(picker_->code());
        picker_->setCurrentIndex(-1);
    });
}

void LanguageSet::add(const std::string& code) {
    if (code.empty() || std::ranges::count(codes_, code) > 0) return;
    codes_.push_back(code);
    QPushButton* button = makeButton(nameOfLanguage(code), picker_->objectName() + " " + textOf(code));
    button->setIcon(iconOf(Icon::Close));
    button->setAccessibleName(tr("Take out %1").arg(button->text()));
    buttons_.push_back(button);
    connect(button, &QPushButton::clicked, this, [this, button, code] {
        std::erase(codes_, code);
        std::erase(buttons_, button);
        button->hide();
        button->deleteLater();
        arrange();
    });
    arrange();
}

void LanguageSet::arrange() {
    // After the picker, which stays where it is.
    int place = 1;
    for (QWidget* button : buttons_) {
        grid_->removeWidget(button);
        grid_->addWidget(button, place / 3, place % 3);
        ++place;
    }
    Q_EMIT changed();
}

}  // namespace dragoman::gui
