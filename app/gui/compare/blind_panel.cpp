#include "app/gui/compare/blind_panel.h"

#include <QRandomGenerator>
#include <QScrollArea>

#include "app/gui/compare/cell_painter.h"
#include "app/gui/parts/marked_text.h"
#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"
#include "engine/metrics/differences.h"

namespace dragoman::gui {

BlindPanel::BlindPanel()
    : heading_(headingLabel({})),
      help_(quietLabel()),
      source_(plainLabel()),
      back_(new QPushButton(tr("Undo"))),
      tie_(new QPushButton(tr("None is better (key 0)"))),
      finish_(new QPushButton),
      use_(makeButton(tr("Use this"), "blindUse")) {
    setPrimary(use_);
    connect(use_, &QPushButton::clicked, this, [this] { Q_EMIT chosen(test_->tally().front().first); });
    source_->setObjectName("blindText");
    tie_->setObjectName("blindTie");
    finish_->setObjectName("blindFinish");
    addKeys(tie_, Qt::Key_0);
    help_->setWordWrap(true);
    source_->setWordWrap(true);
    auto* content = new QWidget;
    auto* list = new QVBoxLayout(content);
    list->setContentsMargins({});
    list->setSpacing(10);
    list->addWidget(source_);
    for (std::size_t place = 0; place < maxSystems; ++place) addOption(*list, place);
    list->addStretch();
    auto* scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setWidgetResizable(true);
    scroller->setWidget(content);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(tie_);
    buttons->addWidget(back_);
    buttons->addStretch();
    buttons->addWidget(finish_);
    buttons->addWidget(use_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(28, 22, 28, 22);
    layout->setSpacing(12);
    layout->addWidget(heading_);
    layout->addWidget(help_);
    layout->addWidget(scroller, 1);
    layout->addLayout(buttons);

    connect(tie_, &QPushButton::clicked, this, [this] { pick({}); });
    connect(back_, &QPushButton::clicked, this, [this] {
        test_->takeBack();
        showQuestion();
    });
    connect(finish_, &QPushButton::clicked, this, [this] {
        if (tie_->isHidden() || test_->answered() == 0) return Q_EMIT closed();
        showTally();
    });
}

void BlindPanel::addOption(QBoxLayout& layout, std::size_t place) {
    auto* button = new QPushButton(QString::number(place + 1));
    button->setObjectName(QString("blindPick%1").arg(place + 1));
    addKeys(button, QKeySequence(button->text()));
    button->setAccessibleName(tr("Pick translation %1").arg(place + 1));
    button->setFixedWidth(44);
    QLabel* text = wrapped(new QLabel);
    auto* card = new QWidget;
    card->setProperty("look", "card");
    auto* row = new QHBoxLayout(card);
    row->setContentsMargins(12, 12, 12, 12);
    row->setSpacing(12);
    row->addWidget(button);
    row->addWidget(text, 1);
    layout.addWidget(card);
    options_.emplace_back(button, text);
    connect(button, &QPushButton::clicked, this, [this, place] { pick(place); });
}

void BlindPanel::start(const Comparison& comparison) {
    test_.emplace(comparison, QRandomGenerator::global()->generate());
    direction_ = comparison.text->direction;
    showQuestion();
}

void BlindPanel::pick(std::optional<std::size_t> place) {
    test_->pick(place);
    showQuestion();
}

void BlindPanel::showText(QLabel& label, const std::string& text, const std::string& language,
                          std::span<const TextSpan> differences) {
    label.setTextFormat(Qt::RichText);
    label.setText(QString("<p dir=%1 style='white-space: pre-wrap'>%2")
                      .arg(directionOf(language, textOf(text)) == Qt::RightToLeft ? "rtl" : "ltr",
                           markedHtml(text, differences)));
    QFont larger = font();
    larger.setPointSizeF(1.2 * larger.pointSizeF());
    label.setFont(larger);
}

void BlindPanel::showQuestion() {
    const BlindTest::Question* question = test_->question();
    if (question == nullptr) return showTally();
    heading_->setText(tr("Which is better?"));
    help_->setText(tr("%1 of %2. The translations are shuffled each time, and their differences are marked. "
                      "Press a number, and stop whenever you like.")
                       .arg(test_->answered() + 1)
                       .arg(test_->questions()));
    showText(*source_, question->source, direction_.from);
    const Differences differences =
        differencesAmong({question->translations.begin(), question->translations.end()});
    for (std::size_t place = 0; place < options_.size(); ++place) {
        const auto [button, text] = options_[place];
        text->parentWidget()->setVisible(place < question->translations.size());
        if (place >= question->translations.size()) continue;
        showText(*text, question->translations[place], direction_.to, differences.spans[place]);
        button->setAccessibleDescription(textOf(question->translations[place]));
    }
    tie_->show();
    use_->hide();
    back_->show();
    back_->setEnabled(test_->answered() > 0);
    finish_->setText(test_->answered() > 0 ? tr("Show the tally") : tr("Cancel"));
}

void BlindPanel::showTally() {
    heading_->setText(tr("Your picks"));
    help_->setText(tr(
        "A column scores a row when you picked its translation. Columns that wrote the same words both "
        "score. "
        "“p” is how often tossing a coin would give a lead as large; under 0.05, the lead counts as real."));
    const auto tally = test_->tally();
    const QString rows = counted(static_cast<qsizetype>(test_->answered()), Noun::Row);
    QString lines = textOf(test_->verdict()) + "\n\n";
    for (const auto& [label, wins] : tally)
        lines += tr("%1: picked in %2 of %3\n").arg(textOf(label), QString::number(wins), rows);
    showText(*source_, (lines + tr("None better: %1 of %2").arg(test_->ties()).arg(rows)).toStdString(),
             "en");
    use_->setVisible(tally.size() > 1 && tally[0].second > tally[1].second);
    for (const auto& [button, text] : options_) text->parentWidget()->hide();
    tie_->hide();
    back_->hide();
    finish_->setText(tr("Back to the rows"));
}

}  // namespace dragoman::gui
