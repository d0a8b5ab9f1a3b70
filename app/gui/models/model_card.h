#pragma once

#include <QFrame>
#include <QScrollArea>
#include <functional>

#include "engine/language/language_pairs.h"

namespace dragoman::gui {

/// What a card shows of one model.
struct CardContent {
    struct Action {
        QString label;
        std::function<void()> run;  // unset: it is shown, but cannot be chosen
        std::optional<bool> isChecked;
    };

    QString name;
    QString title;  // its languages, if they are known
    QStringList badges;
    QStringList warnings;  // as badges too
    QStringList facts;
    QString remark;
    std::vector<Action> buttons;
    std::vector<Action> menu;
};

/// A column of cards that scrolls.
class CardList : public QScrollArea {
    Q_OBJECT

public:
    explicit CardList(const QString& name);

    /// `footnote` follows the cards, or stands alone.
    void fill(const std::vector<CardContent>& cards, const QString& footnote);

private:
    QStringList shown_;
};

/// Such as "English → German, French" or "100 languages".
QString languagesText(const LanguagePairs& languages);

}  // namespace dragoman::gui
