#pragma once

#include "app/gui/model_controller.h"
#include "app/gui/source_edit.h"
#include "app/gui/target_edit.h"

class QLabel;
class QToolButton;

namespace dragoman::gui {

/// Source and translation side by side. It translates as the user types.
class TranslatePage : public QWidget {
    Q_OBJECT

public:
    TranslatePage(Translator& translator, const ModelController& models, SettingsStore& settings);

    void setSource(const QString& text) { source_->replaceAll(text); }

Q_SIGNALS:
    void settingsWanted();
    void noticed(const dragoman::gui::Notice& notice);

private:
    void arrange(QWidget* languages);
    void addShortcuts();
    void sourceChanged();
    void followChoice();
    void translate();
    void cancel();
    void receive(const TranslationNews& news);
    void showSheet();
    void copy();

    const ModelController& models_;
    const SettingsStore& settings_;
    LiveTranslation live_;
    QTimer pause_;
    bool stoppedWhileLoading_ = false;
    // What the shown translations were made with.
    std::shared_ptr<const Model> model_;
    TranslationOptions options_;

    SourceEdit* source_;
    TargetEdit* target_;
    QLabel* length_;
    QLabel* remark_;
    QLabel* status_;
    QToolButton* clear_;
    QToolButton* copy_;
    QToolButton* device_;
};

}  // namespace dragoman::gui
