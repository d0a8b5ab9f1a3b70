#include "app/gui/glossary/term_dialog.h"

#include <QLineEdit>

#include "app/gui/parts/language_picker.h"
#include "platform/error.h"

namespace dragoman::gui {

TermDialog::TermDialog(GlossaryTable& glossary, const QString& source, const QString& target, QWidget* parent)
    : FormDialog(tr("Add to glossary"), parent) {
    setAttribute(Qt::WA_DeleteOnClose);
    QLineEdit* term = addField(nameOfLanguage(glossary.direction().from), "termSource");
    QLineEdit* translation = addField(nameOfLanguage(glossary.direction().to), "termTarget",
                                      tr("Leave it empty to keep the term as it is"));
    QLineEdit* note = addField(tr("Note"), "termNote", tr("Optional"));
    term->setText(source.simplified());
    translation->setText(target.simplified());
    (source.isEmpty() ? term : translation)->setFocus();
    addButtons(tr("Add"), "addTermNow", [=, &glossary] {
        const Term given = tidied(
            {term->text().toStdString(), translation->text().toStdString(), note->text().toStdString()});
        if (given.source.empty()) throw Error("{}", tr("Give the term to look for").toStdString());
        glossary.add(given);
    });
}

}  // namespace dragoman::gui
