#pragma once

#include <QAbstractScrollArea>

#include "app/gui/state/settings_store.h"

namespace dragoman::gui {

/// Keeps editors at the size in the settings, which Ctrl with plus, minus, 0 or the wheel changes.
class TextZoom : public QObject {
public:
    /// The keys work while `page` is in view, and it owns this.
    TextZoom(QWidget& page, SettingsStore& settings, const std::vector<QAbstractScrollArea*>& editors);

protected:
    bool eventFilter(QObject* receiver, QEvent* event) override;

private:
    void zoomBy(int steps);

    SettingsStore& settings_;
    int wheelAngle_ = 0;  // that has not yet made a step
};

}  // namespace dragoman::gui
