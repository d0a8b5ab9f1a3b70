#include "app/gui/parts/language_picker.h"

#include <QAbstractItemView>
#include <QStandardItemModel>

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
    setProperty("look", "languages");
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(15);
    setMaxVisibleItems(20);
    view()->setMinimumWidth(260);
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
    if (!first.empty() && !rest.empty()) {
        addItem(tr("— Needs a download —"));
        qobject_cast<QStandardItemModel*>(model())->item(count() - 1)->setEnabled(false);
    }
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

}  // namespace dragoman::gui
