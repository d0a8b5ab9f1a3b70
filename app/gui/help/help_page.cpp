#include "app/gui/help/help_page.h"

#include <QGridLayout>

#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"

namespace dragoman::gui {
namespace {

using Shortcuts = std::initializer_list<std::pair<const char*, QString>>;

void addGroup(QVBoxLayout& column, const QString& title, Shortcuts shortcuts) {
    auto* card = new QWidget;
    card->setProperty("look", "card");
    auto* grid = new QGridLayout(card);
    grid->setContentsMargins(14, 10, 14, 12);
    grid->setHorizontalSpacing(14);
    grid->setVerticalSpacing(5);
    grid->setColumnMinimumWidth(0, 110);
    grid->setColumnStretch(1, 1);
    QLabel* heading = plainLabel(title);
    heading->setStyleSheet("font-weight: bold");
    grid->addWidget(heading, 0, 0, 1, 2);
    for (const auto& [keys, action] : shortcuts) {
        const int row = grid->rowCount();
        grid->addWidget(quietLabel(keys), row, 0, Qt::AlignTop);
        grid->addWidget(wrapped(plainLabel(action)), row, 1);
    }
    column.addWidget(card);
}

QWidget* shortcutsTab() {
    const auto tr = [](const char* text) { return HelpPage::tr(text); };
    auto* left = new QVBoxLayout;
    auto* right = new QVBoxLayout;
    addGroup(*left, tr("Translate"),
             {{"Click a word", tr("Other words that fit there")},
              {"Tab", tr("Take the offer under the sentence")},
              {"Alt+A", tr("Other wordings of the sentence")},
              {"Ctrl+G", tr("Add the selection to the glossary")},
              {"Ctrl+Shift+C", tr("Copy the translation")},
              {"Ctrl+Shift+S", tr("Swap the languages")},
              {"Ctrl+Enter, Esc", tr("Translate now, or stop")},
              {"Ctrl+ +, −, 0", tr("Change the size of the text")}});
    addGroup(*left, tr("Everywhere"),
             {{"Ctrl+1 to 7", tr("Go to a page")},
              {"Ctrl+O", tr("Add documents")},
              {"Ctrl+F", tr("Search")},
              {"Ctrl+,", tr("Settings")},
              {"F1", tr("Help")},
              {"Ctrl+Q", tr("Quit")}});
    addGroup(*right, tr("Review"),
             {{"Enter", tr("Confirm the sentence, and go on")},
              {"Esc", tr("Keep it as a draft")},
              {"F8", tr("Go to the next flag")},
              {"Ctrl+M", tr("Take the near match")},
              {"Ctrl+F", tr("Find and replace")},
              {"Ctrl+Z", tr("Undo")},
              {"Ctrl+Shift+Z", tr("Redo")},
              {"Tab, Alt+A, Ctrl+G", tr("As in Translate")}});
    addGroup(*right, tr("Documents"),
             {{"Enter", tr("Review")},
              {"Ctrl+Enter", tr("Open the result")},
              {"Delete", tr("Cancel, or remove from the list")}});
    addGroup(*right, tr("Compare"),
             {{"Ctrl+Enter, Esc", tr("Start, or stop")}, {"1 to 4, 0", tr("Pick in the blind test")}});
    auto* tab = new QWidget;
    auto* columns = new QHBoxLayout(tab);
    columns->setContentsMargins({});
    columns->setSpacing(10);
    for (QVBoxLayout* column : {left, right}) {
        column->addStretch();
        columns->addLayout(column, 1);
    }
    return tab;
}

QWidget* aboutTab(const Folders& folders) {
    auto* tab = new QWidget;
    auto* column = new QVBoxLayout(tab);
    column->setContentsMargins(0, 16, 0, 0);
    column->setSpacing(12);
    auto* icon = new QLabel;
    icon->setPixmap(QIcon(":/icons/dragoman.svg").pixmap(64));
    column->addWidget(icon);
    column->addWidget(headingLabel("Dragoman " DRAGOMAN_VERSION));
    for (QLabel* label :
         {plainLabel(HelpPage::tr("It translates text and documents on this computer, with published models "
                                  "and an engine of its own.")),
          plainLabel(HelpPage::tr("It is free software under the MIT licence, and uses Qt %1 under the LGPL. "
                                  "Each model has a licence of its own, which Models shows.")
                         .arg(qVersion())),
          quietLabel(HelpPage::tr("Your settings, glossaries and memories are in %1.")
                         .arg(textOf(folders.settings)))}) {
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        column->addWidget(wrapped(label));
    }
    column->addStretch();
    return tab;
}

}  // namespace

HelpPage::HelpPage(const Folders& folders) : TabbedPage(tr("Help")) {
    addTab(QT_TR_NOOP("Shortcuts"), scrolling(shortcutsTab()));
    addTab(QT_TR_NOOP("About"), aboutTab(folders));
}

}  // namespace dragoman::gui
