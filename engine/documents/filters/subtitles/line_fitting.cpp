#include "engine/documents/filters/subtitles/line_fitting.h"

#include <re2/re2.h>

#include "engine/documents/filters/subtitles/cue.h"
#include "engine/segmentation/layout.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

/// What no line break may part, with the space before it.
struct Word {
    std::string_view text;
    std::size_t width = 0;
};

std::vector<Word> wordsOfTurn(std::string_view turn) {
    std::vector<Word> words;
    std::size_t begin = 0;
    const auto cutAt = [&](std::size_t end) {
        const std::string_view text = TextSpan{begin, end}.in(turn);
        words.push_back({text, widthOfCue(text)});
        begin = end;
    };
    char32_t last = 0;
    for (std::size_t at = 0; at < turn.size();) {
        const std::size_t here = at;
        const char32_t each = nextCharacter(turn, at);
        if (each == '<' || each == '{') {
            at = std::max(at, turn.find(each == '<' ? '>' : '}', at) + 1);
            continue;
        }
        // A dash stays with its speaker, and French keeps its spaced marks with their word.
        const bool isGap = each == ' ' && last != '-' && !isOneOf(characterAt(turn, at), U"?!:;»");
        if (last != 0 && (isGap || (isUnspaced(last) && isUnspaced(each) && isLetter(each)))) cutAt(here);
        last = each;
    }
    cutAt(turn.size());
    return words;
}

std::vector<std::string> filled(const std::vector<Word>& words, std::size_t indent, std::size_t maxWidth) {
    std::vector<std::string> lines;
    std::size_t width = 0;
    for (const Word& word : words) {
        width += word.width + (word.text.starts_with(' ') ? 1 : 0);
        if (lines.empty() || width > maxWidth) {
            width = word.width + (lines.empty() ? indent : 0);
            lines.emplace_back(trimmed(word.text));
        } else {
            lines.back() += word.text;
        }
    }
    return lines;
}

std::vector<std::string> evenLines(std::string_view turn, std::size_t indent, std::size_t maxWidth) {
    const std::vector<Word> words = wordsOfTurn(turn);
    const std::size_t count = filled(words, indent, maxWidth).size();
    std::size_t narrowest = 0;
    while (narrowest + 1 < maxWidth) {
        const std::size_t middle = (narrowest + maxWidth) / 2;
        (filled(words, indent, middle).size() <= count ? maxWidth : narrowest) = middle;
    }
    return filled(words, indent, maxWidth);
}

/// The lines of each speaker, with line feeds between them.
std::vector<std::string> turnsOf(std::string_view text, std::size_t maxWidth) {
    static const RE2 secondSpeaker(R"re(([.?!…]\S*) +([-–—] ?\pL))re");
    std::string lines(text);
    if (widthOfCue(lines) > maxWidth) RE2::GlobalReplace(&lines, secondSpeaker, "\\1\n\\2");
    std::vector<std::string> turns;
    for (const TextSpan& span : splitLines(lines)) {
        const std::string_view line = span.in(lines);
        if (turns.empty() || startsTurn(line) ||
            (!speakerTagOf(line).empty() && speakerTagOf(line) != speakerTagOf(turns.back())))
            turns.emplace_back(line);
        else
            turns.back().append("\n").append(line);
    }
    return turns;
}

std::string inOneLine(std::string_view turn) {
    std::string joined;
    for (const TextSpan& line : splitLines(turn)) {
        const bool isTight = joined.empty() || isUnspaced(characterAt(turn, line.begin));
        joined.append(isTight ? "" : " ").append(line.in(turn));
    }
    return joined;
}

}  // namespace

std::size_t widthOfCue(std::string_view text) {
    static const RE2 reference(R"(&#?\w+;)");
    std::string plain = withoutTags(text);
    RE2::GlobalReplace(&plain, reference, "&");
    std::size_t width = 0;
    for (const TextSpan& line : splitLines(plain)) width = std::max(width, widthOf(line.in(plain)));
    return width;
}

std::string withFittedLines(std::string_view text, std::string_view lead, std::string_view lineBreak,
                            std::size_t maxWidth) {
    std::size_t indent = widthOfCue(std::string(lead) + "x") - 1;
    std::string result;
    for (const std::string& turn : turnsOf(replaced(text, lineBreak, "\n"), maxWidth)) {
        const bool fits = widthOfCue(std::string(indent, 'x') + turn) <= maxWidth;
        for (const std::string& line :
             fits ? std::vector{turn} : evenLines(inOneLine(turn), indent, maxWidth))
            result.append(result.empty() ? "" : "\n").append(line);
        indent = 0;
    }
    return replaced(result, "\n", lineBreak);
}

}  // namespace dragoman
