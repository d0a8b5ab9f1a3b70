#include "app/gui/compare/compare_input.h"

#include <QBoxLayout>
#include <QFileDialog>

#include "app/gui/parts/focus.h"
#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"
#include "engine/api/routing.h"
#include "engine/bitext/text_file.h"

namespace dragoman::gui {

ParallelText GivenText::rows(const std::stop_token& stop) const {
    if (references.references.empty())
        return {references.direction, sentencesOf(text, references.direction, stop)};
    return aligned(references, referencesName, linesOf(text), CompareInput::tr("the text").toStdString());
}

CompareInput::CompareInput(QWidget* action)
    : from_(new LanguagePicker("compareFrom", tr("Translate from"))),
      to_(new LanguagePicker("compareTo", tr("Translate into"))),
      source_(new SourceEdit),
      edit_(makeButton(tr("Text"), "editCompared")),
      reference_(makeButton({}, "compareReference")) {
    source_->setObjectName("compareText");
    source_->setAccessibleName(tr("Text to compare on"));
    source_->setPlaceholderText(tr(
        "Type or paste text, or open a file, and press Compare. Add a reference translation to get scores."));
    source_->setFont(font());
    source_->document()->setDocumentMargin(8);
    startFocusAt(*this, source_);
    QPushButton* open = makeButton(tr("Open…"), "compareOpen");
    open->setToolTip(tr("Plain text, or TSV or TMX with references"));
    auto* top = new QHBoxLayout;
    top->setContentsMargins(16, 8, 16, 8);
    top->setSpacing(8);
    for (QWidget* each : std::initializer_list<QWidget*>{from_, quietLabel("→"), to_}) top->addWidget(each);
    top->addStretch();
    for (QWidget* each : std::initializer_list<QWidget*>{edit_, open, reference_, action})
        top->addWidget(each);
    QVBoxLayout* layout = tightColumn(this);
    layout->addLayout(top);
    layout->addWidget(source_, 1);

    edit_->setCheckable(true);
    edit_->setToolTip(tr("Show the text, to change it"));
    connect(edit_, &QPushButton::toggled, this, [this] { setCompact(!edit_->isHidden()); });
    const auto ask = [this](const QString& title) {
        return QFileDialog::getOpenFileName(this, title, {},
                                            tr("All files (*);;Text with references (*.tsv *.tmx)"));
    };
    connect(open, &QPushButton::clicked, this, [this, ask] { openText(ask(tr("Open a text"))); });
    connect(reference_, &QPushButton::clicked, this, [this, ask] {
        references_.references.empty() ? openReferences(ask(tr("Open its reference translation")))
                                       : adopt({}, {});
    });
    for (const LanguagePicker* picker : {from_, to_}) {
        connect(picker, &QComboBox::activated, this, [this] {
            hasOwnLanguages_ = true;
            Q_EMIT languagesChanged();
        });
    }
    connect(source_, &SourceEdit::textChanged, this, &CompareInput::changed);
    connect(source_, &SourceEdit::textChanged, this,
            [this] { settling_.start(std::chrono::milliseconds(300)); });
    connect(&settling_, &QTimer::timeout, this, &CompareInput::settleText);
    connect(source_, &SourceEdit::refused, this, [this](const QString& reason) { Q_EMIT noticed({reason}); });
    adopt({}, {});
}

void CompareInput::settleText() {
    if (!settling_.isActive()) return;
    settling_.stop();
    Q_EMIT textSettled(source_->text());
}

void CompareInput::offerLanguages(const std::vector<InstalledModel>& installed, const Direction& usual,
                                  const std::vector<std::string>& recent) {
    installed_ = installed;
    for (LanguagePicker* picker : {from_, to_}) picker->setRecent(recent);
    Direction wanted = hasOwnLanguages_ ? direction() : usual;
    const std::vector<std::string> targets = targetLanguagesOf(installed_, wanted.from);
    if (!targets.empty() && std::ranges::count(targets, wanted.to) == 0 && !wanted.to.empty())
        wanted.to = targets.front();
    from_->offer(sourceLanguagesOf(installed_));
    from_->select(wanted.from);
    to_->offer(targets);
    to_->select(wanted.to);
    if (references_.references.empty() || references_.direction == direction()) return;
    const QString name = referencesName_;
    adopt({}, {});
    Q_EMIT noticed({tr("%1 is no longer the reference, since the languages have changed.").arg(name)});
}

GivenText CompareInput::given() const {
    return {source_->text().toStdString(),
            {direction(), references_.sources, references_.references},
            referencesName_.toStdString()};
}

void CompareInput::setCompact(bool compact) {
    edit_->setVisible(compact);
    if (!compact) edit_->setChecked(false);
    source_->setMaximumHeight(compact ? 4 * source_->fontMetrics().lineSpacing() + 16 : QWIDGETSIZE_MAX);

    source_->setMinimumHeight(compact && edit_->isChecked() ? source_->maximumHeight() : 0);
    source_->setVisible(!compact || edit_->isChecked());
}

void CompareInput::read(Worker::Work work) {
    reader_.start(std::move(work), [this](const QString& message) { Q_EMIT noticed({message}); });
}

void CompareInput::adopt(ParallelText references, const QString& file) {
    references_ = std::move(references);
    referencesName_ = QFileInfo(file).fileName();
    if (!file.isEmpty()) files_ += file;
    reference_->setText(
        references_.references.empty()
            ? tr("Add reference…")
            : tr("Reference: %1")
                  .arg(fontMetrics().elidedText(referencesName_, Qt::ElideMiddle, 140).replace('&', "&&")));
    reference_->setIcon(references_.references.empty() ? QIcon() : iconOf(Icon::Close));
    reference_->setToolTip(references_.references.empty()
                               ? tr("A translation with one line for each line of the text, or TSV or TMX")
                               : tr("Go on without the reference"));
    Q_EMIT referencesChanged();
}

void CompareInput::openText(const QString& file) {
    if (file.isEmpty()) return;
    read([this, file, languages = direction()](const Progress& /*progress*/) -> Worker::Continuation {
        ParallelText pairs;
        std::string text;
        if (holdsPairs(pathOf(file))) {
            pairs = readReferences(pathOf(file), languages);
            for (const std::string& source : pairs.sources) text += source + "\n";
        } else {
            text = readTextFile(pathOf(file), {languages.from, ""}, "text");
        }
        return [this, file, pairs, text] {
            if (!source_->replaceAll(textOf(text))) return;
            source_->moveCursor(QTextCursor::Start);
            adopt(pairs, file);
        };
    });
}

void CompareInput::openReferences(const QString& file) {
    if (file.isEmpty()) return;
    if (source_->document()->isEmpty() && holdsPairs(pathOf(file))) return openText(file);
    read([this, file, now = given()](const Progress& /*progress*/) -> Worker::Continuation {
        const ParallelText references = readReferences(pathOf(file), now.references.direction);
        if (!now.text.empty())
            aligned(references, QFileInfo(file).fileName().toStdString(), linesOf(now.text),
                    CompareInput::tr("the text").toStdString());
        return [this, file, references] { adopt(references, file); };
    });
}

}  // namespace dragoman::gui
