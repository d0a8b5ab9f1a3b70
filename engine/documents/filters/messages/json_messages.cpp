#include <re2/re2.h>

#include <sstream>

#include "engine/documents/filters/filters.h"
#include "engine/documents/filters/messages/message.h"
#include "engine/documents/markup/rewriter.h"
#include "engine/support/json_file.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

/// A string that is a value, and no key.
struct Value {
    TextSpan span;  // with its quotes
    std::string text;
    std::string key;  // the nearest
    std::size_t object = 0;
    bool isMetadata = false;
};

/// The parser names no places, but it has read just past a string when it reports it.
std::vector<Value> valuesOf(std::string_view text) {
    struct Level {
        std::string key;
        std::size_t object = 0;
        bool isMetadata = false;
    };
    std::istringstream stream{std::string(text)};
    std::vector<Value> values;
    std::vector<Level> levels(1);
    std::size_t objects = 0;
    const auto note = [&](int depth, Json::parse_event_t event, const Json& parsed) {
        if (static_cast<std::size_t>(depth) >= maxNesting) refuseNesting();
        // ARB and JSON Schema start their own keys with these signs.
        const std::string& key = levels.back().key;
        const bool isMetadata = levels.back().isMetadata || key.starts_with('@') || key.starts_with('$');
        if (event == Json::parse_event_t::object_start) levels.push_back({"", ++objects, isMetadata});
        if (event == Json::parse_event_t::object_end) levels.pop_back();
        if (event == Json::parse_event_t::key) levels.back().key = parsed;
        if (event != Json::parse_event_t::value) return true;
        if (!parsed.is_string()) return false;
        const auto end = static_cast<std::size_t>(stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
        std::size_t begin = text.rfind('"', end - 2);
        while (begin > 0 && text[begin - 1] == '\\') begin = text.rfind('"', begin - 1);
        values.push_back({{begin, end}, parsed, key, levels.back().object, isMetadata});
        return false;
    };
    try {
        std::ignore = Json::parse(stream, note, true, true);
    } catch (const Json::parse_error& error) {
        if (error.byte > text.size()) throw Error("is cut short: its JSON ends too early");
        throw Error("is not valid JSON, on line {}",
                    1 + std::ranges::count(text.substr(0, error.byte - 1), '\n'));
    } catch (const Json::out_of_range&) {
        throw Error("holds a number that is too large");
    }
    return values;
}

/// Such as "type": "button", and not "type": "Type of room".
bool isForProgram(const Value& value) {
    static const RE2 key(
        "(?i:id|key|type|kind|url|href|src|path|icon|image|class|className|colou?r|code|slug|locale|lang"
        "|language|version|format|variant|status|role|permissions|scopes|content|example)"
        "|.*(?:_id|[a-z]Id|_key|_url|[a-z]Url)");
    return value.isMetadata || isAmong(value.text, "true false null") ||
           (!hasAny(value.text, isSpace) &&
            !(isUpper(characterAt(value.text, 0)) && hasAny(value.text, isLower)) &&
            value.text != value.key && RE2::FullMatch(value.key, key));
}

/// The catalogues of Chrome and FormatJS give each message a description, which is for translators.
void dropDescriptions(std::vector<Value>& values) {
    const auto isMessage = [](const Value& each) {
        return each.key == "message" || each.key == "defaultMessage";
    };
    const auto isNote = [](const Value& each) { return isAmong(each.key, "description content example id"); };
    if (std::ranges::any_of(values, isMessage) && std::ranges::all_of(values, [&](const Value& each) {
            return each.object > 1 && (isMessage(each) || isNote(each));
        }))
        std::erase_if(values, isNote);
}

}  // namespace

std::string filterJson(std::string_view text, Pass& pass) {
    if (trimmed(text).empty()) return std::string(text);
    std::vector<Value> values = valuesOf(text);
    dropDescriptions(values);
    AccessKeys accessKeys(false);
    for (const Value& value : values) accessKeys.note(value.text);
    const bool isAscii = contains(text, "\\u") && !hasAny(text, [](char32_t each) { return each > 0x7F; });
    Rewriter file(text);
    int spoiled = 0;
    for (const Value& value : values) {
        if (value.key == "@@locale" && pass.retags())
            file.replace(value.span, Json(replaced(pass.direction.to, "-", "_")).dump());
        if (isForProgram(value)) continue;
        const auto translation = translateMessage(value.text, {}, accessKeys, pass);
        spoiled += translation ? 0 : 1;
        if (translation && *translation != value.text)
            file.replace(value.span, Json(pass.isBilingual ? value.text + "\n" + *translation : *translation)
                                         .dump(-1, ' ', isAscii));
    }
    if (spoiled > 0)
        pass.notice(fmt::format(
            "{} of its messages stay untranslated, because their placeholders would not have worked",
            spoiled));
    return file.result();
}

bool holdsJsonMessages(std::string_view text) {
    const Json root = Json::parse(
        text, [](int depth, Json::parse_event_t, Json&) { return depth < 16; }, false, true);
    if (!root.is_object()) return false;
    const Json leaves = root.flatten();
    const auto isWords = [](const Json& leaf) {
        static const RE2 words(R"(^\p{Lu}\p{Ll}|\pL \pL|^\p{Lo})");
        return leaf.is_string() && RE2::PartialMatch(leaf.get_ref<const std::string&>(), words);
    };
    return 2 * static_cast<std::size_t>(std::ranges::count_if(leaves, isWords)) > leaves.size();
}

}  // namespace dragoman
