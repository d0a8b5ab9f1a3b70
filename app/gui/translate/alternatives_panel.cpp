#include "app/gui/translate/alternatives_panel.h"

#include <QBoxLayout>
#include <QListWidget>

#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"

namespace dragoman::gui {
namespace {

constexpr int alternatives = 4;

}  // namespace

AlternativesPanel::AlternativesPanel() : title_(quietLabel()), list_(new QListWidget) {
    list_->setObjectName("alternativeList");
    list_->setAccessibleName(tr("Alternatives"));
    list_->setProperty("look", "choices");
    list_->setWordWrap(true);
    list_->setTextElideMode(Qt::ElideNone);
    list_->setResizeMode(QListView::Adjust);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    list_->setFrameShape(QFrame::NoFrame);
    list_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    title_->setWordWrap(true);
    QToolButton* close = flatButton(tr("Close"), "closeAlternatives");

    auto* header = new QHBoxLayout;
    header->setContentsMargins(16, 4, 8, 0);
    header->addWidget(title_, 1);
    header->addWidget(close);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(hairline(Qt::Horizontal));
    layout->addLayout(header);
    layout->addWidget(list_, 1);
    hide();

    connect(close, &QToolButton::clicked, this, &AlternativesPanel::dismiss);
    connect(&live_, &LiveTranslation::arrived, this, &AlternativesPanel::receive);
    for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated})
        connect(list_, signal, this, [this](const QListWidgetItem* item) {
            if (isHidden()) return;
            dismiss();
            Q_EMIT picked(item->text());
        });
}

void AlternativesPanel::offer(Translator translator, std::string segment, TranslationOptions options,
                              QString shown) {
    shown_ = std::move(shown);
    options.alternatives = alternatives;
    live_.start(std::move(translator), std::move(segment), {std::move(options), Priority::Request},
                LiveTranslation::Splitting::None);
    list_->clear();
    title_->setText(tr("Looking for other wordings…"));
    show();
}

void AlternativesPanel::dismiss() {
    live_.cancel();
    hide();
}

void AlternativesPanel::receive(const TranslationNews& news) {
    QStringList texts;
    for (const auto& [index, sentence] : news.sentences) {
        texts += QString::fromStdString(sentence->text);
        for (const Alternative& other : sentence->alternatives) texts += QString::fromStdString(other.text);
    }
    texts.removeDuplicates();
    texts.removeAll(shown_);
    list_->addItems(texts);
    if (!news.failure.isEmpty()) return title_->setText(news.failure);
    if (!news.report) return;
    // The list may cover the sentence itself.
    title_->setText((list_->count() > 0 ? tr("Pick another wording for “%1”")
                                        : tr("The model has no other wording for “%1”"))
                        .arg(fontMetrics().elidedText(shown_.simplified(), Qt::ElideRight, title_->width())));
    list_->setFocus();
}

}  // namespace dragoman::gui
