#include "app/gui/parts/save_dialog.h"

#include <QFileDialog>

namespace dragoman::gui {

QString askWhereToSave(QWidget* parent, const QString& title, const QString& example, const QString& kinds) {
    QFileDialog dialog(parent, title, example, kinds);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(QFileInfo(example).suffix());
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().front() : QString();
}

}  // namespace dragoman::gui
