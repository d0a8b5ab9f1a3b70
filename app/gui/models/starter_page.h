#pragma once

#include <QWidget>

#include "app/gui/models/language_set.h"
#include "app/gui/state/library_controller.h"
#include "app/gui/state/settings_store.h"

namespace dragoman::gui {

/// Asks which languages the person reads and writes, and gets models for them. It stands in for the Translate
/// page until there is a model. Nothing goes online before a button is pressed.
class StarterPage : public QWidget {
    Q_OBJECT

public:
    StarterPage(LibraryController& library, SettingsStore& settings);

Q_SIGNALS:
    void finished();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeQuestions();
    std::vector<Direction> directions() const;
    void showState();
    void download();

    LibraryController& library_;
    SettingsStore& settings_;
    QLabel* heading_;
    LanguagePicker* own_;
    LanguageSet* read_;
    LanguageSet* written_;
    QLabel* plan_;
    QPushButton* download_;
    QPushButton* starter_;
    QWidget* questions_;
};

}  // namespace dragoman::gui
