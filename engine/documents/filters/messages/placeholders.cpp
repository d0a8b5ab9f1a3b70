#include "engine/documents/filters/messages/placeholders.h"

#include <re2/re2.h>

#include "engine/text/protected_spans.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

std::vector<TextSpan> placeholdersIn(std::string_view text, bool isPrintf) {
    static const RE2 strict(
        R"re(%(?:\d+\$|\([^()]*\))?[-+#0' ]*(?:\*|\d+)?(?:\.(?:\*|\d+))?(?:hh?|ll?|[Lqjzt])?(?:[a-zA-Z@%]|<\w+>)|\{[\w.\[\]]*(?:[:!][^{}\s]*)?\})re");
    static const RE2 lenient(
        R"re(%(?:\d+\$|\(\w+\))?[-+#0]?\d*(?:\.\d+)?(?:ll?|z)?(?:[sdifux]\b|@)|\{[\w.]*(?:[:!][^{}\s]*)?\})re");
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
      unnamed_(std::ranges::count_if(all_, isUnnamed)) {}

void Placeholders::addText(std::string_view text, PassageBuilder& builder) const {
    const std::vector<TextSpan> guarded = findProtectedSpans(text);
    const auto addPlain = [&](std::string_view plain) {
        // Some libraries put the forms of a plural side by side.
        for (std::size_t bar = 0; (bar = plain.find('|')) != std::string_view::npos;
             plain.remove_prefix(bar + 1)) {
            builder.addLines(plain.substr(0, bar), "\n");
            builder.add({Inset::Kind::Break, "|"});
        }
        builder.addLines(plain, "\n");
    };
    std::size_t done = 0;
    for (const TextSpan& span : placeholdersIn(text, syntax_.isPrintf)) {
        const TextSpan* around = spanAround(guarded, span.begin + 1);
        if (around != nullptr && around->end >= span.end && (unnamed_ < 2 || !isUnnamed(span.in(text))))
            continue;
        addPlain(TextSpan{done, span.begin}.in(text));
        builder.add(
            {.markup = std::string(span.in(text)), .shown = std::string(span.in(text)), .isText = true});
        done = span.end;
    }
    addPlain(text.substr(done));
}

bool Placeholders::areSameIn(std::string_view other) const {
    return sortedPlaceholders(other, syntax_.isPrintf) == all_;
}

bool Placeholders::settle(Passage& passage, const TextCells& translation) const {
    std::string text;
    std::vector<int> order;
    for (const TextCell& cell : translation) {
        const std::string piece = cell.isInset() ? passage.insets[cell.inset].shown : utf8Of(cell.character);
        if (cell.character == objectCharacter && isUnnamed(piece)) order.push_back(cell.inset);
        text += piece.empty() && cell.character != 0 ? " " : piece;
    }
    if (!areSameIn(text) || (syntax_.isPrintf && text.ends_with('%') && !text.ends_with("%%"))) return false;
    if (std::ranges::is_sorted(order)) return true;
    std::ranges::sort(order);
    for (std::size_t i = 0; i < order.size(); ++i) {
        std::string& markup = passage.insets[order[i]].markup;
        if (!syntax_.takesNumbers || !markup.starts_with('%') || markup.find('*') != std::string::npos)
            return false;
        markup.insert(1, std::to_string(i + 1) + "$");
    }
    return true;
}

}  // namespace dragoman
