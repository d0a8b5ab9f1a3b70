#pragma once

#include <QComboBox>

namespace dragoman::gui {

/// A list of languages by their English names, in two groups.
class LanguagePicker : public QComboBox {
    Q_OBJECT

public:
    using Codes = std::vector<std::string>;

    /// With a `blankLabel`, the list starts with an entry for no language.
    LanguagePicker(const QString& name, const QString& description, const QString& blankLabel = {});

    /// `others` come after a heading, without those of `first` and those that have no name. The choice stays.
    void offer(const Codes& first, const Codes& others = {});
    /// A language that is not in the list is added.
    void select(const std::string& code);
    std::string code() const { return currentData().toString().toStdString(); }

private:
    void add(const Codes& codes);

    bool hasBlank_;
    Codes first_;
    Codes others_;
};

QString nameOfLanguage(const std::string& code);

}  // namespace dragoman::gui
