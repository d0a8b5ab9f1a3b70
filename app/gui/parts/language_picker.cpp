#include "app/gui/parts/language_picker.h"

#include <QKeyEvent>

#include "app/gui/parts/language_list.h"
#include "app/gui/parts/wording.h"
#include "engine/language/languages.h"

namespace dragoman::gui {

QString nameOfLanguage(const std::string& code) {
    static std::map<std::string, QString> names;
    const auto [entry, isNew] = names.try_emplace(code);
    if (isNew) entry->second = code.empty() ? QComboBox::tr("Set by the model") : textOf(languageName(code));
    return entry->second;
}

LanguagePicker::LanguagePicker(const QString& name, const QString& description, const QString& blankLabel)
    : hasBlank_(!blankLabel.isEmpty()) {
    setObjectName(name);
    setAccessibleName(description);
    setToolTip(description);

    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(15);
    setMinimumWidth(110);

    if (hasBlank_) addItem(blankLabel, "");
}

void LanguagePicker::add(const Codes& codes) {
    std::multimap<QString, std::string> byName;
    for (const std::string& code : codes) byName.emplace(nameOfLanguage(code), code);
    for (const auto& [name, code] : byName) addItem(name, textOf(code));
}

void LanguagePicker::offer(const Codes& first, const Codes& others) {
    if (first == first_ && others == others_) return;
    first_ = first;
    others_ = others;
    const std::string chosen = code();
    const QSignalBlocker blocker(this);
    const int kept = hasBlank_ ? 1 : 0;
    model()->removeRows(kept, count() - kept);
    add(first);
    Codes rest = others;
    std::erase_if(rest, [&](const std::string& each) {
        return std::ranges::count(first, each) > 0 || !nameOfLanguage(each).front().isUpper();
    });
    add(rest);
    setCurrentIndex(findData(textOf(chosen)));
}

void LanguagePicker::select(const std::string& code) {
    if (findData(textOf(code)) < 0) {
        insertItem(hasBlank_ ? 1 : 0, nameOfLanguage(code), textOf(code));
        first_.push_back(code);  // so that the next offer rebuilds the list
    }
    setCurrentIndex(findData(textOf(code)));
}

void LanguagePicker::keyPressEvent(QKeyEvent* event) {
    event->text().size() == 1 && event->text().front().isLetter() &&
            !event->modifiers().testFlag(Qt::AltModifier)
        ? openList(event->text())
        : QComboBox::keyPressEvent(event);
}

void LanguagePicker::openList(const QString& typed) {
    if (list_ == nullptr) {
        list_ = new LanguageList(this);
        connect(list_, &LanguageList::picked, this, [this](const QString& picked) {
            // The list took the pointer, so the picker never heard it leave.
            setAttribute(Qt::WA_UnderMouse, false);
            setCurrentIndex(findData(picked));
            Q_EMIT activated(currentIndex());
        });
    }
    QList<LanguageList::Entry> entries;
    if (hasBlank_) entries.append({itemText(0)});
    for (const std::string& each : recent_)
        if (findData(textOf(each)) >= 0) entries.append({nameOfLanguage(each), textOf(each), tr("Recent")});
    for (int row = hasBlank_ ? 1 : 0; row < count(); ++row) {
        const std::string own = itemData(row).toString().toStdString();
        const bool isFirst = std::ranges::count(first_, own) > 0;
        if (std::ranges::count(recent_, own) == 0)
            entries.append({itemText(row), textOf(own),
                            isFirst          ? tr("Installed")
                            : first_.empty() ? tr("All languages")
                                             : tr("Needs a download")});
    }
    list_->open(entries, textOf(code()), typed);
}

}  // namespace dragoman::gui
