#pragma once

#include <QShortcut>
#include <QUndoStack>
#include <functional>
#include <utility>

namespace dragoman::gui {

/// A change that has been made already when it is put on a stack.
class MadeChange : public QUndoCommand {
public:
    MadeChange(std::function<void()> undo, std::function<void()> redo)
        : undo_(std::move(undo)), redo_(std::move(redo)) {}

    void undo() override { undo_(); }
    void redo() override {
        if (std::exchange(isPushed_, true)) redo_();
    }

private:
    std::function<void()> undo_;
    std::function<void()> redo_;
    bool isPushed_ = false;
};

/// The usual keys, while the page is in view. An editor that is open takes them first.
inline void addUndoKeys(QWidget& page, const std::function<QUndoStack&()>& stack) {
    QObject::connect(new QShortcut(QKeySequence::Undo, &page), &QShortcut::activated, &page,
                     [stack] { stack().undo(); });
    QObject::connect(new QShortcut(QKeySequence::Redo, &page), &QShortcut::activated, &page,
                     [stack] { stack().redo(); });
}

}  // namespace dragoman::gui
