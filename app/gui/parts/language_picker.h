#pragma once

#include <QComboBox>

namespace dragoman::gui {

class LanguageList;

/// Languages by their English names. Its list can be searched, and has the recent ones first, then those of
/// `first`.
class LanguagePicker : public QComboBox {
    Q_OBJECT

public:
    using Codes = std::vector<std::string>;

    /// With a `blankLabel`, the list starts with an entry for no language.
    LanguagePicker(const QString& name, const QString& description, const QString& blankLabel = {});

    /// `others` need a download, and are listed unless they have no name. The choice stays.
    void offer(const Codes& first, const Codes& others = {});
    /// A language that is not in the list is added.
    void select(const std::string& code);
    std::string code() const { return currentData().toString().toStdString(); }

    /// Those that were chosen lately, the last first.
    void setRecent(Codes codes) { recent_ = std::move(codes); }

    void showPopup() override { openList({}); }

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void openList(const QString& typed);
    void add(const Codes& codes);

    bool hasBlank_;
    Codes first_;
    Codes others_;
    Codes recent_;
    LanguageList* list_ = nullptr;
};

QString nameOfLanguage(const std::string& code);

}  // namespace dragoman::gui
