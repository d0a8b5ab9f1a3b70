#include "app/gui/translate/line_switch.h"

#include <QRegularExpression>

#include "app/gui/parts/style.h"

namespace dragoman::gui {

LineSwitch::LineSwitch() {
    setObjectName("lineSwitch");
    setProperty("look", "status");
    setToolTip(tr("Whether a sentence runs on over the end of a line"));
    setMenu(new QMenu(this));
    connect(menu(), &QMenu::aboutToShow, this, [this] {
        menu()->clear();
        for (const auto& [choice, label] : {std::pair(LineBreaks::Rejoin, tr("Join lines that look wrapped")),
                                            {LineBreaks::JoinAll, tr("Join all lines of a paragraph")},
                                            {LineBreaks::Keep, tr("Translate each line by itself")}})
            connect(addChoice(*menu(), label, choice == choice_), &QAction::triggered, this,
                    [this, own = choice] {
                        choose(own);
                        Q_EMIT chosen();
                    });
    });
    followSource({});
}

void LineSwitch::choose(LineBreaks choice) {
    choice_ = choice;
    setText(choice == LineBreaks::Keep      ? tr("Lines: apart")
            : choice == LineBreaks::JoinAll ? tr("Lines: joined")
                                            : tr("Lines: automatic"));
}

void LineSwitch::followSource(const QString& text) {
    static const QRegularExpression lineBreak(R"(\S[ \t]*\n[ \t]*\S)");
    const bool hasBreak = text.contains(lineBreak);
    if (!hasBreak) choose(LineBreaks::Rejoin);
    setVisible(hasBreak);
}

}  // namespace dragoman::gui
