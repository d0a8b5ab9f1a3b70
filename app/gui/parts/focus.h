#pragma once

#include <QWidget>

namespace dragoman::gui {

/// Hands the focus that `page` is given to `first`. With a focus proxy, Tab would skip all that comes before.
void startFocusAt(QWidget& page, QWidget* first);

}  // namespace dragoman::gui
