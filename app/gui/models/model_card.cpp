#include "app/gui/models/model_card.h"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QMenu>
#include <QPushButton>
#include <QScrollBar>

#include "app/gui/parts/language_picker.h"
#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"

namespace dragoman::gui {
namespace {

constexpr std::size_t maxNamedLanguages = 4;

QString sideText(const std::vector<std::string>& codes) {
    if (codes.empty()) return CardList::tr("Not stated");
    if (codes.size() > maxNamedLanguages) return counted(std::ssize(codes), Noun::Language);
    QStringList names;
    for (const std::string& code : codes) names += nameOfLanguage(code);
    return names.join(", ");
}

QWidget* menuButtonOf(const CardContent& content) {
    QPushButton* button = makeButton(CardList::tr("More"), content.name + " More");
    button->setAccessibleName(CardList::tr("More for %1").arg(content.name));
    button->setProperty("look", "menu");
    auto* menu = new QMenu(button);
    for (const CardContent::Action& each : content.menu) {
        QAction* action = menu->addAction(each.label, each.run);
        action->setObjectName(content.name + " " + each.label);
        action->setCheckable(each.isChecked.has_value());
        action->setChecked(each.isChecked.value_or(false));
    }
    button->setMenu(menu);
    return button;
}

QFrame* cardOf(const CardContent& content) {
    auto* card = new QFrame;
    card->setProperty("look", "card");
    card->setAccessibleName(content.name);
    QLabel* name = plainLabel(content.title.isEmpty() ? content.name : content.title);
    name->setStyleSheet("font-weight: bold");
    auto* top = new QHBoxLayout;
    top->setSpacing(8);
    top->addWidget(name);
    if (!content.title.isEmpty()) top->addWidget(quietLabel(content.name));
    for (const auto& [look, texts] : {std::pair("badge", content.badges), {"warning", content.warnings}}) {
        for (const QString& text : texts) {
            QLabel* badge = plainLabel(text);
            badge->setObjectName(content.name + " " + look);
            badge->setProperty("look", look);
            top->addWidget(badge);
        }
    }
    top->addStretch();
    auto* lines = new QVBoxLayout;
    lines->setSpacing(3);
    lines->addLayout(top);
    lines->addWidget(wrapped(quietLabel(content.facts.join("  ·  "))));
    if (!content.remark.isEmpty()) lines->addWidget(wrapped(plainLabel(content.remark)));

    auto* layout = new QHBoxLayout(card);
    layout->setContentsMargins(14, 10, 10, 10);
    layout->setSpacing(8);
    layout->addLayout(lines, 1);
    for (const CardContent::Action& each : content.buttons) {
        auto* button = new QPushButton(each.label);
        button->setObjectName(content.name + " " + each.label);
        button->setAccessibleName(each.label + " " + content.name);
        button->setEnabled(each.run != nullptr);
        if (each.run) QObject::connect(button, &QPushButton::clicked, each.run);
        layout->addWidget(button);
    }
    if (!content.menu.empty()) layout->addWidget(menuButtonOf(content));
    return card;
}

QStringList textsOf(const CardContent& content) {
    QStringList texts = QStringList{content.name, content.title, content.remark} + content.badges +
                        content.warnings + content.facts;
    for (const auto* actions : {&content.buttons, &content.menu})
        for (const CardContent::Action& each : *actions)
            texts += each.label + (each.isChecked.value_or(false) ? "+" : "");
    return texts;
}

}  // namespace

QString languagesText(const LanguagePairs& languages) {
    const std::vector<std::string> from = languages.sources();
    const std::vector<std::string> to = languages.targets();
    if (from.empty() && to.empty()) return CardList::tr("Languages not stated");
    return from == to ? sideText(from) : sideText(from) + " → " + sideText(to);
}

CardList::CardList(const QString& name) {
    setObjectName(name);
    setAccessibleName(tr("Models"));
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void CardList::fill(const std::vector<CardContent>& cards, const QString& footnote) {
    // The same cards stay as they are, with the focus and any open menu.
    QStringList texts{footnote};
    for (const CardContent& card : cards) texts += textsOf(card);
    if (std::exchange(shown_, texts) == texts) return;

    auto* column = new QWidget;
    auto* layout = new QVBoxLayout(column);
    layout->setContentsMargins(0, 0, 4, 0);
    layout->setSpacing(8);
    for (const CardContent& card : cards) layout->addWidget(cardOf(card));
    layout->addWidget(wrapped(quietLabel(footnote)));
    layout->addStretch();
    const int position = verticalScrollBar()->value();
    const QWidget* focused = widget() != nullptr ? widget()->focusWidget() : nullptr;
    const QString focusedCard =
        focused != nullptr && focused->hasFocus() ? focused->parentWidget()->accessibleName() : "";
    // One of its buttons may be what led here.
    if (QWidget* old = takeWidget()) old->deleteLater();
    setWidget(column);
    column->adjustSize();
    verticalScrollBar()->setValue(position);
    if (focusedCard.isEmpty()) return;
    for (QAbstractButton* button : column->findChildren<QAbstractButton*>())
        if (button->isEnabled() && button->parentWidget()->accessibleName() == focusedCard)
            return button->setFocus();
    setFocus();
}

}  // namespace dragoman::gui
