#pragma once

#include <QListWidget>

#include "app/gui/parts/marked_text.h"

namespace dragoman::gui {

/// Wordings to pick from, each wrapped and with its marks.
class ChoiceList : public QListWidget {
public:
    ChoiceList(const char* name, const QString& description);

    void offer(QList<MarkedText> choices);
    int heightOfRows(int width) const;

private:
    class Painter;

    QList<MarkedText> choices_;
};

}  // namespace dragoman::gui
