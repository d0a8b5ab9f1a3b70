#include "app/gui/parts/focus.h"

#include <QEvent>

namespace dragoman::gui {
namespace {

class FocusForwarder : public QObject {
public:
    using QObject::QObject;

protected:
    bool eventFilter(QObject* /*page*/, QEvent* event) override {
        if (event->type() == QEvent::FocusIn) qobject_cast<QWidget*>(parent())->setFocus();
        return false;
    }
};

}  // namespace

void startFocusAt(QWidget& page, QWidget* first) {
    page.installEventFilter(new FocusForwarder(first));
}

}  // namespace dragoman::gui
