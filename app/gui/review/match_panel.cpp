#include "app/gui/review/match_panel.h"

#include <QGridLayout>

#include "app/gui/parts/marked_text.h"
#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"
#include "engine/metrics/differences.h"

namespace dragoman::gui {

MatchPanel::MatchPanel(ProjectStore& projects)
    : projects_(projects),
      match_(new QWidget),
      likeness_(quietLabel()),
      sources_(wrapped(new QLabel)),
      target_(wrapped(new QLabel)),
      terms_(wrapped(plainLabel())) {
    likeness_->setObjectName("matchLikeness");
    sources_->setObjectName("matchSources");
    target_->setObjectName("matchTarget");
    terms_->setObjectName("sentenceTerms");
    QPushButton* take = makeButton(tr("Take it (Ctrl+M)"), "takeMatch");
    addKeys(take, QKeySequence("Ctrl+M"));
    take->setFocusPolicy(Qt::TabFocus);
    connect(take, &QPushButton::clicked, this, [this] { Q_EMIT taken(offered_); });
    for (QLabel* label : {sources_, target_}) {
        label->setTextFormat(Qt::RichText);
        label->setAlignment(Qt::AlignTop);
    }
    auto* right = new QHBoxLayout;
    right->addWidget(target_, 1);
    right->addWidget(take, 0, Qt::AlignTop);
    auto* grid = new QGridLayout(match_);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(56);
    grid->setVerticalSpacing(2);
    grid->addWidget(likeness_, 0, 0, 1, 2);
    grid->addWidget(sources_, 1, 0);
    grid->addLayout(right, 1, 1);
    for (const int column : {0, 1}) grid->setColumnStretch(column, 1);

    auto* content = new QVBoxLayout;
    content->setContentsMargins(16, 8, 16, 8);
    content->setSpacing(6);
    content->addWidget(match_);
    content->addWidget(terms_);
    QVBoxLayout* layout = tightColumn(this);
    layout->addWidget(hairline(Qt::Horizontal));
    layout->addLayout(content);
    hide();
}

void MatchPanel::follow(const DocumentTask& task, const ReviewTable::Sentence* sentence,
                        const Glossary* glossary) {
    worker_.stop();
    QStringList terms;
    for (const TermMatch& match : sentence != nullptr && glossary != nullptr ? glossary->find(sentence->text)
                                                                             : std::vector<TermMatch>()) {
        const auto& [source, target, note] = *match.term;
        terms += textOf(source + " → " + (target.empty() ? source : target) +
                        (note.empty() ? "" : " (" + note + ")"));
    }
    terms.removeDuplicates();
    terms_->setText(tr("Glossary: %1").arg(terms.join("  ·  ")));
    terms_->setVisible(!terms.empty());
    showMatch({}, {}, {});
    if (sentence == nullptr) return;
    worker_.start(
        [this, folders = projects_.folders().inProject(task.choice().project),
         index = projects_.nearMatchesOf(task.choice().project), direction = task.directionInMemory(),
         source = sentence->text, ofModel = sentence->ofModel,
         shown = sentence->translation()->text](const Progress&) -> Worker::Continuation {
            if (!fs::exists(TranslationMemory::fileIn(folders))) return [] {};
            TranslationMemory memory(folders);
            const std::optional<Remembered> same = recall(memory, direction, source);
            const std::optional<NearMatch> match =
                same && same->text != shown && !(ofModel && same->isRefutedBy(ofModel->text))
                    ? NearMatch{{direction, source, same->text}, 1}
                    : index->find(memory, direction, source);
            if (!match) return [] {};
            const auto carried =
                ofModel ? carriedOver(memory, match->unit, source, ofModel->text) : std::nullopt;
            return std::bind_front(&MatchPanel::showMatch, this, match, source,
                                   carried.value_or(CarriedOver{match->unit.target}));
        },
        [this](const QString& message) {
            terms_->setText(tr("The memory cannot be searched. %1").arg(message));
            terms_->show();
            show();
        });
}

void MatchPanel::showMatch(const std::optional<NearMatch>& match, const std::string& source,
                           const CarriedOver& offered) {
    match_->setVisible(match.has_value());
    setVisible(match || !terms_->isHidden());
    if (!match) return;
    const std::string& old = match->unit.source;
    const Differences differences = differencesAmong({old, source});
    // One that differs only in its capitals is still not the same.
    const int percent = std::min(static_cast<int>(100 * match->similarity + 1e-6), 99);
    likeness_->setText((offered.changes.empty()
                            ? tr("%1% like a sentence in your memory")
                            : tr("%1% like a sentence in your memory, with the change carried over"))
                           .arg(percent));
    if (old == source) likeness_->setText(tr("Your memory has another wording of this sentence"));
    sources_->setText(old == source ? textOf(source).toHtmlEscaped()
                                    : tr("Then: %1<br>Now: %2")
                                          .arg(markedHtml(old, differences.spans[0]),
                                               markedHtml(source, differences.spans[1])));
    target_->setText(markedHtml(offered.text, offered.changes));
    offered_ = textOf(offered.text);
}

}  // namespace dragoman::gui
