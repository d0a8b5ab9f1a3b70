#pragma once

#include <QFrame>

#include "engine/compare/recommendation.h"

class QLabel;
class QPushButton;

namespace dragoman::gui {

/// What a comparison comes to, in one sentence. Its statistics are folded away.
class VerdictBar : public QFrame {
    Q_OBJECT

public:
    VerdictBar();

    /// It is hidden while there is nothing to say.
    void showVerdict(const Comparison& comparison);
    bool showsStatistics() const;
    bool hasRecommendation() const;

Q_SIGNALS:
    void folded();
    void accepted();

private:
    QLabel* verdict_;
    QLabel* findings_;
    QPushButton* statistics_;
    QPushButton* use_;
};

}  // namespace dragoman::gui
