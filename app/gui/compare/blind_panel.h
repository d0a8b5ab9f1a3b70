#pragma once

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

#include "engine/compare/blind_test.h"

namespace dragoman::gui {

/// Asks which translation is better without saying whose they are, and then shows the tally.
class BlindPanel : public QWidget {
    Q_OBJECT

public:
    BlindPanel();

    void start(const Comparison& comparison);

Q_SIGNALS:
    void closed();
    /// The label of the column that was picked most.
    void chosen(const std::string& label);

private:
    void addOption(QBoxLayout& layout, std::size_t place);
    void pick(std::optional<std::size_t> place);
    void showQuestion();
    void showTally();
    void showText(QLabel& label, const std::string& text, const std::string& language,
                  std::span<const TextSpan> differences = {});

    std::optional<BlindTest> test_;
    Direction direction_;
    QLabel* heading_;
    QLabel* help_;
    QLabel* source_;
    std::vector<std::pair<QPushButton*, QLabel*>> options_;
    QPushButton* back_;
    QPushButton* tie_;
    QPushButton* finish_;
    QPushButton* use_;
};

}  // namespace dragoman::gui
