#include "engine/documents/filters/subtitles/cue_translator.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include "engine/documents/filters/subtitles/cue_reader.h"
#include "engine/documents/filters/subtitles/line_fitting.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// In seconds. After a pause a capital starts another sentence, and after a long one any word does.
constexpr double pause = 3;
constexpr double longPause = 6;
constexpr std::size_t usualLineWidth = 42;

const RE2& timestampTag() {
    static const RE2 pattern(R"(<[\d:]+\.\d+>)");
    return pattern;
}

/// The text of a cue without the dots that show a sentence to run on. They stand inside any tags.
struct DottedText {
    std::string text;
    std::string opening;
    std::string closing;

    DottedText(std::string_view source, bool goesOn) : text(source) {
        static const RE2 start(R"re(^(?:<[^<>]*>)*((?:\.{2,}|…) ?))re");
        static const RE2 end(R"re([^.… ]( ?(?:\.{2,}|…))(?:<[^<>]*>)*$)re");
        const auto take = [&](const RE2& pattern, std::string& dots) {
            re2::StringPiece found;
            if (!RE2::PartialMatch(text, pattern, &found)) return;
            dots = std::string(found);
            text.erase(found.data() - text.data(), found.size());
        };
        take(start, opening);
        if (goesOn) take(end, closing);
    }

    std::string around(std::string share) const {
        static const RE2 start(R"re(^((?:<[^<>]*>)*))re");
        static const RE2 end(R"re([,;:.…]*((?:<[^<>]*>)*)[,;:.…]*$)re");
        if (!closing.empty()) RE2::Replace(&share, end, closing + "\\1");
        if (!opening.empty()) RE2::Replace(&share, start, "\\1" + opening);
        return share;
    }
};

/// With no blank line, which would end the cue, and with its timestamps in the order of the source.
std::string tidied(std::string_view share, std::string_view source, const std::string& lineBreak) {
    const std::string lines = replaced(share, lineBreak, "\n");
    std::string text;
    for (const TextSpan& line : splitLines(lines))
        if (const std::string_view words = trimmed(line.in(lines)); !words.empty())
            text.append(text.empty() ? "" : lineBreak).append(words);
    std::string ordered;
    std::string_view rest = text;
    for (re2::StringPiece ours, theirs;
         timestampTag().Match(rest, 0, rest.size(), RE2::UNANCHORED, &ours, 1) &&
         timestampTag().Match(source, 0, source.size(), RE2::UNANCHORED, &theirs, 1);) {
        ordered.append(rest.data(), ours.data()).append(theirs.data(), theirs.size());
        rest.remove_prefix(ours.end() - rest.data());
        source.remove_prefix(theirs.end() - source.data());
    }
    return replaced(ordered.append(rest), "-->", "->");
}

class CueTranslator {
public:
    CueTranslator(Rewriter& file, CueSyntax syntax, Pass& pass)
        : file_(file), text_(file.source()), syntax_(syntax), pass_(pass) {}

    void run(std::span<const Cue> cues) {
        for (const Cue& cue : cues) {
            reader_.noteWordsOf(cue.text.in(text_));
            maxWidth_ = std::max(maxWidth_, widthOfCue(std::string(cue.lead).append(cue.text.in(text_))));
        }
        for (std::size_t first = 0, end = 1; first < cues.size(); first = end++) {
            while (end < cues.size() && mayGoOn(cues[end - 1], cues[end])) ++end;
            translate(cues.subspan(first, end - first));
        }
    }

private:
    bool mayGoOn(const Cue& cue, const Cue& next) const {
        const auto isAlone = [&](const Cue& each) {
            return each.standsAlone || RE2::PartialMatch(each.text.in(text_), timestampTag());
        };
        const std::string before = withoutTags(cue.text.in(text_));
        const std::string_view after = next.text.in(text_);
        const double silence = next.start - cue.end;
        if (next.voice != cue.voice || isAlone(cue) || isAlone(next) || silence >= longPause ||
            next.start < cue.start || startsTurn(std::string(next.lead).append(after)) ||
            isOneOf(characterBefore(before, before.size()), U"])♪"))
            return false;
        const DottedText dotted(withoutTags(after), false);
        const bool trailsOff = !DottedText(before, true).closing.empty();
        if (isLower(characterAt(dotted.text, 0)) || (trailsOff && !dotted.opening.empty())) return true;
        return silence < pause && hasLetter(before) && !trailsOff &&
               (before.ends_with(',') || !reader_.startsSentence(dotted.text));
    }

    std::string lineBreakOf(std::string_view source) const {
        return syntax_ == CueSyntax::SubStation || contains(source, "\\N") ? "\\N" : "\n";
    }

    void show(const Cue& cue, std::string shown) {
        const std::string_view source = cue.text.in(text_);
        if (shown == source) return;
        const std::string lineBreak = lineBreakOf(source);
        if (!cue.rolls && widthOfCue(std::string(cue.lead) + shown) > maxWidth_)
            shown = withFittedLines(shown, cue.lead, lineBreak, maxWidth_);
        const auto put = [&](TextSpan place, const std::string& text) {
            const std::string_view lead =
                cue.lead.find_first_of("<{") == std::string_view::npos ? cue.lead : "";
            file_.replace(place, pass_.isBilingual
                                     ? fmt::format("{}{}{}{}", place.in(text_), lineBreak, lead, text)
                                     : text);
        };
        put(cue.text, shown);
        for (const TextSpan& repeat : cue.repeats)
            put(repeat, repeat.in(text_) == source ? shown : withoutTags(shown));
    }

    void translate(std::span<const Cue> cues) {
        PassageBuilder builder;
        std::vector<DottedText> sources;
        for (const Cue& cue : cues) {
            if (!sources.empty()) builder.add({InlineObject::Kind::Wrap});
            reader_.add(sources.emplace_back(cue.text.in(text_), &cue != &cues.back()).text, builder);
        }
        Passage passage = builder.finish();
        const std::optional<TextCells> cells = pass_.translate(passage);
        if (!cells) return;
        const auto endsCue = [&](const TextCell& cell) {
            return cell.character == ' ' && cell.isInlineObject() &&
                   passage.inlineObjects[cell.inlineObject].markup.empty();
        };
        auto begin = cells->begin();
        std::string shown;
        for (std::size_t i = 0; i < cues.size(); ++i) {
            const auto end = std::find_if(begin, cells->end(), endsCue);
            const std::string& source = sources[i].text;
            // Where a translation has fewer words than cues, its last words stay on the screen.
            if (std::string share =
                    tidied(written(passage, {begin, end}, reader_.dialect()), source, lineBreakOf(source));
                !withoutTags(share).empty())
                shown = std::move(share);
            else if (shown.empty() || withoutTags(source).empty())
                shown = source;
            show(cues[i], sources[i].around(shown));
            begin = end == cells->end() ? end : end + 1;
        }
    }

    Rewriter& file_;
    std::string_view text_;
    CueSyntax syntax_;
    Pass& pass_;
    CueReader reader_{syntax_, text_, pass_.givenLanguage};
    std::size_t maxWidth_ = usualLineWidth;
};

}  // namespace

void translateCues(Rewriter& file, std::span<const Cue> cues, CueSyntax syntax, Pass& pass) {
    CueTranslator(file, syntax, pass).run(cues);
}

}  // namespace dragoman
