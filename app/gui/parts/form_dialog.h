#pragma once

#include <QDialog>
#include <functional>

class QFormLayout;
class QLineEdit;

namespace dragoman::gui {

/// A few fields, and a button that acts on them.
class FormDialog : public QDialog {
public:
    FormDialog(const QString& title, QWidget* parent);

protected:
    void addExplanation(const QString& text);
    /// `beside` goes at its end.
    QLineEdit* addField(const QString& label, const char* name, const QString& example = {},
                        QWidget* beside = nullptr);
    /// What `action` throws is shown, and the dialog then stays open.
    void addButtons(const QString& label, const char* name, const std::function<void()>& action);

private:
    QFormLayout* form_;
};

}  // namespace dragoman::gui
