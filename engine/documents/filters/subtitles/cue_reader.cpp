#include "engine/documents/filters/subtitles/cue_reader.h"

#include <re2/re2.h>

#include <array>

#include "engine/documents/markup/tag.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

using enum InlineObject::Kind;

// How far ahead the end of a tag is looked for.
constexpr std::size_t maxTaggedLength = 4000;

/// SubStation's tags, which SubRip files borrow. {\i1} and {\i0} stay around their words.
InlineObject objectOfOverride(std::string_view tag) {
    static const RE2 look(R"re(\{\\([ibus])(\d*)\})re");
    std::string name;
    std::string value;
    if (!RE2::FullMatch(tag, look, &name, &value))
        return {isAmong(tag, R"({\r} {\c} {\1c})") ? Closing : Opening, std::string(tag)};
    return {
        .kind = value.empty() || value == "0" ? Closing : Opening, .markup = std::string(tag), .pair = name};
}

}  // namespace

CueReader::CueReader(CueSyntax syntax, std::string_view file, const std::string& language)
    : syntax_(syntax),
      rules_(LanguageRules::of(language)),
      spellings_{{'>', contains(file, "&gt;") ? "&gt;" : ">"}} {}

void CueReader::noteWordsOf(std::string_view cue) {
    const std::string text = withoutTags(cue);
    for (const TextSpan& span : wordsOf(text)) {
        const std::string_view word = span.in(text);
        const char32_t before = characterBefore(text, skipBack(text, span.begin, isSpace));
        if (isLower(characterAt(word, 0)))
            smallWords_.emplace(word);
        else if (hasAny(word, isLower) && (isLower(before) || before == ','))
            names_.insert(lowerCase(word));
    }
}

bool CueReader::startsSentence(std::string_view text) const {
    const std::string_view word = text.substr(0, skipForward(text, 0, isLetter));
    return hasAny(word, isLower) && (smallWords_.contains(lowerCase(word)) || rules_.starters.contains(word));
}

Dialect CueReader::dialect() const {
    return {[this](std::string_view text) {
        if (syntax_ == CueSyntax::WebVtt) return escapedContent(text, spellings_);
        if (syntax_ == CueSyntax::SubRip) return std::string(text);
        // Braces would hide their words, and have no escape.
        return replaced(replaced(replaced(text, "{", "("), "}", ")"), "\u00A0", "\\h");
    }};
}

void CueReader::addText(std::string_view text, PassageBuilder& builder) {
    builder.addText(syntax_ == CueSyntax::WebVtt ? unescaped(text, &spellings_)
                                                 : replaced(text, "\\h", "\u00A0"));
    if (text = trimmed(text); text.empty()) return;
    startsLine_ = false;
    isMidSentence_ = isLower(characterBefore(text, text.size()));
}

std::size_t CueReader::addLabel(std::string_view rest, PassageBuilder& builder) {
    const std::size_t length = labelLength(rest);
    if (length == 0) return 0;
    const std::string_view label = rest.substr(0, length);
    const std::size_t end = std::min(rest.find_first_not_of(' ', length + 1), rest.size());
    // A role is translated, and a name is not: MARK is no mark.
    const std::string word = lowerCase(label.substr(0, skipForward(label, 0, isLetter)));
    const bool isRole = rules_.roles.contains(word) || (smallWords_.contains(word) && !names_.contains(word));
    const std::size_t name = isRole ? 0 : std::min(label.find_first_of("(["), length);
    if (name > 0) builder.add({Break, std::string(label.substr(0, name))});
    addText(label.substr(name), builder);
    builder.add({Break, std::string(TextSpan{length, end}.in(rest))});
    startsLine_ = false;
    return end;
}

std::size_t CueReader::addLineBreak(std::string_view rest, std::size_t length, PassageBuilder& builder) {
    const std::string_view line = rest.substr(length, rest.find('\n', length) - length);
    // "Tell it to" may go on with "John: he knows."
    const std::string_view label = line.substr(0, labelLength(line));
    const bool isTurn = (!speakerTagOf(line).empty() && speakerTagOf(line) != speakerTag_) ||
                        (startsTurn(line) && !(isMidSentence_ && hasAny(label, isLower) && !hasLabel_));
    speakerTag_ = speakerTagOf(line);
    if (isTurn) length += prefixLength(line);
    builder.add({isTurn ? Break : Wrap, std::string(rest.substr(0, length))});
    startsLine_ = isTurn;
    return length;
}

void CueReader::addTag(std::string_view tag, std::string_view rest, PassageBuilder& builder) {
    if (tag.starts_with('{')) return builder.add(objectOfOverride(tag));
    const std::string end = "</" + std::string(tag.substr(1, tag.find_first_of(" .>") - 1)) + ">";
    if (!endTags_.empty() && tag == endTags_.back()) {
        builder.close();
        endTags_.pop_back();
    } else if (end != "</v>" && contains(rest.substr(0, maxTaggedLength), end)) {
        builder.open({.open = std::string(tag), .close = end, .emphasis = {end == "</b>", end == "</i>"}});
        endTags_.push_back(end);
    } else {
        builder.add({tag == "</v>" ? Break : Opening, std::string(tag)});
    }
}

void CueReader::add(std::string_view cue, PassageBuilder& builder) {
    static const std::string breaks = R"re((\n\s*|\\[Nn])|[.?!…]["'”»]?( +[-–—] ?)[\pL¿¡"]|)re";
    static const RE2 withTags(breaks + R"re(</?[a-zA-Z\d][^<>\n]*>|\{\\[^}\n]*\})re");
    static const RE2 withComments(breaks + R"re(\{[^}]*\})re");
    const RE2& markup = syntax_ == CueSyntax::SubStation ? withComments : withTags;
    startsLine_ = true;
    speakerTag_ = speakerTagOf(cue);
    hasLabel_ = labelLength(withoutTags(cue)) > 0;
    for (std::array<re2::StringPiece, 3> found;;) {
        if (startsLine_) cue.remove_prefix(addLabel(cue, builder));
        if (!markup.Match(cue, 0, cue.size(), RE2::UNANCHORED, found.data(), found.size())) break;
        const auto& [whole, lineBreak, dash] = found;
        const re2::StringPiece token = dash.empty() ? whole : dash;
        const TextSpan span = TextSpan::of({token.data(), token.size()}, cue);
        addText(cue.substr(0, span.begin), builder);
        cue.remove_prefix(span.begin);
        if (!dash.empty())
            builder.add({Break, std::string(dash)});
        else if (lineBreak.empty())
            addTag(cue.substr(0, span.size()), cue, builder);
        cue.remove_prefix(lineBreak.empty() ? span.size() : addLineBreak(cue, span.size(), builder));
    }
    addText(cue, builder);
    for (; !endTags_.empty(); endTags_.pop_back()) builder.close();
}

}  // namespace dragoman
