#include "app/gui/models/import_panel.h"

#include <QFileDialog>
#include <QHBoxLayout>
#include <QPushButton>

#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"

namespace dragoman::gui {

ImportPanel::ImportPanel(LibraryController& library)
    : library_(library),
      question_(plainLabel()),
      from_(new LanguagePicker("importFrom", tr("Translates from"))),
      to_(new LanguagePicker("importTo", tr("Translates into"))),
      answer_(new QPushButton) {
    setProperty("look", "notice");
    question_->setObjectName("importQuestion");
    question_->setWordWrap(true);
    question_->setMinimumWidth(100);
    from_->setPlaceholderText(tr("From"));
    to_->setPlaceholderText(tr("Into"));
    answer_->setObjectName("importAnswer");
    QPushButton* cancel = makeButton(tr("Cancel"), "cancelImport");
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(16, 8, 8, 8);
    layout->setSpacing(8);
    layout->addWidget(question_, 1);
    for (QWidget* each : std::initializer_list<QWidget*>{from_, to_, answer_, cancel})
        layout->addWidget(each);
    hide();

    for (LanguagePicker* picker : {from_, to_})
        connect(picker, &QComboBox::activated, this,
                [this] { answer_->setEnabled(!from_->code().empty() && !to_->code().empty()); });
    connect(cancel, &QPushButton::clicked, this, &ImportPanel::askNext);
    connect(answer_, &QPushButton::clicked, this, &ImportPanel::goOn);
    connect(&library, &LibraryController::importLacks, this, &ImportPanel::ask);
}

void ImportPanel::ask(const ImportRequest& request, LibraryController::Lack lack) {
    if (!isHidden()) {
        waiting_.emplace_back(request, lack);
        return;
    }
    request_ = request;
    const bool lacksLanguages = lack == LibraryController::Lack::Languages;
    const QString name = textOf(request.path.filename());
    question_->setText(lacksLanguages
                           ? tr("Which languages does %1 translate?").arg(name)
                           : tr("%1 lacks its subword file, which turns text into its tokens.").arg(name));
    answer_->setText(lacksLanguages ? tr("Import") : tr("Choose it…"));
    answer_->setEnabled(!lacksLanguages);
    for (LanguagePicker* picker : {from_, to_}) {
        picker->offer({}, library_.catalogue().languages());
        picker->setCurrentIndex(-1);
        picker->setVisible(lacksLanguages);
    }
    show();
}

void ImportPanel::goOn() {
    if (from_->isVisible()) {
        request_.hints.direction = {from_->code(), to_->code()};
    } else {
        const QString kinds =
            tr("SentencePiece models and BPE codes (*.spm *.model *.bpe *code* *.gz);;All files (*)");
        const QString source =
            QFileDialog::getOpenFileName(this, tr("The subword file of the source language"), {}, kinds);
        if (source.isEmpty()) return;
        const QString target = QFileDialog::getOpenFileName(
            this, tr("That of the target language, which may be the same"), source, kinds);
        if (target.isEmpty()) return;
        request_.hints.source.subwords = pathOf(source);
        request_.hints.target.subwords = pathOf(target);
    }
    library_.import(request_);
    askNext();
}

void ImportPanel::askNext() {
    hide();
    if (waiting_.empty()) return;
    ask(waiting_.front().first, waiting_.front().second);
    waiting_.pop_front();
}

}  // namespace dragoman::gui
