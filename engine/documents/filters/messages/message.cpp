#include "engine/documents/filters/messages/message.h"

#include <re2/re2.h>

#include "engine/text/unicode.h"

namespace dragoman {
namespace {

/// Such as "MMM d, yyyy", "h:mm AP", "F j, Y" or "%b %e". A program fills in each letter.
bool isDatePattern(std::string_view message) {
    static const RE2 literal("'[^']*'|\\[[^\\]]*\\]|\\\\.");
    static const RE2 field(
        "[a-zA-Z]|Do|AP|ap"
        "|(?:y{2,4}|Y{2,4}|M{2,4}|L{3,4}|d{2,4}|D{2,4}|E{2,4}|HH|hh|mm|ss|SSS|tt|z{2,4}|Z{2,3})+");
    std::string fields(message);
    RE2::GlobalReplace(&fields, literal, " ");
    const std::vector<TextSpan> words = wordsOf(fields);
    const auto isField = [&](const TextSpan& word) { return RE2::FullMatch(word.in(fields), field); };
    // One word may be "Do", or a unit.
    return std::ranges::all_of(words, isField) &&
           (words.size() > 1 || (words.size() == 1 && words[0].size() > 2)) &&
           std::ranges::any_of(fields, [](char each) { return isOneOf(each, U"yYMdHhjm"); });
}

}  // namespace

std::optional<std::string> translateMessage(std::string message, Placeholders::Syntax syntax,
                                            const AccessKeys& accessKeys, Pass& pass) {
    if (isDatePattern(message)) return message;
    const std::optional<std::size_t> key = accessKeys.find(message);
    const char sign = key ? message[*key] : '\0';
    if (key) message.erase(*key, 1);
    Placeholders placeholders(message, syntax);
    PassageBuilder builder;
    placeholders.addText(message, builder);
    Passage passage = builder.finish();
    const TextCells cells = pass.translate(passage).value_or(passage.cells);
    if (!placeholders.settle(passage, cells)) return {};
    std::string text = written(passage, cells, {});
    // gettext wants both to end in a line feed, or neither.
    while (text.ends_with('\n') && !message.ends_with('\n')) text.pop_back();
    return key ? withAccessKey(std::move(text), sign, characterAt(message, *key)) : text;
}

}  // namespace dragoman
