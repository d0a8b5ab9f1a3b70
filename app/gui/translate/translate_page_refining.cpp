// The part of the page with which a person refines a translation.
#include "app/gui/translate/translate_page.h"

#include <QAction>

#include "app/gui/glossary/term_dialog.h"
#include "app/gui/parts/style.h"
#include "app/gui/translate/matching_words.h"

namespace dragoman::gui {

void TranslatePage::connectRefining() {
    connect(askAlternatives_, &QPushButton::clicked, this,
            [this] { showAlternatives(matcher_.currentSentence()); });
    connect(target_, &TargetEdit::alternativesWanted, this, &TranslatePage::showAlternatives);
    connect(target_, &TargetEdit::rememberingWanted, this, &TranslatePage::remember);
    connect(alternatives_, &AlternativesPanel::filled, this,
            [this] { target_->reveal(pieceWithAlternatives_); });
    connect(alternatives_, &AlternativesPanel::picked, this, [this](const QString& text) {
        target_->replaceSentence(pieceWithAlternatives_, text);
        target_->setFocus();
    });
    connect(wordChoices_, &WordChoices::picked, this,
            [this](int position, const QString& text, const SharedTranslation& origin) {
                target_->replaceSentence(*sentenceInTarget(target_->sheet(), position), text, origin);
            });
    for (TextEdit* side : std::initializer_list<TextEdit*>{source_, target_}) {
        QAction* action = addKeyAction(*side, tr("Add to glossary…"), "addToGlossary", QKeySequence("Ctrl+G"),
                                       [this, side] { addToGlossary(side == target_); });
        action->setShortcutContext(Qt::WidgetShortcut);
    }
    connect(&live_, &LiveTranslation::noticed, this,
            [this](const QString& message) { Q_EMIT noticed({message}); });
    for (const auto signal : {&ProjectStore::changed, &ProjectStore::memoryChanged})
        connect(&projects_, signal, this, [this] {
            isMemoryStale_ = true;
            if (isVisible()) translate();
        });
}

void TranslatePage::showEvent(QShowEvent* /*event*/) {
    if (isMemoryStale_) translate();
}

void TranslatePage::showAlternatives(std::optional<std::size_t> piece) {
    if (!piece || *piece >= target_->sheet().pieces().size()) return;
    const Translator translator = models_.use([this, piece] { showAlternatives(piece); });
    if (!translator) return;
    pieceWithAlternatives_ = *piece;
    const TranslationSheet::Piece& sentence = target_->sheet().pieces().at(*piece);
    alternatives_->setTextFont(target_->font());
    alternatives_->offer(translator, std::string(sentence.source), options_, sentence.shown);
}

std::optional<WordChoices::Sentence> TranslatePage::sentenceAt(int position,
                                                               const std::function<void()>& retry) {
    const TranslationSheet& sheet = target_->sheet();
    const std::optional<std::size_t> piece = sentenceInTarget(sheet, position);
    if (!piece || !sheet.standsAlone(*piece) || !sheet.pieces()[*piece].translation ||
        alternatives_->isVisible())
        return {};
    const Translator translator = models_.use(retry);
    if (!translator) return {};
    return {{sheet.placeOf(*piece), std::string(sheet.pieces()[*piece].source), translator, options_}};
}

void TranslatePage::addToGlossary(bool isFromTarget) {
    const TextEdit& own = *(isFromTarget ? static_cast<TextEdit*>(target_) : source_);
    QTextCursor cursor = own.textCursor();
    if (!cursor.hasSelection()) cursor.select(QTextCursor::WordUnderCursor);
    const Range chosen{cursor.selectionStart(), cursor.selectionEnd()};
    const std::vector<Range> matches =
        isFromTarget
            ? matchesInSource(target_->sheet(), chosen)
            : matchesInTarget(target_->sheet(), {source_->inText(chosen.begin), source_->inText(chosen.end)});
    QStringList words;
    for (const Range& range : matches)
        words += isFromTarget ? source_->textIn({source_->asShown(range.begin), source_->asShown(range.end)})
                              : target_->textIn(range);
    const QString other = words.join(' ');
    (new TermDialog(glossary_, isFromTarget ? other : own.textIn(chosen),
                    isFromTarget ? own.textIn(chosen) : other, this))
        ->open();
}

Direction TranslatePage::directionInMemory() const {
    return dragoman::directionInMemory(models_.chosenDirection(), settings_.current().direction);
}

void TranslatePage::remember(std::size_t piece) {
    const TranslationSheet::Piece& sentence = target_->sheet().pieces().at(piece);
    const TranslationMemory::Unit unit{directionInMemory(), std::string(sentence.source),
                                       withoutSoftBreaks(sentence.shown).toStdString()};
    rememberer_.add(
        [this, unit, folders = projects_.folders()]() -> Worker::Continuation {
            TranslationMemory(folders).add({unit});
            return [this] {
                Q_EMIT noticed({.text = tr("The sentence is in your memory."), .isGoodNews = true});
                Q_EMIT projects_.memoryChanged();
            };
        },
        [this](const QString& message) {
            Q_EMIT noticed({tr("The sentence is not remembered. %1").arg(message)});
        });
}

}  // namespace dragoman::gui
