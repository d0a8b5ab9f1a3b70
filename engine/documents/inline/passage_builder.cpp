#include "engine/documents/inline/passage_builder.h"

#include <utility>

#include "engine/support/error.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

bool isBlank(char32_t character) {
    return isOneOf(character, U" \t\r\n");
}

char32_t characterFor(Inset::Kind kind) {
    using enum Inset::Kind;
    return kind == Object ? objectCharacter : kind == Wrap ? ' ' : kind == Break || kind == Line ? '\n' : 0;
}

bool isPlainSpace(const TextCell& cell) {
    return cell.character == ' ' && !cell.isInset();
}

/// Makes each Line a Wrap or a Break.
void decideLines(Passage& passage) {
    std::vector<std::string> lines(1);
    std::vector<Inset*> ends;
    for (const TextCell& cell : passage.cells) {
        if (cell.character == '\n' && cell.isInset()) {
            ends.push_back(&passage.insets[cell.inset]);
            lines.emplace_back();
        } else if (cell.character != 0) {
            lines.back() += utf8Of(cell.character);
        }
    }
    if (std::ranges::count(ends, Inset::Kind::Line, &Inset::kind) == 0) return;
    const std::vector<bool> runsOn = findRunOns(lines);
    for (std::size_t i = 0; i < ends.size(); ++i)
        if (ends[i]->kind == Inset::Kind::Line)
            ends[i]->kind = runsOn[i] ? Inset::Kind::Wrap : Inset::Kind::Break;
}

}  // namespace

void refuseNesting() {
    throw Error("is nested deeper than the limit of {} levels", deepestNesting);
}

void PassageBuilder::open(Mark mark) {
    if (starts_.size() >= deepestNesting) refuseNesting();
    if (mark.key.empty()) mark.key = mark.open;
    mark.parent = mark_;
    starts_.push_back(passage_.cells.size());
    mark_ = static_cast<int>(passage_.marks.size());
    if (!mark.isUnique) {
        mark_ = known_.try_emplace({mark.parent, mark.key}, mark_).first->second;
    } else if (mark.holdsOnlyText && !passage_.cells.empty()) {
        const Mark& last = passage_.marks[passage_.cells.back().mark];
        if (last.parent == mark.parent && last.key == mark.key) mark_ = passage_.cells.back().mark;
    }
    if (mark_ == std::ssize(passage_.marks)) passage_.marks.push_back(std::move(mark));
}

void PassageBuilder::close() {
    if (starts_.empty()) return;
    // An empty element may be the target of a link.
    if (starts_.back() == passage_.cells.size() && !passage_.marks[mark_].holdsOnlyText)
        add({Inset::Kind::Opening});
    starts_.pop_back();
    mark_ = passage_.marks[mark_].parent;
}

void PassageBuilder::addCell(char32_t character, int inset) {
    if (passage_.cells.size() >= mostParagraphCharacters)
        throw Error("has a paragraph over the limit of {} million characters",
                    mostParagraphCharacters / 1'000'000);
    passage_.cells.push_back({character, mark_, inset});
    last_ = character;
}

void PassageBuilder::addCharacter(char32_t character) {
    if (character == objectCharacter)
        add({.markup = utf8Of(character), .isText = true});
    else if (character != 0)
        addCell(character, -1);
}

void PassageBuilder::addText(std::string_view text) {
    for (std::size_t at = 0; at < text.size();) addCharacter(nextCharacter(text, at));
}

void PassageBuilder::addCollapsed(std::string_view text) {
    for (std::size_t at = 0; at < text.size();) {
        const char32_t character = nextCharacter(text, at);
        if (!isBlank(character) || last_ != ' ') addCharacter(isBlank(character) ? ' ' : character);
    }
}

void PassageBuilder::addLines(std::string_view text, const std::string& lineFeed) {
    for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;
         text.remove_prefix(end + 1)) {
        addText(text.substr(0, end));
        add({.kind = Inset::Kind::Line, .markup = lineFeed, .shown = "\n", .isText = true});
    }
    addText(text);
}

void PassageBuilder::add(Inset inset) {
    // A model does better with one stand-in than with a row of them.
    if (const TextCell last = passage_.cells.empty() ? TextCell{} : passage_.cells.back();
        inset.kind == Inset::Kind::Object && last.character == objectCharacter && last.mark == mark_ &&
        !inset.isText && !passage_.insets.back().isText) {
        passage_.insets.back().markup += inset.markup;
        passage_.insets.back().shown += inset.shown;
        passage_.insets.back().mayRepeat &= inset.mayRepeat;
        return;
    }
    addCell(characterFor(inset.kind), static_cast<int>(passage_.insets.size()));
    passage_.insets.push_back(std::move(inset));
}

void PassageBuilder::settleLines() {
    decideLines(passage_);
    const TextCells cells = std::exchange(passage_.cells, {});
    TextCells& settled = passage_.cells;
    settled.reserve(cells.size());
    bool isAfterWrap = false;
    for (const TextCell& cell : cells) {
        if (isAfterWrap && isPlainSpace(cell)) continue;
        isAfterWrap = cell.isInset() && passage_.insets[cell.inset].kind == Inset::Kind::Wrap;
        while (isAfterWrap && !settled.empty() && isPlainSpace(settled.back())) settled.pop_back();
        settled.push_back(cell);
        if (isAfterWrap) settled.back().character = ' ';
    }
}

/// An inset stands outside any run, but the spaces and words that come to lie beside it need a font.
void PassageBuilder::lendLooksToInsets() {
    TextCells& cells = passage_.cells;
    const auto lend = [&](const TextCell& from, TextCell& to) {
        if (to.isInset() && passage_.isRunIn(from.mark, to.mark)) to.mark = from.mark;
    };
    for (std::size_t i = 1; i < cells.size(); ++i) lend(cells[i - 1], cells[i]);
    for (std::size_t i = cells.size(); i-- > 1;) lend(cells[i], cells[i - 1]);
}

Passage PassageBuilder::finish() {
    while (!starts_.empty()) close();
    if (!passage_.insets.empty()) {
        settleLines();
        lendLooksToInsets();
    }
    for (const TextCell& cell : passage_.cells) {
        if (cell.character != 0) passage_.text += utf8Of(cell.character);
        passage_.isFormatted |= cell.character == 0 || cell.mark != passage_.cells.front().mark;
    }
    return std::move(passage_);
}

Passage passageOf(std::string_view text) {
    PassageBuilder builder;
    builder.addText(text);
    return builder.finish();
}

}  // namespace dragoman
