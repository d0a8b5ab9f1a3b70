// SubRip, and WebVTT, which grew out of it.
#include <re2/re2.h>

#include "engine/documents/filters/filters.h"
#include "engine/documents/filters/subtitles/cue_translator.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"
#include "platform/error.h"

namespace dragoman {
namespace {

// In seconds. Rolling captions follow each other at once, and keep few lines on the screen.
constexpr double maxRollingGap = 0.5;
constexpr std::size_t maxRollingLines = 4;

std::optional<Cue> timingOf(std::string_view line) {
    static const RE2 timing(R"(^\s*(\d+(?::\d+){1,2}(?:[,.:]\d+)?)\s*-->\s*(\d+(?::\d+){1,2}(?:[,.:]\d+)?))");
    std::string start;
    std::string end;
    if (!contains(line, "-->") || !RE2::PartialMatch(line, timing, &start, &end)) return {};
    return Cue{secondsOf(start), secondsOf(end)};
}

/// A cue as the file has it.
struct Block {
    Cue timing;
    std::vector<std::string_view> lines;
};

std::vector<Block> blocksOf(std::string_view text, CueSyntax syntax, Pass& pass) {
    const std::vector<TextSpan> lines = splitLines(text);
    std::vector<Block> blocks;
    bool isPastBlank = false;
    bool isNote = false;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const std::string_view line = trimmed(lines[i].in(text));
        if (const std::optional<Cue> timing = timingOf(line)) {
            blocks.push_back({*timing});
            isPastBlank = isNote = false;
            continue;
        }
        if (contains(line, "-->") && isDigit(characterAt(line, 0)) && (blocks.empty() || isPastBlank))
            throw Error("has a timing that cannot be read, on line {}", i + 1);
        isPastBlank |= lines[i].empty();
        // Some files have no blank line before the number of the next cue.
        const bool isName =
            (isPastBlank || !hasLetter(line)) && i + 1 < lines.size() && timingOf(lines[i + 1].in(text));
        if (blocks.empty() || line.empty() || isName || (isPastBlank && !hasLetter(line))) continue;
        // A blank line ends a cue of WebVTT. Players of SubRip read on.
        if (!isPastBlank || syntax == CueSyntax::SubRip) {
            blocks.back().lines.push_back(line);
            continue;
        }
        if (lines[i - 1].empty()) isNote = line.starts_with("NOTE") || line == "STYLE" || line == "REGION";
        if (!isNote)
            pass.notice("has text outside its cues, which players do not show, and which stays as it is");
    }
    if (blocks.empty() && syntax == CueSyntax::SubRip && !trimmed(text).empty())
        throw Error("has no subtitles: no line gives a timing");
    std::erase_if(blocks, [](const Block& block) { return block.lines.empty(); });
    return blocks;
}

/// How many lines at the start of a block were the last of the one before.
std::size_t repeatedLines(const Block& before, const Block& block) {
    if (std::abs(block.timing.start - before.timing.end) > maxRollingGap) return 0;
    std::size_t count = std::min({before.lines.size(), block.lines.size(), maxRollingLines});
    while (count > 0 &&
           !std::ranges::equal(std::span(before.lines).last(count), std::span(block.lines).first(count), {},
                               withoutTags, withoutTags))
        --count;
    return count;
}

std::vector<Cue> cuesOf(const std::vector<Block>& blocks, std::string_view text) {
    std::vector<std::size_t> repeats(blocks.size() + 1);
    for (std::size_t i = 1; i < blocks.size(); ++i) repeats[i] = repeatedLines(blocks[i - 1], blocks[i]);
    // A cue that is only said twice does not roll.
    bool rolls = false;
    for (std::size_t i = 1; i < blocks.size(); ++i)
        rolls |= repeats[i] > 0 && repeats[i] < std::max(blocks[i - 1].lines.size(), blocks[i].lines.size());
    std::vector<Cue> cues;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        const auto cueOf = [&](std::string_view first, std::string_view last) {
            Cue cue = blocks[i].timing;
            cue.setText(TextSpan::of(first, text).with(TextSpan::of(last, text)).in(text), text);
            cue.voice = contains(cue.lead, "<v") || cues.empty() ? std::string(cue.lead) : cues.back().voice;
            return cue;
        };
        const std::vector<std::string_view>& lines = blocks[i].lines;
        if (!rolls || repeats[i] + repeats[i + 1] == 0) {
            cues.push_back(cueOf(lines.front(), lines.back()));
            continue;
        }
        for (std::size_t k = 0; k < lines.size(); ++k) {
            Cue cue = cueOf(lines[k], lines[k]);
            cue.rolls = cue.standsAlone = true;
            if (k < repeats[i])
                cues[cues.size() - repeats[i] + k].repeats.push_back(cue.text);
            else
                cues.push_back(std::move(cue));
        }
    }
    std::erase_if(cues, [](const Cue& cue) { return cue.text.empty(); });
    return cues;
}

}  // namespace

std::string filterSubRip(std::string_view text, Pass& pass) {
    Rewriter file(text);
    translateCues(file, cuesOf(blocksOf(text, CueSyntax::SubRip, pass), text), CueSyntax::SubRip, pass);
    return file.result();
}

std::string filterWebVtt(std::string_view text, Pass& pass) {
    if (!text.starts_with("WEBVTT")) throw Error("is not WebVTT: it does not start with \"WEBVTT\"");
    Rewriter file(text);
    translateCues(file, cuesOf(blocksOf(text, CueSyntax::WebVtt, pass), text), CueSyntax::WebVtt, pass);
    static const RE2 language(R"(^WEBVTT.*\n(?:.+\n)*?(?i:lang(?:uage)?): *([\w-]+))");
    if (re2::StringPiece code; pass.retags() && RE2::PartialMatch(text, language, &code) &&
                               !contains({text.data(), code.data()}, "-->"))
        file.replace(TextSpan::of({code.data(), code.size()}, text), pass.direction.to);
    return file.result();
}

}  // namespace dragoman
