#include "app/gui/parts/icons.h"

#include <QGuiApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>
#include <array>

namespace dragoman::gui {
namespace {

// In the order of the enumeration: SVG paths on a square of 20, where @ is a ring around it.
constexpr std::array outlines{
    "M2 5h9M6.5 3v2M9 5c-.7 3.2-3 5.7-6 7M4.3 7.5c1 2 2.7 3.5 4.7 4.3M10.5 17.5 14.25 9 18 17.5M11.8 15h4.9",
    "M5 2.5h6.5L15.5 6.5v11h-10.5zM11.5 2.5v4h4M7.7 10.5h5M7.7 13.8h5",
    "M2.5 4h6v12h-6zM11.5 4h6v12h-6z",
    "M4 15.5v-11a2 2 0 0 1 2-2h10v11h-10a2 2 0 0 0 0 4h10M8 6.5h4.5",
    "M3.5 5c0-3.3 13-3.3 13 0s-13 3.3-13 0v10c0 3.3 13 3.3 13 0v-10M3.5 10c0 3.3 13 3.3 13 0",
    "@M10 5.7v4.6l3 1.8",
    "M10 2.3 17 6v8l-7 3.7-7-3.7v-8zM3 6l7 3.7 7-3.7M10 9.7v8",
    "@M7.8 8a2.25 2.25 0 1 1 3.4 1.9c-.8.5-1.2.9-1.2 1.6M10 14v.1",
    "M2.5 6h7.5M14 6h3.5M2.5 14h3.5M10 14h7.5M10 6a2 2 0 1 0 4 0 2 2 0 1 0-4 0M6 14a2 2 0 1 0 4 0 2 2 0 1 "
    "0-4 0",
    "M3.5 7h13l-3.2-3.2M16.5 13h-13l3.2 3.2",
    "M3.5 8.7a5.2 5.2 0 1 0 10.4 0 5.2 5.2 0 1 0-10.4 0M12.6 12.6l4 4",
    "M5.5 5.5l9 9M14.5 5.5l-9 9",
    "M12 4.5 6.5 10l5.5 5.5",
    "@M6.7 10.3 9 12.6l4.4-4.9",
    "M10 3 18 16.7h-16zM10 8.3v3.7M10 14.4v.1",
    "M6.9 2.5h6.2l4.4 4.4v6.2l-4.4 4.4h-6.2l-4.4-4.4v-6.2zM7.5 7.5l5 5M12.5 7.5l-5 5",
    "@M8.4 7 13 10l-4.6 3z",
    "@M7 10h6",
    "M3.5 16.5l.8-3.8 9-9 3 3-9 9zM11.3 5.7l3 3",
    "@",
};

class LineIcon : public QIconEngine {
public:
    explicit LineIcon(Icon icon) : icon_(icon) {}

    void paint(QPainter* painter, const QRect& place, QIcon::Mode mode, QIcon::State /*state*/) override {
        drawIcon(*painter, place, icon_,
                 QGuiApplication::palette().color(
                     mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active, QPalette::WindowText));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap pixels(size);
        pixels.fill(Qt::transparent);
        QPainter painter(&pixels);
        paint(&painter, pixels.rect(), mode, state);
        return pixels;
    }

    QIconEngine* clone() const override { return new LineIcon(icon_); }

private:
    Icon icon_;
};

}  // namespace

QIcon iconOf(Icon icon) {
    return QIcon(new LineIcon(icon));
}

void drawIcon(QPainter& painter, const QRectF& place, Icon icon, const QColor& colour) {
    const QString path = QString(outlines.at(static_cast<std::size_t>(icon)))
                             .replace('@', "M2.5 10a7.5 7.5 0 1 0 15 0 7.5 7.5 0 1 0-15 0");
    const QString svg =
        QString(R"(<svg viewBox="0 0 20 20"><path d="%1" fill="none" stroke="%2" stroke-width="1.5" )"
                R"(stroke-linecap="round" stroke-linejoin="round"/></svg>)")
            .arg(path, colour.name());
    QSvgRenderer(svg.toLatin1()).render(&painter, place);
}

}  // namespace dragoman::gui
