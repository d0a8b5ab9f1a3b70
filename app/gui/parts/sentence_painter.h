#pragma once

#include <QStyledItemDelegate>

#include "app/gui/parts/marked_text.h"

class QPlainTextEdit;

namespace dragoman::gui {

/// Wraps a sentence, with its remark under it, and edits it in place. Esc drops the edit.
class SentencePainter : public QStyledItemDelegate {
public:
    static constexpr int remarkRole = Qt::UserRole;
    /// What setData() gets for Enter. Leaving an editor that has changes gives it the edit role.
    static constexpr int confirmRole = Qt::UserRole + 1;

    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& option,
                          const QModelIndex& index) const override;
    void setEditorData(QWidget* editor, const QModelIndex& index) const override;
    void setModelData(QWidget* editor, QAbstractItemModel* model, const QModelIndex& index) const override;
    void updateEditorGeometry(QWidget* editor, const QStyleOptionViewItem& option,
                              const QModelIndex& index) const override;

protected:
    bool eventFilter(QObject* editor, QEvent* event) override;

    virtual Marks marksAt(const QModelIndex& /*index*/, const QPalette& /*palette*/) const { return {}; }
    /// The room that is left free before the text.
    virtual int gutterAt(const QModelIndex& /*index*/) const { return 0; }
    /// Once, when the editor has its text.
    virtual void setUp(QPlainTextEdit& /*editor*/, const QModelIndex& /*index*/) const {}

private:
    using Layouts = std::array<std::unique_ptr<QTextLayout>, 2>;
    Layouts layoutsOf(const QStyleOptionViewItem& option, const QModelIndex& index) const;
};

}  // namespace dragoman::gui
