#pragma once

#include <QFrame>
#include <functional>

class QLabel;
class QPushButton;

namespace dragoman::gui {

struct Notice {
    QString text;
    QString action;  // the label of the way out, if there is one
    std::function<void()> onAction;
    /// A confirmation, which fades and takes no room in the page.
    bool isGoodNews = false;
    bool isHint = false;  // nothing is wrong
};

/// Says in the page what went wrong. It is hidden while it has nothing to say.
class NoticeBar : public QFrame {
    Q_OBJECT

public:
    explicit NoticeBar(const QString& name);

    void say(Notice notice);
    /// Says this after what it is saying.
    void add(const QString& text);

private:
    QLabel* text_;
    QPushButton* action_;
    std::function<void()> onAction_;
};

}  // namespace dragoman::gui
