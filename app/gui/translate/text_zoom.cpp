#include "app/gui/translate/text_zoom.h"

#include <QShortcut>
#include <QWheelEvent>

namespace dragoman::gui {

TextZoom::TextZoom(QWidget& page, SettingsStore& settings, const std::vector<QAbstractScrollArea*>& editors)
    : QObject(&page), settings_(settings) {
    for (QAbstractScrollArea* editor : editors) {
        const auto follow = [editor, &settings, usual = editor->font()] {
            QFont font = usual;
            font.setPointSizeF(usual.pointSizeF() * settings.current().textZoom / 100);
            if (font != editor->font()) editor->setFont(font);
        };
        follow();
        connect(&settings, &SettingsStore::changed, editor, follow);
        editor->viewport()->installEventFilter(this);
    }
    for (const auto& keys : {std::pair("Ctrl++", 1), {"Ctrl+=", 1}, {"Ctrl+-", -1}})
        connect(new QShortcut(QKeySequence(keys.first), &page), &QShortcut::activated, this,
                [this, keys] { zoomBy(keys.second); });
    connect(new QShortcut(QKeySequence("Ctrl+0"), &page), &QShortcut::activated, this,
            [this] { settings_.change([](Settings& changed) { changed.textZoom = Settings().textZoom; }); });
}

void TextZoom::zoomBy(int steps) {
    constexpr int step = 10;
    settings_.change([&](Settings& changed) {
        changed.textZoom = std::clamp(changed.textZoom + steps * step, minZoom, maxZoom);
    });
}

bool TextZoom::eventFilter(QObject* /*receiver*/, QEvent* event) {
    if (event->type() != QEvent::Wheel) return false;
    const auto& wheel = static_cast<QWheelEvent&>(*event);
    if (!wheel.modifiers().testFlag(Qt::ControlModifier)) return false;
    wheelAngle_ += wheel.angleDelta().y();
    zoomBy(wheelAngle_ / QWheelEvent::DefaultDeltasPerStep);
    wheelAngle_ %= QWheelEvent::DefaultDeltasPerStep;
    return true;
}

}  // namespace dragoman::gui
