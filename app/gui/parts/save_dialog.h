#pragma once

#include <QWidget>

namespace dragoman::gui {

/// Blank if the user gives up. A name with no ending gets that of `example`.
QString askWhereToSave(QWidget* parent, const QString& title, const QString& example, const QString& kinds);

}  // namespace dragoman::gui
