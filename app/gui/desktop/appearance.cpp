#include "app/gui/desktop/appearance.h"

#include <QApplication>
#include <QPalette>

#include "app/gui/parts/style.h"

namespace dragoman::gui {
namespace {

QPalette paletteOf(const QColor& window, const QColor& base, const QColor& text, const QColor& accent) {
    QPalette palette(mixed(window, text, 0.04F), window);
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::AlternateBase, window);
    palette.setColor(QPalette::ToolTipBase, base);
    palette.setColor(QPalette::Highlight, accent);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, mixed(accent, text, 0.3F));
    palette.setColor(QPalette::PlaceholderText, mixed(base, text, 0.55F));
    for (const QPalette::ColorRole role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, mixed(window, text, 0.4F));
    }
    palette.setColor(QPalette::Disabled, QPalette::Light, window);
    return palette;
}

}  // namespace

void applyTheme(Theme theme) {
    // A palette with nothing set leaves all to the desktop.
    QPalette palette;
    palette.setResolveMask(0);
    if (theme == Theme::Light) palette = paletteOf({243, 243, 243}, Qt::white, {24, 24, 24}, {42, 111, 176});
    if (theme == Theme::Dark)
        palette = paletteOf({46, 47, 51}, {30, 31, 34}, {232, 232, 232}, {58, 128, 200});
    QApplication::setPalette(palette);
}

}  // namespace dragoman::gui
