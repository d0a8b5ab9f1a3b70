#include "engine/documents/inline/passage_builder.h"

#include <utility>

#include "engine/text/unicode.h"
#include "platform/error.h"

namespace dragoman {
namespace {

bool isBlank(char32_t character) {
    return isOneOf(character, U" \t\r\n");
}

char32_t characterFor(InlineObject::Kind kind) {
    using enum InlineObject::Kind;
    return kind == Object ? objectCharacter : kind == Wrap ? ' ' : kind == Break || kind == Line ? '\n' : 0;
}

bool isPlainSpace(const TextCell& cell) {
    return cell.character == ' ' && !cell.isInlineObject();
}

/// Makes each Line a Wrap or a Break.
void decideLines(Passage& passage) {
    std::vector<std::string> lines(1);
    std::vector<InlineObject*> ends;
    for (const TextCell& cell : passage.cells) {
        if (cell.character == '\n' && cell.isInlineObject()) {
            ends.push_back(&passage.inlineObjects[cell.inlineObject]);
            lines.emplace_back();
        } else if (cell.character != 0) {
            lines.back() += utf8Of(cell.character);
        }
    }
    if (std::ranges::count(ends, InlineObject::Kind::Line, &InlineObject::kind) == 0) return;
    const std::vector<bool> runsOn = findRunOns(lines);
    for (std::size_t i = 0; i < ends.size(); ++i)
        if (ends[i]->kind == InlineObject::Kind::Line)
            ends[i]->kind = runsOn[i] ? InlineObject::Kind::Wrap : InlineObject::Kind::Break;
}

}  // namespace

void refuseNesting() {
    throw Error("is nested deeper than the limit of {} levels", deepestNesting);
}

void PassageBuilder::open(InlineStyle mark) {
    if (starts_.size() >= deepestNesting) refuseNesting();
    if (mark.key.empty()) mark.key = mark.open;
    mark.parent = mark_;
    starts_.push_back(passage_.cells.size());
    mark_ = static_cast<int>(passage_.marks.size());
    if (!mark.isUnique) {
        mark_ = known_.try_emplace({mark.parent, mark.key}, mark_).first->second;
    } else if (mark.holdsOnlyText && !passage_.cells.empty()) {
        const InlineStyle& last = passage_.marks[passage_.cells.back().mark];
        if (last.parent == mark.parent && last.key == mark.key) mark_ = passage_.cells.back().mark;
    }
    if (mark_ == std::ssize(passage_.marks)) passage_.marks.push_back(std::move(mark));
}

void PassageBuilder::close() {
    if (starts_.empty()) return;
    // An empty element may be the target of a link.
    if (starts_.back() == passage_.cells.size() && !passage_.marks[mark_].holdsOnlyText)
        add({InlineObject::Kind::Opening});
    starts_.pop_back();
    mark_ = passage_.marks[mark_].parent;
}

void PassageBuilder::addCell(char32_t character, int inlineObject) {
    if (passage_.cells.size() >= maxParagraphCharacters)
        throw Error("has a paragraph over the limit of {} million characters",
                    maxParagraphCharacters / 1'000'000);
    passage_.cells.push_back({character, mark_, inlineObject});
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
        add({.kind = InlineObject::Kind::Line, .markup = lineFeed, .shown = "\n", .isText = true});
    }
    addText(text);
}

void PassageBuilder::add(InlineObject inlineObject) {
    // A model does better with one placeholder than with a row of them.
    if (const TextCell last = passage_.cells.empty() ? TextCell{} : passage_.cells.back();
        inlineObject.kind == InlineObject::Kind::Object && last.character == objectCharacter &&
        last.mark == mark_ && !inlineObject.isText && !passage_.inlineObjects.back().isText) {
        passage_.inlineObjects.back().markup += inlineObject.markup;
        passage_.inlineObjects.back().shown += inlineObject.shown;
        passage_.inlineObjects.back().mayRepeat &= inlineObject.mayRepeat;
        return;
    }
    addCell(characterFor(inlineObject.kind), static_cast<int>(passage_.inlineObjects.size()));
    passage_.inlineObjects.push_back(std::move(inlineObject));
}

void PassageBuilder::settleLines() {
    decideLines(passage_);
    const TextCells cells = std::exchange(passage_.cells, {});
    TextCells& settled = passage_.cells;
    settled.reserve(cells.size());
    bool isAfterWrap = false;
    for (const TextCell& cell : cells) {
        if (isAfterWrap && isPlainSpace(cell)) continue;
        isAfterWrap = cell.isInlineObject() &&
                      passage_.inlineObjects[cell.inlineObject].kind == InlineObject::Kind::Wrap;
        while (isAfterWrap && !settled.empty() && isPlainSpace(settled.back())) settled.pop_back();
        settled.push_back(cell);
        if (isAfterWrap) settled.back().character = ' ';
    }
}

/// An inline object stands outside any run, but the spaces and words that come to lie beside it need a font.
void PassageBuilder::lendLooksToObjects() {
    TextCells& cells = passage_.cells;
    const auto lend = [&](const TextCell& from, TextCell& to) {
        if (to.isInlineObject() && passage_.isRunIn(from.mark, to.mark)) to.mark = from.mark;
    };
    for (std::size_t i = 1; i < cells.size(); ++i) lend(cells[i - 1], cells[i]);
    for (std::size_t i = cells.size(); i-- > 1;) lend(cells[i], cells[i - 1]);
}

Passage PassageBuilder::finish() {
    while (!starts_.empty()) close();
    if (!passage_.inlineObjects.empty()) {
        settleLines();
        lendLooksToObjects();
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
