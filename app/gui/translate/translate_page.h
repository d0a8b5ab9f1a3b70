#pragma once

#include "app/gui/parts/language_bar.h"
#include "app/gui/state/glossary_table.h"
#include "app/gui/translate/alternatives_panel.h"
#include "app/gui/translate/device_button.h"
#include "app/gui/translate/formatted_copy.h"
#include "app/gui/translate/word_matcher.h"

class QLabel;
class QToolButton;

namespace dragoman::gui {

/// Source and translation side by side. It translates as the user types.
class TranslatePage : public QWidget {
    Q_OBJECT

public:
    TranslatePage(Translator& translator, ModelController& models, SettingsStore& settings,
                  GlossaryTable& glossary);

    void setSource(const QString& text) { source_->replaceAll(text); }

Q_SIGNALS:
    void settingsWanted();
    void noticed(const dragoman::gui::Notice& notice);

private:
    void arrange(QWidget* languages);
    void connectActions(const LanguageBar* languages);
    void addShortcuts();
    void sourceChanged();
    void followChoice();
    void translate();
    void cancel();
    void receive(const TranslationNews& news);
    void showDevice(const JobReport& report);
    void showSheet();
    void copy();
    void copyFormatted();
    void remarkBriefly(const QString& text);
    void showAlternatives(std::optional<std::size_t> piece);
    void showLack();
    void showPivot();

    ModelController& models_;
    GlossaryTable& glossary_;
    const SettingsStore& settings_;
    LiveTranslation live_;
    QTimer pause_;
    bool stoppedWhileLoading_ = false;
    // What the shown translations were made with.
    std::string modelIdentity_;
    TranslationOptions options_;

    SourceEdit* source_;
    TargetEdit* target_;
    WordMatcher matcher_;
    AlternativesPanel* alternatives_;
    std::size_t pieceWithAlternatives_ = 0;
    NoticeBar* languageNotice_;
    QString lackShown_;
    QLabel* length_;
    QLabel* remark_;
    QLabel* pivot_;
    QLabel* status_;
    QToolButton* clear_;
    QToolButton* askAlternatives_;
    QToolButton* copy_;
    FormattedCopy* formattedCopy_;
    DeviceButton* device_;
    std::vector<std::string> deviceNotices_;  // of the last job
};

}  // namespace dragoman::gui
