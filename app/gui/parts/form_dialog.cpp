#include "app/gui/parts/form_dialog.h"

#include <QDialogButtonBox>
#include <QFormLayout>

#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"
#include "platform/error.h"

namespace dragoman::gui {

FormDialog::FormDialog(const QString& title, QWidget* parent)
    : QDialog(parent), form_(new QFormLayout(this)) {
    setWindowTitle(title);
    setMinimumWidth(500);
    form_->setContentsMargins(20, 18, 20, 16);
    form_->setSpacing(10);
}

void FormDialog::addExplanation(const QString& text) {
    form_->addRow(wrapped(quietLabel(text)));
}

QLineEdit* FormDialog::addField(const QString& label, const char* name, const QString& example,
                                QWidget* beside) {
    auto* field = new QLineEdit;
    field->setObjectName(name);
    field->setPlaceholderText(example);
    auto* row = new QHBoxLayout;
    row->addWidget(field);
    if (beside != nullptr) row->addWidget(beside);
    QLabel* title = plainLabel(label);
    title->setBuddy(field);
    form_->addRow(title, row);
    return field;
}

void FormDialog::addButtons(const QString& label, const char* name, const std::function<void()>& action) {
    QLabel* problem = wrapped(plainLabel());
    problem->setObjectName(QString(name) + "Problem");
    form_->addRow(problem);
    auto* buttons = new QDialogButtonBox;
    buttons->addButton(QDialogButtonBox::tr("Cancel"), QDialogButtonBox::RejectRole);
    QPushButton* main = buttons->addButton(label, QDialogButtonBox::AcceptRole);
    form_->addRow(buttons);
    main->setObjectName(name);
    main->setDefault(true);
    setPrimary(main);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this, action, problem] {
        try {
            action();
            problem->clear();
            accept();
        } catch (const std::exception& error) {
            problem->setText("⚠ " + asSentence(messageOf(error)));
        }
    });
}

}  // namespace dragoman::gui
