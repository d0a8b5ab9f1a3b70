#include "app/gui/settings/settings_form.h"

#include <QCheckBox>
#include <QEvent>
#include <QSpinBox>

#include "app/gui/parts/style.h"

namespace dragoman::gui {
namespace {

/// Keeps the wheel from changing a setting that passes under the pointer as the page scrolls.
class WheelGuard : public QObject {
public:
    explicit WheelGuard(QWidget* control) : QObject(control) {
        if (control->focusPolicy() == Qt::WheelFocus) control->setFocusPolicy(Qt::StrongFocus);
        control->installEventFilter(this);
    }

protected:
    bool eventFilter(QObject* /*control*/, QEvent* event) override {
        if (event->type() != QEvent::Wheel) return false;
        event->ignore();
        return true;
    }
};

}  // namespace

SettingsForm::SettingsForm(SettingsStore& settings) : settings_(settings), grid_(new QGridLayout) {
    grid_->setHorizontalSpacing(24);
    grid_->setVerticalSpacing(4);
    grid_->setColumnMinimumWidth(0, 130);
    grid_->setColumnStretch(1, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 8, 8, 0);
    layout->addLayout(grid_);
    layout->addStretch();
}

QLabel* SettingsForm::addRow(const QString& label, QWidget* control, const QString& help, QWidget* beside) {
    if (control->objectName().isEmpty()) control->setObjectName(label.toLower());
    control->setAccessibleName(label);
    control->setAccessibleDescription(help);
    control->setFixedWidth(280);
    new WheelGuard(control);
    QLabel* name = plainLabel(label);
    name->setBuddy(control);
    auto* controls = new QHBoxLayout;
    controls->setSpacing(8);
    controls->addWidget(control);
    if (beside != nullptr) controls->addWidget(beside);
    controls->addStretch();
    QLabel* explanation = wrapped(quietLabel(help));
    explanation->setAlignment(Qt::AlignTop);
    explanation->setContentsMargins(0, 0, 0, 14);
    const int row = grid_->rowCount();
    grid_->addWidget(name, row, 0);
    grid_->addLayout(controls, row, 1);
    grid_->addWidget(explanation, row + 1, 1);
    return explanation;
}

void SettingsForm::follow(QWidget* control, const std::function<void(const Settings&)>& show) {
    const auto update = [this, control, show] {
        const QSignalBlocker blocker(control);
        show(settings_.current());
    };
    update();
    connect(&settings_, &SettingsStore::changed, control, update);
}

QSpinBox* SettingsForm::numberOf(int Settings::*field, int minimum, int maximum) {
    auto* box = new QSpinBox;
    box->setRange(minimum, maximum);
    box->setKeyboardTracking(false);
    follow(box, [box, field](const Settings& current) { box->setValue(current.*field); });
    connect(box, &QSpinBox::valueChanged, this, [this, field](int value) {
        settings_.change([&](Settings& changed) { changed.*field = value; });
    });
    return box;
}

QCheckBox* SettingsForm::switchOf(bool Settings::*field, const QString& label) {
    auto* box = new QCheckBox(label);
    follow(box, [box, field](const Settings& current) { box->setChecked(current.*field); });
    connect(box, &QCheckBox::toggled, this, [this, field](bool isOn) {
        settings_.change([&](Settings& changed) { changed.*field = isOn; });
    });
    return box;
}

}  // namespace dragoman::gui
