#pragma once

#include <QIcon>

namespace dragoman::gui {

enum class Icon {
    Translate,
    Documents,
    Compare,
    Glossary,
    Memory,
    History,
    Models,
    Help,
    Settings,
    Swap,
    Search,
    Close,
    Back,
    Done,
    Warning,
    Failed,
    Running,
    Stopped,
    Edited,
    Open
};

/// In the colour of the palette's text, whatever the theme is when it is drawn.
QIcon iconOf(Icon icon);

void drawIcon(QPainter& painter, const QRectF& place, Icon icon, const QColor& colour);

}  // namespace dragoman::gui
