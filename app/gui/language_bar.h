#pragma once

#include <QWidget>

#include "app/gui/model_controller.h"

class QComboBox;
class QToolButton;

namespace dragoman::gui {

/// The pickers for the two languages and the model. They offer only what is installed.
class LanguageBar : public QWidget {
    Q_OBJECT

public:
    LanguageBar(const ModelController& models, SettingsStore& settings);

Q_SIGNALS:
    /// Comes just before the languages are exchanged.
    void swapping();

private:
    void showChoice();
    void choose(const Direction& direction, const std::string& model);
    bool isInstalled(const Direction& direction) const;

    const ModelController& models_;
    SettingsStore& settings_;
    QComboBox* from_;
    QToolButton* swap_;
    QComboBox* to_;
    QComboBox* model_;
};

}  // namespace dragoman::gui
