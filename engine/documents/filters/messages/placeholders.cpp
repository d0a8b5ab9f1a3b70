#include "engine/documents/filters/messages/placeholders.h"

#include <re2/re2.h>

#include "engine/documents/markup/references.h"
#include "engine/text/protected_spans.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

std::vector<TextSpan> placeholdersIn(std::string_view text, bool isPrintf) {
    static const RE2 strict(
        R"re(%(?:\d+\$)?#@\w+@|%(?:\d+\$|\([^()]*\))?[-+#0' ]*(?:\*|\d+)?(?:\.(?:\*|\d+))?(?:hh?|ll?|[Lqjzt])?(?:[a-zA-Z@%]|<\w+>)|\{[\w.\[\]]*(?:[:!][^{}\s]*)?\})re");
    static const RE2 lenient(
        R"re(%(?:\d+\$)?#@\w+@|%(?:\d+\$|\(\w+\))?[-+#0]?\d*(?:\.\d+)?(?:ll?|[qtz])?(?:[sdifux]\b|@)|\{[\w.]*(?:[:!][^{}\s]*)?\})re");
    std::vector<TextSpan> spans;
    for (re2::StringPiece found;
         (isPrintf ? strict : lenient)
             .Match(text, spans.empty() ? 0 : spans.back().end, text.size(), RE2::UNANCHORED, &found, 1);)
        spans.push_back(TextSpan::of({found.data(), found.size()}, text));
    return spans;
}

/// It is told from the others only by its place.
bool isUnnamed(std::string_view placeholder) {
    if (placeholder.starts_with('{')) return placeholder.size() > 1 && isOneOf(placeholder[1], U"}:!");
    return placeholder.starts_with('%') && placeholder != "%%" &&
           placeholder.find_first_of("$(") == std::string_view::npos;
}

std::vector<std::string> sortedPlaceholders(std::string_view text, bool isPrintf) {
    std::vector<std::string> found;
    for (const TextSpan& span : placeholdersIn(text, isPrintf))
        if (span.in(text) != "%%") found.emplace_back(span.in(text));
    std::ranges::sort(found);
    return found;
}

}  // namespace

Placeholders::Placeholders(std::string_view message, Syntax syntax)
    : syntax_(syntax),
      all_(sortedPlaceholders(message, syntax.isPrintf)),
      unnamed_(std::ranges::count_if(all_, isUnnamed)),
      structure_(
          [syntax](std::string_view text) {
              return syntax.isInXml ? escapedContent(text) : std::string(text);
          },
          unnamed_ > 1) {}

void Placeholders::addText(std::string_view text, PassageBuilder& builder) {
    structure_.add(text, builder, [&](std::string_view words) { addWords(words, builder); });
}

void Placeholders::addWords(std::string_view text, PassageBuilder& builder) const {
    const std::vector<TextSpan> guarded = findProtectedSpans(text);
    std::size_t done = 0;
    for (const TextSpan& span : placeholdersIn(text, syntax_.isPrintf)) {
        const TextSpan* around = spanAround(guarded, span.begin + 1);
        if (around != nullptr && around->end >= span.end && (unnamed_ < 2 || !isUnnamed(span.in(text))))
            continue;
        builder.addLines(TextSpan{done, span.begin}.in(text), "\n");
        builder.add({.markup = syntax_.isInXml ? escapedContent(span.in(text)) : std::string(span.in(text)),
                     .shown = std::string(span.in(text)),
                     .isText = true});
        done = span.end;
    }
    builder.addLines(text.substr(done), "\n");
}

bool Placeholders::areSameIn(std::string_view other) const {
    return sortedPlaceholders(other, syntax_.isPrintf) == all_;
}

bool Placeholders::settle(Passage& passage, const TextCells& translation) const {
    const auto textOf = [&](const TextCells& cells) {
        std::string text;
        for (const TextCell& cell : cells) {
            const std::string piece = cell.isInlineObject() ? passage.inlineObjects[cell.inlineObject].shown
                                                            : utf8Of(cell.character);
            text += piece.empty() && cell.character != 0 ? "\n" : piece;
        }
        return text;
    };
    const std::string text = textOf(translation);
    if (!Placeholders(textOf(passage.cells), syntax_).areSameIn(text) ||
        (syntax_.isPrintf && text.ends_with('%') && !text.ends_with("%%")))
        return false;
    std::vector<int> order;
    for (const TextCell& cell : translation)
        if (cell.character == objectCharacter && isUnnamed(passage.inlineObjects[cell.inlineObject].shown))
            order.push_back(cell.inlineObject);
    if (std::ranges::is_sorted(order)) return true;
    std::ranges::sort(order);
    for (std::size_t i = 0; i < order.size(); ++i) {
        std::string& markup = passage.inlineObjects[order[i]].markup;
        if (!syntax_.takesNumbers || !markup.starts_with('%') || markup.find('*') != std::string::npos)
            return false;
        markup.insert(1, std::to_string(i + 1) + "$");
    }
    return true;
}

}  // namespace dragoman
