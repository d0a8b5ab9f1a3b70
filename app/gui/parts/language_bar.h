#pragma once

#include <QWidget>

#include "app/gui/parts/language_picker.h"
#include "app/gui/state/model_controller.h"

class QPushButton;

class QLabel;

namespace dragoman::gui {

/// The pickers for the two languages and the model. The languages that installed models have come first.
class LanguageBar : public QWidget {
    Q_OBJECT

public:
    /// Each document has a language of its own, so that of the typed text is not shown for them.
    enum class Subject { TypedText, Documents };

    LanguageBar(const ModelController& models, SettingsStore& settings, Subject subject = Subject::TypedText);

Q_SIGNALS:
    /// Comes just before the languages are exchanged.
    void swapping();

private:
    void showChoice();
    void showRoutes();
    void choose(const Direction& direction);

    const ModelController& models_;
    SettingsStore& settings_;
    Subject subject_;
    LanguagePicker* from_;
    QPushButton* swap_;
    LanguagePicker* to_;
    QComboBox* formality_;
    QComboBox* model_;
    QLabel* destination_;
};

}  // namespace dragoman::gui
