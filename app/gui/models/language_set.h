#pragma once

#include <QWidget>

#include "app/gui/parts/language_picker.h"

class QGridLayout;

namespace dragoman::gui {

/// Several languages, each a button that takes it out again, and a picker that adds one.
class LanguageSet : public QWidget {
    Q_OBJECT

public:
    LanguageSet(const QString& name, const QString& description);

    const std::vector<std::string>& codes() const { return codes_; }
    void offer(const LanguagePicker::Codes& languages) { picker_->offer({}, languages); }
    void add(const std::string& code);

Q_SIGNALS:
    void changed();

private:
    void arrange();

    std::vector<std::string> codes_;
    std::vector<QWidget*> buttons_;
    LanguagePicker* picker_;
    QGridLayout* grid_;
};

}  // namespace dragoman::gui
