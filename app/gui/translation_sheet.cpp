#include "app/gui/translation_sheet.h"

#include "app/gui/text_edit.h"

namespace dragoman::gui {
namespace {

using Piece = TranslationSheet::Piece;

std::vector<Piece> piecesOf(std::string_view source, std::span<const TextSpan> spans) {
    std::vector<Piece> pieces;
    pieces.reserve(2 * spans.size() + 1);
    std::size_t end = 0;
    for (const TextSpan& span : spans) {
        pieces.push_back({TextSpan{end, span.begin}.in(source)});
        pieces.push_back({span.in(source)});
        end = span.end;
    }
    pieces.push_back({source.substr(end)});
    return pieces;
}

int shownLength(std::span<const Piece> pieces) {
    qsizetype length = 0;
    for (const Piece& piece : pieces) length += piece.shown.size();
    return static_cast<int>(length);
}

}  // namespace

QString TranslationSheet::original(std::size_t piece) const {
    const Piece& own = pieces_[piece];
    if (isSentence(piece))
        return own.translation ? QString::fromStdString(own.translation->text) : QString(QChar(u'…'));
    const QString gap = withSoftBreaks(QString::fromUtf8(own.source.data(), std::ssize(own.source)));
    return own.breaksLine ? gap + softBreak.toString() : gap;
}

QString TranslationSheet::text() const {
    QString text;
    for (std::size_t i = 0; i < pieces_.size(); ++i)
        text += pieces_[i].edit.value_or(pieces_[i].outdated ? original(i) : pieces_[i].shown);
    return withoutSoftBreaks(text);
}

TranslationSheet::Tally TranslationSheet::tally() const {
    Tally tally{.sentences = std::ssize(pieces_) / 2};
    for (std::size_t i = 1; i < pieces_.size(); i += 2) {
        const Piece& piece = pieces_[i];
        if (piece.edit) continue;
        tally.untranslated += piece.translation ? 0 : 1;
        tally.flagged += piece.translation && !piece.translation->flags.empty() ? 1 : 0;
    }
    return tally;
}

TranslationSheet::Replacement TranslationSheet::setSource(std::shared_ptr<const std::string> source,
                                                          std::span<const TextSpan> spans) {
    std::vector<Piece> next = piecesOf(*source, spans);
    const std::size_t shared = std::min(next.size(), pieces_.size());
    std::size_t head = 0;
    while (head < shared && next[head].source == pieces_[head].source) ++head;
    std::size_t tail = 0;
    while (head + tail < shared && next.rbegin()[static_cast<Index>(tail)].source ==
                                       pieces_.rbegin()[static_cast<Index>(tail)].source)
        ++tail;

    const int begin = shownLength(std::span(pieces_).first(head));
    Replacement removal{begin, shownLength(std::span(pieces_).first(pieces_.size() - tail))};
    setEditsAside(head, pieces_.size() - tail);
    const auto keep = [](Piece& from, Piece& to) {
        from.source = to.source;
        to = std::move(from);
    };
    for (std::size_t i = 0; i < head; ++i) keep(pieces_[i], next[i]);
    for (std::size_t i = 1; i <= tail; ++i) keep(pieces_[pieces_.size() - i], next[next.size() - i]);
    pieces_ = std::move(next);
    source_ = std::move(source);
    restoreEdits(head, pieces_.size() - tail);
    placeSoftBreaks();
    return removal;
}

void TranslationSheet::placeSoftBreaks() {
    qsizetype run = 0;
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
        Piece& piece = pieces_[i];
        run = piece.source.find('\n') == std::string_view::npos ? run + std::ssize(piece.source) : 0;
        const bool breaks = !isSentence(i) && run > longestBlock;
        piece.outdated |= std::exchange(piece.breaksLine, breaks) != breaks;
        if (breaks) run = 0;
    }
}

void TranslationSheet::setSentence(std::size_t sentence, SharedTranslation translation) {
    Piece& piece = pieces_.at(2 * sentence + 1);
    piece.outdated |= piece.translation != translation;
    piece.translation = std::move(translation);
}

void TranslationSheet::restart(std::string language) {
    if (language != language_) {
        setEditsAside(0, pieces_.size());
        language_ = std::move(language);
        restoreEdits(0, pieces_.size());
    }
    for (Piece& piece : pieces_) {
        piece.translation.reset();
        piece.outdated = true;
    }
}

std::string TranslationSheet::keyOf(std::size_t piece) const {
    // Most gaps are alike, so one is known by the sentence before it too.
    const std::string_view before = !isSentence(piece) && piece > 0 ? pieces_[piece - 1].source : "";
    return std::string(language_).append(1, '\0').append(before).append(1, '\0').append(
        pieces_[piece].source);
}

void TranslationSheet::setEditsAside(std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
        if (auto edit = std::exchange(pieces_[i].edit, {})) oldEdits_.emplace(keyOf(i), std::move(*edit));
}

void TranslationSheet::restoreEdits(std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end && !oldEdits_.empty(); ++i) {
        const auto [found, beyond] = oldEdits_.equal_range(keyOf(i));
        if (found != beyond) pieces_[i].edit = std::move(oldEdits_.extract(found).mapped());
    }
}

std::vector<TranslationSheet::Replacement> TranslationSheet::update(qsizetype budget) {
    // A replacement costs the editor about as much as this many characters do.
    constexpr qsizetype overhead = 100;
    std::vector<Replacement> replacements;
    int position = 0;
    for (std::size_t i = 0; i < pieces_.size() && budget > 0;
         position += static_cast<int>(pieces_[i++].shown.size())) {
        Piece& piece = pieces_[i];
        if (!std::exchange(piece.outdated, false)) continue;
        QString text = piece.edit.value_or(original(i));
        if (text == piece.shown) continue;
        if (replacements.empty() || replacements.back().begin + replacements.back().text.size() != position) {
            replacements.push_back({position, position});
            budget -= overhead;
        }
        replacements.back().end += static_cast<int>(piece.shown.size());
        replacements.back().text += text;
        budget -= text.size();
        piece.shown = std::move(text);
    }
    return replacements;
}

void TranslationSheet::edit(Replacement change) {
    int begin = 0;
    bool placed = false;
    for (std::size_t i = 0; i < pieces_.size() && begin <= change.end; ++i) {
        Piece& piece = pieces_[i];
        const int start = std::exchange(begin, begin + static_cast<int>(piece.shown.size()));
        const int from = std::max(change.begin, start);
        const int to = std::min(change.end, begin);
        // What is typed at the edge of a sentence belongs to the sentence, not to the gap.
        const bool takesEdge = change.begin == change.end && (isSentence(i) || i + 1 == pieces_.size());
        const bool takesText = !placed && (change.begin < begin || (change.begin == begin && takesEdge));
        if (!takesText && from >= to) continue;
        piece.shown.replace(from - start, std::max(to - from, 0), takesText ? change.text : QString());
        piece.edit = piece.shown == original(i) ? std::nullopt : std::optional(piece.shown);
        placed |= takesText;
    }
}

void TranslationSheet::revert(std::size_t piece) {
    pieces_.at(piece).edit.reset();
    pieces_[piece].outdated = true;
}

}  // namespace dragoman::gui
