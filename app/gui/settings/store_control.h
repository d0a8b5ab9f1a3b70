#pragma once

#include <QPushButton>

#include "app/gui/parts/worker.h"
#include "app/gui/state/settings_store.h"

namespace dragoman::gui {

/// Switches the store of sentences on and off, and clears it.
class StoreControl : public QWidget {
    Q_OBJECT

public:
    StoreControl(SettingsStore& settings, Folders folders);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// Shows the size of the store after `work`.
    void measureAfter(const std::function<void()>& work);

    Folders folders_;
    QPushButton* clear_;
    Worker worker_;
};

}  // namespace dragoman::gui
