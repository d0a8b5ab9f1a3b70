#include "app/gui/translate/translation_sheet.h"

namespace dragoman::gui {
namespace {

using Piece = TranslationSheet::Piece;

std::vector<Piece> piecesOf(std::string_view source, std::span<const Segment> spans) {
    std::vector<Piece> pieces;
    pieces.reserve(2 * spans.size() + 1);
    std::size_t end = 0;
    for (const Segment& span : spans) {
        const std::string_view gap = TextSpan{end, span.begin}.in(source);
        pieces.push_back({.source = gap, .joint = span.joining(gap)});
        pieces.push_back({span.in(source)});
        end = span.end;
    }
    pieces.push_back({.source = source.substr(end), .joint = source.substr(end)});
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
        return own.translation             ? QString::fromStdString(own.translation->text)
               : own.provisional.isEmpty() ? QString(QChar(u'…'))
                                           : own.provisional;
    const QString gap = withSoftBreaks(QString::fromUtf8(own.joint.data(), std::ssize(own.joint)));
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
        tally.edited += piece.edit ? 1 : 0;
        tally.flagged += piece.edit && piece.ofEdit && !piece.ofEdit->flags.empty() ? 1 : 0;
        if (piece.edit) continue;
        tally.remembered += piece.translation && piece.isRemembered ? 1 : 0;
        tally.untranslated += piece.translation ? 0 : 1;
        tally.provisional += piece.translation || piece.provisional.isEmpty() ? 0 : 1;
        tally.flagged += piece.translation && !piece.translation->flags.empty() ? 1 : 0;
    }
    return tally;
}

TranslationSheet::Replacement TranslationSheet::setSource(std::shared_ptr<const std::string> source,
                                                          std::span<const Segment> spans) {
    std::vector<Piece> next = piecesOf(*source, spans);
    const std::size_t shared = std::min(next.size(), pieces_.size());
    std::size_t head = 0;
    while (head < shared && next[head].source == pieces_[head].source) ++head;
    std::size_t tail = 0;
    while (head + tail < shared && next.rbegin()[static_cast<std::ptrdiff_t>(tail)].source ==
                                       pieces_.rbegin()[static_cast<std::ptrdiff_t>(tail)].source)
        ++tail;

    // An edit that spans several pieces holds only while all of them do.
    while (isAbsorbed(head)) --head;
    while (isAbsorbed(pieces_.size() - tail)) --tail;

    const int begin = shownLength(std::span(pieces_).first(head));
    Replacement removal{begin, shownLength(std::span(pieces_).first(pieces_.size() - tail))};
    setEditsAside(head, pieces_.size() - tail);
    const auto keep = [](Piece& from, Piece& to) {
        from.source = to.source;
        from.outdated |= std::exchange(from.joint, to.joint) != to.joint;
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
        run = piece.joint.find('\n') == std::string_view::npos ? run + std::ssize(piece.source) : 0;
        const bool breaks = !isSentence(i) && run > maxBlockLength;
        piece.outdated |= std::exchange(piece.breaksLine, breaks) != breaks;
        if (breaks) run = 0;
    }
}

void TranslationSheet::setSentence(std::size_t sentence, SharedTranslation translation, bool isRemembered) {
    Piece& piece = pieces_.at(2 * sentence + 1);
    piece.isRemembered = isRemembered;
    piece.outdated |= piece.translation != translation;
    piece.translation = std::move(translation);
    if (piece.edit == original(2 * sentence + 1) && !piece.absorbed && !isAbsorbed(2 * sentence + 2))
        piece.edit.reset();
}

void TranslationSheet::vouchFor(std::size_t piece, SharedTranslation translation) {
    if (pieces_.at(piece).edit == QString::fromStdString(translation->text))
        pieces_[piece].ofEdit = std::move(translation);
}

Range TranslationSheet::placeOf(std::size_t piece) const {
    const int begin = shownLength(std::span(pieces_).first(piece));
    return {begin, begin + static_cast<int>(pieces_.at(piece).shown.size())};
}

void TranslationSheet::setProvisional(std::size_t sentence, QString text) {
    Piece& piece = pieces_.at(2 * sentence + 1);
    piece.outdated |= !piece.translation;
    piece.provisional = std::move(text);
}

void TranslationSheet::restart(std::string language) {
    if (language != language_) {
        setEditsAside(0, pieces_.size());
        language_ = std::move(language);
        restoreEdits(0, pieces_.size());
    }
    for (Piece& piece : pieces_) {
        piece.translation.reset();
        piece.provisional.clear();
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
    for (std::size_t i = begin; i < end; ++i) {
        if (!pieces_[i].edit) continue;
        OldEdit old{*pieces_[i].edit};
        for (std::size_t next = i + 1; isAbsorbed(next); ++next)
            old.absorbed.emplace_back(pieces_[next].source);
        // A removal that came back would leave nothing to see.
        if (!old.text.trimmed().isEmpty() || (!isSentence(i) && old.absorbed.empty()))
            oldEdits_.emplace(keyOf(i), std::move(old));
        revert(i);
    }
}

void TranslationSheet::restoreEdits(std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end && !oldEdits_.empty(); ++i) {
        const auto [first, beyond] = oldEdits_.equal_range(keyOf(i));
        const auto found = std::find_if(first, beyond, [&](const auto& each) {
            const auto& sources = each.second.absorbed;
            return i + sources.size() < end &&
                   std::ranges::equal(sources, std::span(pieces_).subspan(i + 1, sources.size()), {}, {},
                                      &Piece::source);
        });
        if (found == beyond) continue;
        pieces_[i].edit = found->second.text;
        for (std::size_t count = found->second.absorbed.size(); count > 0; --count) {
            pieces_[++i].edit = QString();
            pieces_[i].absorbed = true;
        }
        oldEdits_.erase(found);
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

void TranslationSheet::edit(const Replacement& change) {
    // The pieces that the change touches, if only at an edge, and the emptied ones beside them, whose text it
    // may be bringing back.
    const auto isEmptied = [&](std::size_t i) { return pieces_[i].edit && pieces_[i].shown.isEmpty(); };
    std::size_t first = 0;
    qsizetype start = 0;
    while (start + pieces_[first].shown.size() < change.begin) start += pieces_[first++].shown.size();
    while (first > 0 && (isAbsorbed(first) || isEmptied(first - 1))) start -= pieces_[--first].shown.size();
    std::size_t last = first;
    QString text = pieces_[first].shown;
    while (last + 1 < pieces_.size() && (start + text.size() <= change.end || isEmptied(last + 1)))
        text += pieces_[++last].shown;
    distribute(first, last, text.replace(change.begin - start, change.end - change.begin, change.text));
}

/// If a piece's present or original text is there, the piece takes it, and its length is returned.
std::optional<qsizetype> TranslationSheet::keepAt(std::size_t piece,
                                                  const std::function<bool(const QString&)>& isThere) {
    Piece& own = pieces_[piece];
    const bool isWhole = !own.edit || (!own.shown.isEmpty() && !isAbsorbed(piece + 1));
    if (isWhole && isThere(own.shown)) return own.shown.size();
    if (!isThere(original(piece))) return {};
    own.shown = original(piece);
    own.edit.reset();
    own.absorbed = false;
    return own.shown.size();
}

/// Pieces at either end keep what they recognise, which is also how an undone edit goes away. The first of
/// the others takes the rest. Gaps are asked first, so what is typed at the edge of a sentence belongs to the
/// sentence.
void TranslationSheet::distribute(std::size_t first, std::size_t last, QStringView text) {
    const auto keepFirst = [&] {
        const auto length = keepAt(first, [&](const QString& part) { return text.startsWith(part); });
        if (length) text = text.sliced(*length);
        first += length ? 1 : 0;
        return length.has_value();
    };
    const auto keepLast = [&] {
        const auto length = keepAt(last, [&](const QString& part) { return text.endsWith(part); });
        if (length) text.chop(*length);
        last -= length ? 1 : 0;
        return length.has_value();
    };
    while (first < last &&
           (isSentence(first) && !isSentence(last) ? keepLast() || keepFirst() : keepFirst() || keepLast()))
        continue;

    for (std::size_t i = first; i <= last; ++i) {
        Piece& piece = pieces_[i];
        piece.edit = piece.shown = i == first ? text.toString() : QString();
        piece.absorbed = i != first;
        piece.ofEdit.reset();
    }
    if (first == last && text == original(first)) pieces_[first].edit.reset();
}

void TranslationSheet::adopt(const QStringList& stored) {
    revertAll();
    const bool isWhole = std::ssize(pieces_) != stored.size();
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
        const QString text = withSoftBreaks(stored.value(static_cast<qsizetype>(i)));
        if (isWhole || text != withoutSoftBreaks(original(i))) pieces_[i].edit = text;
        pieces_[i].absorbed = isWhole && i > 0;
        pieces_[i].outdated = true;
    }
}

void TranslationSheet::revert(std::size_t piece) {
    if (piece >= pieces_.size()) return;
    while (isAbsorbed(piece)) --piece;
    do {
        pieces_[piece].edit.reset();
        pieces_[piece].absorbed = false;
        pieces_[piece].ofEdit.reset();
        pieces_[piece].outdated = true;
    } while (isAbsorbed(++piece));
}

void TranslationSheet::revertAll() {
    oldEdits_.clear();
    for (std::size_t i = 0; i < pieces_.size(); ++i)
        if (pieces_[i].edit) revert(i);
}

}  // namespace dragoman::gui
