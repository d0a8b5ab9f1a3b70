#include "app/gui/review/find_bar.h"

#include <QCheckBox>

#include "app/gui/parts/style.h"

namespace dragoman::gui {

FindBar::FindBar() : words_(new QLineEdit), matchesCase_(new QCheckBox(tr("Match case"))) {
    auto* replacement = new QLineEdit;
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(16, 0, 16, 8);
    row->setSpacing(8);
    for (const auto& [field, name, label] : {std::tuple(words_, "reviewSearch", tr("Find")),
                                             {replacement, "reviewReplacement", tr("Replace with")}}) {
        field->setObjectName(name);
        field->setPlaceholderText(label);
        field->setAccessibleName(label);
        row->addWidget(field, 1);
    }
    row->addWidget(matchesCase_);
    QPushButton* one = addButton(*row, tr("Replace"), "replaceOne",
                                 [this, replacement] { Q_EMIT replacingWanted(replacement->text(), false); });
    addButton(*row, tr("Replace all"), "replaceAll",
              [this, replacement] { Q_EMIT replacingWanted(replacement->text(), true); });
    QPushButton* close = iconButton(Icon::Close, tr("Stop searching"), "closeFind");
    row->addWidget(close);
    connect(close, &QPushButton::clicked, this, &FindBar::dismiss);
    connect(words_, &QLineEdit::textChanged, this, &FindBar::searchChanged);
    connect(words_, &QLineEdit::returnPressed, this, &FindBar::nextWanted);
    connect(matchesCase_, &QCheckBox::toggled, this, &FindBar::searchChanged);
    connect(replacement, &QLineEdit::returnPressed, one, &QPushButton::click);
    addKeyAction(*this, close->toolTip(), "escapeFind", Qt::Key_Escape, [this] { dismiss(); });
    hide();
}

ReviewTable::Search FindBar::search() const {
    return {words_->text(), matchesCase_->isChecked() ? Qt::CaseSensitive : Qt::CaseInsensitive};
}

void FindBar::open(const QString& words) {
    show();
    words_->setFocus();
    if (!words.isEmpty()) words_->setText(words);
    words_->selectAll();
}

void FindBar::dismiss() {
    words_->clear();
    hide();
    Q_EMIT dismissed();
}

}  // namespace dragoman::gui
