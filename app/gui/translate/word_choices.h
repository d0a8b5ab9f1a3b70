#pragma once

#include <QPointer>

#include "app/gui/parts/choice_list.h"
#include "app/gui/translate/live_translation.h"
#include "app/gui/translate/text_edit.h"

namespace dragoman::gui {

/// Offers other words at the one that is clicked in a translation, and ways to go on from what is typed
/// there. Its list floats under the sentence, and leaves the keys to the editor.
class WordChoices : public QObject {
    Q_OBJECT

public:
    struct Sentence {
        Range place;  // of its translation, in the editor
        std::string source;
        Translator translator;
        TranslationOptions options;
    };
    /// The sentence at a position. Nothing if there is none, or if its model must first be loaded: then
    /// `retry` is called.
    using Finder = std::function<std::optional<Sentence>(int position, const std::function<void()>& retry)>;

    /// `editor` owns this.
    WordChoices(QPlainTextEdit& editor, Finder finder);
    ~WordChoices() override { delete frame_; }

    /// For the word at the cursor.
    void offerAtCursor();
    void dismiss();

Q_SIGNALS:
    /// The whole sentence anew. `origin` has its flags, and is null for a remote model.
    void picked(int position, const QString& text, const dragoman::SharedTranslation& origin);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    bool isOpen() const { return !frame_->isHidden(); }
    bool takes(const QKeyEvent& key) const;
    void press(const QKeyEvent& key);
    void followKey(const QKeyEvent& key);
    void ask(bool isTyping);
    void receive(const TranslationNews& news);
    void showList();
    void pick(int row);

    QPlainTextEdit& editor_;
    Finder finder_;
    QPointer<QFrame> frame_;
    ChoiceList* list_;
    LiveTranslation live_;
    // What was asked.
    Range place_;
    QString shown_;
    QString typed_;
    int wordStart_ = 0;  // in the sentence
    int revision_ = 0;   // of the document; a change of format alone leaves it
    bool isTyping_ = false;
    bool hasArrowed_ = false;
    std::vector<Alternative> choices_;
};

}  // namespace dragoman::gui
