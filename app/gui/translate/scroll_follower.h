#pragma once

#include "app/gui/translate/source_edit.h"
#include "app/gui/translate/target_edit.h"

namespace dragoman::gui {

/// Keeps the other side at the passage that the user is looking at.
class ScrollFollower : public QObject {
public:
    /// `page` owns this.
    ScrollFollower(QWidget& page, SourceEdit& source, TargetEdit& target);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void follow();

    SourceEdit& source_;
    TargetEdit& target_;
    bool targetLeads_ = false;
    QTimer pause_;
};

}  // namespace dragoman::gui
