#pragma once

#include <QComboBox>
#include <QGridLayout>

#include "app/gui/state/settings_store.h"

class QCheckBox;
class QLabel;
class QSpinBox;

namespace dragoman::gui {

/// Rows of settings, each with a name, a control and a line of help. A change applies at once.
class SettingsForm : public QWidget {
public:
    explicit SettingsForm(SettingsStore& settings);

    SettingsStore& settings() { return settings_; }
    /// Returns the label of the help. `beside` goes after the control.
    QLabel* addRow(const QString& label, QWidget* control, const QString& help, QWidget* beside = nullptr);

    // Controls that follow a field of the settings.
    QSpinBox* numberOf(int Settings::*field, int minimum, int maximum);
    QCheckBox* switchOf(bool Settings::*field, const QString& label);
    /// The labels are in the order of the enumeration.
    template <class Enum>
    QComboBox* choiceOf(Enum Settings::*field, const QStringList& labels) {
        auto* box = new QComboBox;
        box->addItems(labels);
        follow(box, [box, field](const Settings& current) {
            box->setCurrentIndex(static_cast<int>(current.*field));
        });
        connect(box, &QComboBox::currentIndexChanged, this, [this, field](int index) {
            settings_.change([&](Settings& changed) { changed.*field = static_cast<Enum>(index); });
        });
        return box;
    }

private:
    void follow(QWidget* control, const std::function<void(const Settings&)>& show);

    SettingsStore& settings_;
    QGridLayout* grid_;
};

}  // namespace dragoman::gui
