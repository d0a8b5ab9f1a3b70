#include "app/gui/models/connect_dialog.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"

namespace dragoman::gui {

ConnectDialog::ConnectDialog(LibraryController& library, QWidget* parent) : QDialog(parent) {
    setWindowTitle(tr("Connect a remote model"));
    setMinimumWidth(500);
    auto* form = new QFormLayout(this);
    QLabel* about =
        quietLabel(tr("A model that a Triton server runs with Dragoman's backend. Your text and glossary "
                      "are sent there only when you choose this model."));
    about->setWordWrap(true);
    form->addRow(about);
    const auto addField = [&](const QString& label, const char* name, const QString& example) {
        auto* field = new QLineEdit;
        field->setObjectName(name);
        field->setPlaceholderText(example);
        form->addRow(label, field);
        return field;
    };
    QLineEdit* addresses =
        addField(tr("&Addresses"), "addresses", tr("triton://HOST:PORT/MODEL, one for each server"));
    QLineEdit* name = addField(tr("&Name"), "remoteName", tr("As on the server"));
    QLineEdit* token = addField(tr("&Token file"), "tokenFile", tr("Optional, for tritons:// addresses"));
    QLabel* problem = plainLabel();
    problem->setObjectName("connectProblem");
    problem->setWordWrap(true);
    form->addRow(problem);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(tr("Connect"), QDialogButtonBox::AcceptRole)->setObjectName("connect");
    form->addRow(buttons);

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [=, this, &library] {
        std::vector<std::string> urls;
        for (const QString& url :
             addresses->text().simplified().replace(' ', ',').split(',', Qt::SkipEmptyParts))
            urls.push_back(url.toStdString());
        try {
            const std::string given = name->text().trimmed().toStdString();
            Connection connection = Connection::of(urls, given);
            connection.tokenFile = pathOf(token->text().trimmed());
            library.connectTo(given.empty() ? connection.addresses.front().model : given, connection);
            problem->clear();
            accept();
        } catch (const Error& error) {
            problem->setText("⚠ " + asSentence(error.what()));
        }
    });
}

}  // namespace dragoman::gui
