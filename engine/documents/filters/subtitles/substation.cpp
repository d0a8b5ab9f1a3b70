// SubStation Alpha (SSA), and Advanced SubStation Alpha (ASS).
#include <re2/re2.h>

#include "engine/documents/filters/filters.h"
#include "engine/documents/filters/subtitles/cue_translator.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"
#include "platform/error.h"

namespace dragoman {
namespace {

/// At most `maxCount`, since the last field may hold commas.
std::vector<std::string_view> fieldsOf(std::string_view line, std::size_t maxCount) {
    std::vector<std::string_view> fields;
    line.remove_prefix(line.find(':') + 1);
    for (std::size_t end = 0;
         fields.size() + 1 < maxCount && (end = line.find(',')) != std::string_view::npos;
         line.remove_prefix(end + 1))
        fields.push_back(trimmed(line.substr(0, end)));
    fields.push_back(trimmed(line));
    return fields;
}

/// Its text is empty if the line draws a shape.
Cue cueOf(const std::vector<std::string_view>& fields, const std::vector<std::string_view>& names,
          std::string_view file) {
    static const RE2 draws(R"re(\{[^}]*\\p[1-9])re");
    static const RE2 isPlacedOrSung(R"re(\{[^}]*\\(?:pos\(|move\(|[kK][fo]?\d))re");
    Cue cue;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const std::string name = lowerCase(names[i]);
        if (name == "start") cue.start = secondsOf(fields[i]);
        if (name == "end") cue.end = secondsOf(fields[i]);
        if (isAmong(name, "style name actor")) cue.voice.append(fields[i]).append(",");
    }
    cue.standsAlone = RE2::PartialMatch(fields.back(), isPlacedOrSung);
    if (!RE2::PartialMatch(fields.back(), draws)) cue.setText(fields.back(), file);
    return cue;
}

}  // namespace

std::string filterSubStation(std::string_view text, Pass& pass) {
    constexpr std::size_t maxFields = 100;
    // Players assume these where the file names none.
    std::vector<std::string_view> names = fieldsOf(
        "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text", maxFields);
    std::vector<Cue> cues;
    bool isInEvents = false;
    bool hasEvents = false;
    std::size_t number = 0;
    for (const TextSpan& span : splitLines(text)) {
        const std::string_view line = trimmed(span.in(text));
        ++number;
        if (line.starts_with('[')) isInEvents = equalsIgnoringCase(line, "[Events]");
        if (!isInEvents) continue;
        hasEvents = true;
        if (line.starts_with("Format:")) names = fieldsOf(line, maxFields);
        if (!line.starts_with("Dialogue:")) continue;
        const std::vector<std::string_view> fields = fieldsOf(line, names.size());
        if (fields.size() < names.size() || !equalsIgnoringCase(names.back(), "Text"))
            throw Error("has a dialogue that does not end in a Text field, on line {}", number);
        if (Cue cue = cueOf(fields, names, text); !cue.text.empty()) cues.push_back(std::move(cue));
    }
    if (!hasEvents && !trimmed(text).empty()) throw Error("has no subtitles: it lacks the section [Events]");
    Rewriter file(text);
    translateCues(file, cues, CueSyntax::SubStation, pass);
    return file.result();
}

}  // namespace dragoman
