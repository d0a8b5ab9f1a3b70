#pragma once

#include <QWidget>

#include "app/gui/parts/choice_list.h"
#include "app/gui/translate/live_translation.h"

class QLabel;

namespace dragoman::gui {

/// Other wordings of one sentence, to pick from. It is hidden until it is asked, and takes no more room than
/// it needs.
class AlternativesPanel : public QWidget {
    Q_OBJECT

public:
    AlternativesPanel();

    /// Each is marked where it differs from the `shown` wording.
    void offer(const Translator& translator, std::string segment, TranslationOptions options, QString shown);
    void dismiss();
    void setTextFont(const QFont& font) { list_->setFont(font); }

Q_SIGNALS:
    void picked(const QString& text);
    /// It has taken its room.
    void filled();
    void dismissed();

private:
    void receive(const TranslationNews& news);

    LiveTranslation live_;
    QString shown_;
    QLabel* title_;
    ChoiceList* list_;
};

}  // namespace dragoman::gui
