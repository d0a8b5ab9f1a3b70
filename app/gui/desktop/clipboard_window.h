#pragma once

#include <QClipboard>

#include "app/gui/translate/translate_page.h"

namespace dragoman::gui {

/// A small window with the translation of the selection, or else of the clipboard.
class ClipboardWindow : public QWidget {
    Q_OBJECT

public:
    /// It has a choice of models of its own, since its text may be in another language than the main
    /// window's.
    ClipboardWindow(LibraryController& library, LoadedModels& loaded, SettingsStore& settings,
                    ProjectStore& projects);
    ~ClipboardWindow() override { delete page_; }

    void popUp();
    NoticeBar& notice() { return *notice_; }

Q_SIGNALS:
    void closed();
    void windowWanted(const QString& text, bool isSecret);
    void translated(const dragoman::History::Entry& entry);

protected:
    bool event(QEvent* event) override;

private:
    void take(QClipboard::Mode mode);
    void takeSelection();
    void showLackOfModel();
    void handOver();

    ModelController models_;
    GlossaryTable glossary_;
    NoticeBar* notice_;
    TranslatePage* page_;
    QLabel* origin_;
    QPushButton* useClipboard_;
    bool waitsForFocus_ = false;
    bool isSecret_ = false;
};

}  // namespace dragoman::gui
