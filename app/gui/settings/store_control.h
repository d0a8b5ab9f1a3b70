#pragma once

#include <QPushButton>

#include "app/gui/parts/worker.h"
#include "engine/support/folders.h"

namespace dragoman::gui {

/// Shows the size of the store of sentences, and clears it.
class StoreControl : public QPushButton {
    Q_OBJECT

public:
    explicit StoreControl(Folders folders);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// Shows the size of the store after `work`.
    void measureAfter(const std::function<void()>& work);

    Folders folders_;

    Worker worker_;
};

}  // namespace dragoman::gui
