#pragma once

#include <QPushButton>
#include <QStyledItemDelegate>

#include "app/gui/documents/document_queue.h"

namespace dragoman::gui {

/// A file's name and languages, its status or its progress, its remarks, and buttons for what can be done
/// with it.
class QueuePainter : public QStyledItemDelegate {
    Q_OBJECT

public:
    enum class Action { Review, Open, Retry, Replace, Cancel, Remove };
    struct Button {
        Action action;
        QRect place;
    };

    QueuePainter(const DocumentQueue& queue, QAbstractItemView& list);

    /// Of a row that lies there. They are only drawn, since a list may have thousands of rows.
    std::vector<Button> buttonsOf(int row, const QRect& place) const;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

Q_SIGNALS:
    void pressed(int row, dragoman::gui::QueuePainter::Action action);

protected:
    bool eventFilter(QObject* viewport, QEvent* event) override;

private:
    static QString labelOf(Action action);
    void drawButton(QPainter& painter, const Button& button) const;

    const DocumentQueue& queue_;
    QAbstractItemView& list_;
    QPushButton* pattern_;  // hidden; it gives the drawn ones their look
    std::optional<QPoint> pointer_;
    std::optional<QPoint> pressedAt_;
};

}  // namespace dragoman::gui
