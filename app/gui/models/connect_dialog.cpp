#include "app/gui/models/connect_dialog.h"

#include <QLineEdit>

#include "app/gui/parts/wording.h"

namespace dragoman::gui {

ConnectDialog::ConnectDialog(LibraryController& library, QWidget* parent)
    : FormDialog(tr("Connect a remote model"), parent) {
    addExplanation(
        tr("A model that a Triton server runs with Dragoman's backend. Your text and glossary are sent there "
           "only when you choose this model."));
    QLineEdit* addresses =
        addField(tr("&Addresses"), "addresses", tr("triton://HOST:PORT/MODEL, one for each server"));
    QLineEdit* name = addField(tr("&Name"), "remoteName", tr("As on the server"));
    QLineEdit* token = addField(tr("&Token file"), "tokenFile", tr("Optional, for tritons:// addresses"));
    addButtons(tr("Connect"), "connect", [=, &library] {
        std::vector<std::string> urls;
        for (const QString& url :
             addresses->text().simplified().replace(' ', ',').split(',', Qt::SkipEmptyParts))
            urls.push_back(url.toStdString());
        const std::string given = name->text().trimmed().toStdString();
        Connection connection = Connection::of(urls, given);
        connection.tokenFile = pathOf(token->text().trimmed());
        library.connectTo(given.empty() ? connection.addresses.front().model : given, connection);
    });
}

}  // namespace dragoman::gui
