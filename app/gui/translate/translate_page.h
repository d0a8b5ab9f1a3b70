#pragma once

#include "app/gui/parts/language_bar.h"
#include "app/gui/parts/work_queue.h"
#include "app/gui/state/glossary_table.h"
#include "app/gui/translate/alternatives_panel.h"
#include "app/gui/translate/device_button.h"
#include "app/gui/translate/formatted_copy.h"
#include "app/gui/translate/line_switch.h"
#include "app/gui/translate/word_choices.h"
#include "app/gui/translate/word_matcher.h"
#include "engine/storage/history.h"

class QLabel;
class QPushButton;

namespace dragoman::gui {

/// Source and translation side by side. It translates as the user types.
class TranslatePage : public QWidget {
    Q_OBJECT

public:
    /// The compact form has the translation under the source, and no status bar.
    enum class Form { Full, Compact };

    TranslatePage(ModelController& models, SettingsStore& settings, GlossaryTable& glossary,
                  ProjectStore& projects, Form form = Form::Full);

    void setSource(const QString& text);
    /// Its text goes in at the cursor.
    void insertPicture(Picture picture);
    /// With the translation that was stored, whatever the model would make of it now.
    void showStored(const History::Entry& entry);
    QString source() const { return source_->text(); }
    /// Announces an edit that is still waiting for a pause in the typing.
    void settleSource();

Q_SIGNALS:
    void settingsWanted();
    void sourceSettled(const QString& text);
    /// All of the source has its translation, or the user has copied that.
    void translated(const dragoman::History::Entry& entry);
    /// Esc was pressed with no list to close.
    void escaped();
    void noticed(const dragoman::gui::Notice& notice);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void arrange(QWidget* languages, Form form);
    void connectActions(const LanguageBar* languages);
    void connectPictures();
    void addShortcuts();
    void swapTexts();
    void sourceChanged();
    void followChoice();
    void translate();
    void announceTranslation();
    void cancel();
    void receive(const TranslationNews& news);
    void showDevice(const JobReport& report);
    void showSheet();
    void copy();
    void copyFormatted();

    void showAlternatives(std::optional<std::size_t> piece);
    void showPivot();
    void connectRefining();
    std::optional<WordChoices::Sentence> sentenceAt(int position, const std::function<void()>& retry);
    void addToGlossary(bool isFromTarget);
    void remember(std::size_t piece);
    Direction directionInMemory() const;

    ModelController& models_;
    GlossaryTable& glossary_;
    const SettingsStore& settings_;
    ProjectStore& projects_;
    WorkQueue rememberer_;
    bool isMemoryStale_ = false;
    std::size_t words_ = 0;
    LiveTranslation live_;
    PictureReader pictures_;
    QTimer pause_;
    bool stoppedWhileLoading_ = false;
    std::optional<History::Entry> toShow_;  // once its source and languages are in place
    QString storedSource_;                  // the history has it already
    // What the shown translations were made with.
    std::string modelIdentity_;
    TranslationOptions options_;
    struct {
        QString before;
        QString after;
    } lastSwap_;  // of the source

    SourceEdit* source_;
    TargetEdit* target_;
    WordMatcher matcher_;
    AlternativesPanel* alternatives_;
    WordChoices* wordChoices_;
    std::size_t pieceWithAlternatives_ = 0;
    NoticeBar* languageNotice_;
    QLabel* length_;
    QLabel* remark_;
    QLabel* pivot_;
    QLabel* status_;
    LineSwitch* lines_;
    QPushButton* clear_;
    QPushButton* askAlternatives_;
    QPushButton* copy_;
    FormattedCopy* formattedCopy_;
    DeviceButton* device_;
    std::vector<std::string> deviceNotices_;  // of the last job
};

}  // namespace dragoman::gui
