#pragma once

#include <QStyledItemDelegate>

#include "app/gui/documents/document_queue.h"

namespace dragoman::gui {

/// A file's name and languages, and under them its status or its progress.
class QueuePainter : public QStyledItemDelegate {
public:
    QueuePainter(const DocumentQueue& queue, QObject* parent) : QStyledItemDelegate(parent), queue_(queue) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    const DocumentQueue& queue_;
};

}  // namespace dragoman::gui
