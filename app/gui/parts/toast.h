#pragma once

#include <QFrame>
#include <QPropertyAnimation>
#include <QTimer>

#include "app/gui/parts/notice_bar.h"

namespace dragoman::gui {

/// A confirmation that floats over the foot of its window, and fades.
class Toast : public QFrame {
    Q_OBJECT

public:
    /// In the window of `sender`.
    static void say(QWidget& sender, Notice notice);
    /// Takes back what that sender offered to do, since it no longer holds.
    static void withdraw(const QWidget& sender);

protected:
    bool eventFilter(QObject* window, QEvent* event) override;

private:
    explicit Toast(QWidget* window);
    void place();

    QLabel* text_;
    QPushButton* action_;
    std::function<void()> onAction_;
    const QWidget* sender_ = nullptr;
    QPropertyAnimation fading_;
    QTimer standing_;
};

}  // namespace dragoman::gui
