#pragma once

#include <QWidget>

#include "app/gui/settings_store.h"

namespace dragoman::gui {

/// Search, precision and threads. A change applies at once.
class SettingsPage : public QWidget {
public:
    explicit SettingsPage(SettingsStore& settings);
};

}  // namespace dragoman::gui
