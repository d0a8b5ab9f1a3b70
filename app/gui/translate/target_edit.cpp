#include "app/gui/translate/target_edit.h"

#include <QMenu>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QTextBlock>
#include <QToolTip>

#include "app/gui/parts/flag_reasons.h"
#include "app/gui/parts/style.h"
#include "app/gui/parts/toast.h"
#include "app/gui/translate/matching_words.h"

namespace dragoman::gui {
namespace {

constexpr qsizetype charactersPerTurn = 12000;

std::optional<QTextCharFormat> markFor(const TranslationSheet::Piece& sentence, const QPalette& palette) {
    QTextCharFormat format;
    if (sentence.edit) {
        format.setBackground(mixed(palette.base().color(), palette.highlight().color(), 0.14F));
    } else if (!sentence.translation) {
        format.setForeground(palette.placeholderText());
    } else if (sentence.isRemembered) {
        format.setBackground(mixed(palette.base().color(), QColor(40, 170, 90), 0.14F));
    } else {
        return {};
    }
    return format;
}

QString explanationFor(const TranslationSheet::Piece& piece) {
    // Qt takes a tip that looks like HTML for that, and the reasons quote the user's words.
    if (piece.checked() != nullptr && !piece.checked()->flags.empty())
        return Qt::convertFromPlainText(reasonsFor(*piece.checked(), piece.source).join('\n'),
                                        Qt::WhiteSpaceNormal);
    if (piece.edit)
        return TargetEdit::tr("You edited this. Right-click to remember it, or to restore the translation.");
    if (!piece.translation)
        return piece.provisional.isEmpty() ? "" : TargetEdit::tr("This is provisional, and not yet checked.");
    return piece.isRemembered ? TargetEdit::tr("Your wording, from the memory. Alternatives has the model's.")
                              : "";
}

}  // namespace

TargetEdit::TargetEdit() {
    setReadOnly(true);
    marking_.setSingleShot(true);
    connect(&catchingUp_, &QTimer::timeout, this, &TargetEdit::catchUp);
    connect(&marking_, &QTimer::timeout, this, &TargetEdit::markVisiblePieces);
    connect(document(), &QTextDocument::contentsChange, this, &TargetEdit::recordEdit);
    connect(verticalScrollBar(), &QScrollBar::valueChanged, &marking_, [this] { marking_.start(); });
}

void TargetEdit::apply(const TranslationNews& news) {
    if (news.spans) Toast::withdraw(*this);
    if (news.spans) replace({sheet_.setSource(news.source, *news.spans)});
    for (const auto& [index, translation] : news.sentences)
        sheet_.setSentence(index, translation, news.remembered.contains(index));
    for (const auto& [index, text] : news.provisional)
        sheet_.setProvisional(index, QString::fromStdString(text));
    setReadOnly(news.source->empty());
    catchUp();
    Q_EMIT sheetChanged();
}

void TargetEdit::adopt(const StoredTranslation& stored) {
    apply(stored.split);
    sheet_.adopt(stored.pieces);
    catchUp();
    Q_EMIT sheetChanged();
}

void TargetEdit::restart(const std::string& language) {
    Toast::withdraw(*this);
    sheet_.restart(language);
    catchUp();
    Q_EMIT sheetChanged();
}

void TargetEdit::restore(std::optional<std::size_t> piece) {
    QStringList before;
    for (const TranslationSheet::Piece& each : sheet_.pieces()) before += withoutSoftBreaks(each.shown);
    piece ? sheet_.revert(*piece) : sheet_.revertAll();
    catchUp();
    Q_EMIT sheetChanged();
    Toast::say(*this, {tr("Restored the model's wording."), tr("Undo"), [this, before] {
                           sheet_.adopt(before);
                           catchUp();
                           Q_EMIT sheetChanged();
                       }});
}

void TargetEdit::replaceSentence(std::size_t piece, const QString& text, SharedTranslation origin) {
    cursorOver(sheet_.placeOf(piece)).insertText(text);
    if (!origin) return;
    sheet_.vouchFor(piece, std::move(origin));
    Q_EMIT sheetChanged();
}

void TargetEdit::reveal(std::size_t piece) {
    const Range place = sheet_.placeOf(piece);
    if (cursorRect(cursorOver({place.end, place.end})).bottom() > viewport()->height() ||
        cursorRect(cursorOver({place.begin, place.begin})).top() < 0)
        scrollTo(place.begin);
}

void TargetEdit::catchUp() {
    const auto replacements = sheet_.update(charactersPerTurn);
    replacements.empty() ? catchingUp_.stop() : catchingUp_.start();
    replace(replacements);
    marking_.start();
}

void TargetEdit::replace(const std::vector<TranslationSheet::Replacement>& replacements) {
    const QScopedValueRollback guard(replacing_, true);
    const bool wasAtStart = textCursor().atStart();
    for (const auto& [begin, end, text] : replacements) {
        if (begin == end && text.isEmpty()) continue;
        // Undo is for the user's own edits, and their positions no longer hold.
        setUndoRedoEnabled(false);
        cursorOver({begin, end}).insertText(text);
    }
    setUndoRedoEnabled(true);
    if (wasAtStart && !textCursor().atStart()) moveCursor(QTextCursor::Start);
}

void TargetEdit::recordEdit(int position, int removed, int added) {
    if (replacing_) return;
    // Qt may report far more than what changed, even past the end, so the range is narrowed to what differs.
    const int beyond = std::max(position + added - shownLength(), 0);
    const QString after = shownBetween(position, position + added - beyond);
    QString before;
    qsizetype start = 0;
    for (const TranslationSheet::Piece& piece : sheet_.pieces()) {
        const qsizetype from = std::max<qsizetype>(position - start, 0);
        if (const qsizetype to = position + removed - beyond - start; to > from)
            before += piece.shown.mid(from, to - from);
        start += piece.shown.size();
    }
    const auto head = std::ranges::mismatch(before, after).in1 - before.cbegin();
    qsizetype tail = 0;
    while (head + tail < std::min(before.size(), after.size()) &&
           before.crbegin()[tail] == after.crbegin()[tail])
        ++tail;
    if (before == after) return;
    sheet_.edit({position + static_cast<int>(head), position + static_cast<int>(before.size() - tail),
                 after.mid(head, after.size() - tail - head)});
    marking_.start();
    Q_EMIT sheetChanged();
    Q_EMIT edited();
}

void TargetEdit::markVisiblePieces() {
    const int first = firstVisibleBlock().position();
    const QTextBlock lastBlock = cursorForPosition(viewport()->rect().bottomRight()).block();
    const int last = lastBlock.position() + lastBlock.length();
    QList<QTextEdit::ExtraSelection> marks;
    int end = 0;
    for (std::size_t i = 0; i < sheet_.pieces().size() && end < last; ++i) {
        const TranslationSheet::Piece& piece = sheet_.pieces()[i];
        const int begin = std::exchange(end, end + static_cast<int>(piece.shown.size()));
        if (end < first || (!piece.edit && !TranslationSheet::isSentence(i))) continue;
        if (const auto format = markFor(piece, palette())) marks.append({cursorOver({begin, end}), *format});
        for (const Range& range : flaggedInTarget(piece, {begin, end})) marks.append(underlined(range));
    }
    setMarks(marks);
}

std::size_t TargetEdit::pieceAt(const QPoint& point) const {
    qsizetype position = cursorForPosition(point).position();
    const auto& pieces = sheet_.pieces();
    for (std::size_t i = 0; i < pieces.size(); position -= pieces[i++].shown.size())
        if (position < pieces[i].shown.size() + (TranslationSheet::isSentence(i) ? 1 : 0)) return i;
    return pieces.size() - 1;
}

bool TargetEdit::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::Resize) marking_.start();
    if (event->type() != QEvent::ToolTip) return TextEdit::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), explanationFor(sheet_.pieces()[pieceAt(help->pos())]), this);
    return true;
}

void TargetEdit::addToMenu(QMenu& menu, const QPoint& point) {
    if (!textCursor().hasSelection()) setTextCursor(cursorForPosition(point));
    const std::size_t piece = pieceAt(point);
    if (sheet_.pieces()[piece].translation)
        menu.addAction(tr("Show alternatives"), this, [this, piece] { Q_EMIT alternativesWanted(piece); });
    if (sheet_.standsAlone(piece) && sheet_.pieces()[piece].translation)
        menu.addAction(tr("Remember this sentence"), this,
                       [this, piece] { Q_EMIT rememberingWanted(piece); });
    if (sheet_.pieces()[piece].edit) {
        menu.addAction(tr("Restore this sentence"), this, [this, piece] { restore(piece); });
    }
    if (sheet_.tally().edited > 0) menu.addAction(tr("Restore all sentences"), this, [this] { restore({}); });
}

}  // namespace dragoman::gui
