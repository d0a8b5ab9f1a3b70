#include "app/gui/translate/alternatives_panel.h"

#include <QBoxLayout>

#include "app/gui/parts/style.h"

namespace dragoman::gui {
namespace {

constexpr int alternatives = 4;

}  // namespace

AlternativesPanel::AlternativesPanel()
    : title_(wrapped(quietLabel())), list_(new ChoiceList("alternativeList", tr("Alternatives"))) {
    QPushButton* close = iconButton(Icon::Close, tr("Close"), "closeAlternatives");
    auto* header = new QHBoxLayout;
    header->setContentsMargins(16, 6, 8, 2);
    header->addWidget(title_, 1);
    header->addWidget(close);
    QVBoxLayout* layout = tightColumn(this);
    layout->addWidget(hairline(Qt::Horizontal));
    layout->addLayout(header);
    layout->addWidget(list_, 1);
    hide();

    connect(close, &QPushButton::clicked, this, &AlternativesPanel::dismiss);
    connect(&live_, &LiveTranslation::arrived, this, &AlternativesPanel::receive);
    for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated})
        connect(list_, signal, this, [this](const QListWidgetItem* item) {
            if (isHidden()) return;
            dismiss();
            Q_EMIT picked(item->text());
        });
}

void AlternativesPanel::offer(const Translator& translator, std::string segment, TranslationOptions options,
                              QString shown) {
    shown_ = std::move(shown);
    options.alternatives = alternatives;
    live_.start(translator, {std::move(options), Priority::Request, {{std::move(segment)}}});
    list_->offer({});
    list_->setFixedHeight(0);
    title_->setText(tr("Looking for other wordings…"));
    show();
}

void AlternativesPanel::dismiss() {
    live_.cancel();
    hide();
    Q_EMIT dismissed();
}

void AlternativesPanel::receive(const TranslationNews& news) {
    QStringList texts;
    for (const auto& [index, sentence] : news.sentences) {
        texts += QString::fromStdString(sentence->text);
        for (const Alternative& other : sentence->alternatives) texts += QString::fromStdString(other.text);
    }
    texts.removeDuplicates();
    texts.removeAll(shown_);
    QList<MarkedText> choices;
    for (const QString& text : texts) choices += withDifferences(text, shown_);
    if (!choices.empty()) list_->offer(choices);
    if (!news.failure.isEmpty()) return title_->setText(news.failure);
    if (!news.report) return;
    title_->setText(list_->count() > 0 ? tr("Other wordings, with their differences in bold")
                                       : tr("The model has no other wording"));
    list_->setFixedHeight(std::min(list_->heightOfRows(width()) + 4, parentWidget()->height() * 2 / 5));
    parentWidget()->layout()->activate();
    Q_EMIT filled();
    list_->setFocus();
}

}  // namespace dragoman::gui
