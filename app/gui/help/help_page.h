#pragma once

#include "app/gui/parts/tabbed_page.h"
#include "engine/support/folders.h"

namespace dragoman::gui {

/// The shortcuts, and what this program is.
class HelpPage : public TabbedPage {
    Q_OBJECT

public:
    explicit HelpPage(const Folders& folders);
};

}  // namespace dragoman::gui
