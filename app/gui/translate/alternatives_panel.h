#pragma once

#include <QWidget>

#include "app/gui/translate/live_translation.h"

class QLabel;
class QListWidget;

namespace dragoman::gui {

/// Other wordings of one sentence, to pick from. It is hidden until it is asked.
class AlternativesPanel : public QWidget {
    Q_OBJECT

public:
    AlternativesPanel();

    /// `job` has the sentence's source. Its `shown` wording is not offered.
    void offer(Translator translator, std::string segment, TranslationOptions options, QString shown);
    void dismiss();

Q_SIGNALS:
    void picked(const QString& text);

private:
    void receive(const TranslationNews& news);

    LiveTranslation live_;
    QString shown_;
    QLabel* title_;
    QListWidget* list_;
};

}  // namespace dragoman::gui
