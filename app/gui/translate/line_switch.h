#pragma once

#include <QPushButton>

#include "engine/segmentation/layout.h"

namespace dragoman::gui {

/// Overrules the guess at which lines were wrapped. It shows only for a text that has such a line break.
class LineSwitch : public QPushButton {
    Q_OBJECT

public:
    LineSwitch();

    LineBreaks choice() const { return choice_; }
    /// The choice is for one text, and goes when that has no break left.
    void followSource(const QString& text);

Q_SIGNALS:
    void chosen();

private:
    void choose(LineBreaks choice);

    LineBreaks choice_ = LineBreaks::Rejoin;
};

}  // namespace dragoman::gui
