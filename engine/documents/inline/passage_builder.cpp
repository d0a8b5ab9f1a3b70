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
    throw Error("is nested deeper than the limit of {} levels", maxNesting);
}

void PassageBuilder::open(InlineStyle style) {
    if (starts_.size() >= maxNesting) refuseNesting();
    if (style.key.empty()) style.key = style.open;
    style.parent = style_;
    starts_.push_back(passage_.cells.size());
    style_ = static_cast<int>(passage_.styles.size());
    if (!style.isUnique) {
        style_ = known_.try_emplace({style.parent, style.key}, style_).first->second;
    } else if (style.holdsOnlyText && !passage_.cells.empty()) {
        const InlineStyle& last = passage_.styles[passage_.cells.back().style];
        if (last.parent == style.parent && last.key == style.key) style_ = passage_.cells.back().style;
    }
    if (style_ == std::ssize(passage_.styles)) passage_.styles.push_back(std::move(style));
}

void PassageBuilder::close() {
    if (starts_.empty()) return;
    // An empty element may be the target of a link.
    if (starts_.back() == passage_.cells.size() && !passage_.styles[style_].holdsOnlyText)
        add({InlineObject::Kind::Opening});
    starts_.pop_back();
    style_ = passage_.styles[style_].parent;
}

void PassageBuilder::addCell(char32_t character, int inlineObject) {
    if (passage_.cells.size() >= maxParagraphCharacters)
        throw Error("has a paragraph over the limit of {} million characters",
                    maxParagraphCharacters / 1'000'000);
    passage_.cells.push_back({character, style_, inlineObject});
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
        last.style == style_ && !inlineObject.isText && !passage_.inlineObjects.back().isText) {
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
        if (to.isInlineObject() && passage_.isRunIn(from.style, to.style)) to.style = from.style;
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
        passage_.isFormatted |= cell.character == 0 || cell.style != passage_.cells.front().style;
    }
    return std::move(passage_);
}

Passage passageOf(std::string_view text) {
    PassageBuilder builder;
    builder.addText(text);
    return builder.finish();
}

}  // namespace dragoman
