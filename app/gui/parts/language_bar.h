#pragma once

#include <QWidget>

#include "app/gui/parts/language_picker.h"
#include "app/gui/state/model_controller.h"

class QToolButton;

namespace dragoman::gui {

/// The pickers for the two languages and the model. The languages that installed models have come first.
class LanguageBar : public QWidget {
    Q_OBJECT

public:
    LanguageBar(const ModelController& models, SettingsStore& settings);

Q_SIGNALS:
    /// Comes just before the languages are exchanged.
    void swapping();

private:
    void showChoice();
    void showRoutes();
    void choose(const Direction& direction);

    const ModelController& models_;
    SettingsStore& settings_;
    LanguagePicker* from_;
    QToolButton* swap_;
    LanguagePicker* to_;
    QComboBox* model_;
};

}  // namespace dragoman::gui
