#include <re2/re2.h>

#include <array>

#include "engine/documents/filters/filters.h"
#include "engine/support/error.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// After so long a silence, a capital starts another sentence whatever came before.
constexpr double longPauseSeconds = 3;

struct Cue {
    double start = 0;
    double end = 0;
    std::string_view lead;  // the position, voice or dash that it starts with
    TextSpan text;
};

const RE2& timestampTag() {
    static const RE2 pattern(R"(<[\d:]+\.\d+>)");
    return pattern;
}

std::size_t leadLength(std::string_view line) {
    static const RE2 lead(R"re(^((?:\s|\{\\[^}]*\}|<v[ .][^>]*>|[-–—]|>>|&gt;&gt;)*))re");
    re2::StringPiece found;
    RE2::PartialMatch(line, lead, &found);
    return found.size();
}

std::string withoutTags(std::string_view text) {
    static const RE2 tag(R"re(<[^<>]*>|\{\\[^}]*\})re");
    std::string plain(text);
    RE2::GlobalReplace(&plain, tag, "");
    return std::string(trimmed(plain));
}

bool startsTurn(std::string_view text) {
    const std::string plain = withoutTags(text);
    return isOneOf(characterAt(plain, 0), U"-–—>[(♪") || plain.starts_with("&gt;");
}

std::optional<Cue> timingOf(std::string_view line) {
    static const RE2 timing(
        R"(^\s*(?:(\d+):)?(\d+):(\d+)(?:[,.:](\d+))?\s*-->\s*(?:(\d+):)?(\d+):(\d+)(?:[,.:](\d+))?)");
    std::array<std::string, 8> parts;
    if (!RE2::PartialMatch(line, timing, parts.data(), &parts[1], &parts[2], &parts[3], &parts[4], &parts[5],
                           &parts[6], &parts[7]))
        return {};
    const auto secondsAt = [&](std::size_t first) {
        const auto number = [&](std::size_t i) { return std::strtod(parts[first + i].c_str(), nullptr); };
        return 3600 * number(0) + 60 * number(1) + number(2) + number(3) / 1000;
    };
    return Cue{secondsAt(0), secondsAt(4)};
}

std::vector<Cue> cuesOf(std::string_view text) {
    const std::vector<TextSpan> lines = splitLines(text);
    const auto isTiming = [&](std::size_t i) {
        return i < lines.size() && contains(lines[i].in(text), "-->") && timingOf(lines[i].in(text));
    };
    std::vector<Cue> cues;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (!isTiming(i)) {
            if (contains(lines[i].in(text), "-->") && isDigit(characterAt(text, lines[i].begin)))
                throw Error("has a timing that cannot be read, on line {}", i + 1);
            continue;
        }
        Cue& cue = cues.emplace_back(*timingOf(lines[i].in(text)));
        for (; i + 1 < lines.size() && !isTiming(i + 1); ++i) {
            const std::string_view line = lines[i + 1].in(text);
            // Some files have no blank line before the number of the next cue.
            if (line.empty() || (isTiming(i + 2) && !hasLetter(line))) break;
            cue.text = cue.text.with(TextSpan::of(trimmed(line), text));
        }
        cue.lead = cue.text.in(text).substr(0, leadLength(cue.text.in(text)));
        cue.text.begin += cue.lead.size();
    }
    if (cues.empty() && !text.starts_with("WEBVTT") && !trimmed(text).empty())
        throw Error("has no subtitles: no line gives a timing");
    std::erase_if(cues, [](const Cue& cue) { return cue.text.empty(); });
    return cues;
}

class SubtitleFilter {
public:
    SubtitleFilter(std::string_view text, bool hasReferences, Pass& pass)
        : text_(text), rewriter_(text), hasReferences_(hasReferences), pass_(pass) {}

    std::string run() {
        const std::vector<Cue> cues = cuesOf(text_);
        for (const TextSpan& word : wordsOf(text_))
            if (isLower(characterAt(text_, word.begin))) smallWords_.emplace(word.in(text_));
        for (std::size_t first = 0, end = 1; first < cues.size(); first = end++) {
            while (end < cues.size() && mayGoOn(cues[end - 1], cues[end])) ++end;
            translate(std::span(cues).subspan(first, end - first));
        }
        static const RE2 language(R"(^WEBVTT.*\n(?:.+\n)*?(?i:lang(?:uage)?): *([\w-]+))");
        if (re2::StringPiece code; pass_.retags() && RE2::PartialMatch(text_, language, &code) &&
                                   !contains({text_.data(), code.data()}, "-->"))
            rewriter_.replace(TextSpan::of({code.data(), code.size()}, text_), pass_.direction.to);
        return rewriter_.result();
    }

private:
    bool mayGoOn(const Cue& cue, const Cue& next) const {
        const std::string before = withoutTags(cue.text.in(text_));
        const std::string_view after = next.text.in(text_);
        const bool isOtherVoice = contains(next.lead, "<v") && next.lead != cue.lead;
        const bool isTimed =
            RE2::PartialMatch(cue.text.in(text_), timestampTag()) || RE2::PartialMatch(after, timestampTag());
        if (isOtherVoice || isTimed || startsTurn(std::string(next.lead).append(after)) ||
            isOneOf(characterBefore(before, before.size()), U"])♪"))
            return false;
        const std::string words = withoutTags(after);
        if (isLower(characterAt(words, 0))) return true;
        return next.start - cue.end < longPauseSeconds && hasLetter(before) &&
               (before.ends_with(',') || !startsSentence(words));
    }

    /// With the name of a speaker, or with a capital that the word does not have elsewhere.
    bool startsSentence(std::string_view text) const {
        static const RE2 speaker(R"(^\p{Lu}[\p{Lu}. ]+:)");
        const std::string_view word = text.substr(0, skipForward(text, 0, isLetter));
        return RE2::PartialMatch(text, speaker) ||
               (hasAny(word, isLower) &&
                (smallWords_.contains(lowerCase(word)) || LanguageRules::of("en").starters.contains(word)));
    }

    void addText(std::string_view text, PassageBuilder& builder) {
        builder.addText(hasReferences_ ? unescaped(text, &spellings_) : std::string(text));
    }

    /// Returns the length of the markup that `rest` starts with.
    std::size_t addMarkup(std::string_view found, std::string_view rest, std::vector<std::string>& open,
                          PassageBuilder& builder) {
        using enum Inset::Kind;
        if (found == "\n") {
            const std::string_view line = rest.substr(1, rest.find('\n', 1) - 1);
            const bool isTurn = startsTurn(line) || line.starts_with("<v");
            const std::size_t lead = isTurn ? leadLength(line) : 0;
            builder.add({isTurn ? Break : Wrap, std::string(rest.substr(0, 1 + lead))});
            return 1 + lead;
        }
        const std::string end = "</" + std::string(found.substr(1, found.find_first_of(" .>") - 1)) + ">";
        if (!open.empty() && found == open.back()) {
            builder.close();
            open.pop_back();
        } else if (found.starts_with('<') && end != "</v>" && contains(rest.substr(0, longestTagged), end)) {
            builder.open({std::string(found), end});
            open.push_back(end);
        } else {
            builder.add({found == "</v>" ? Break : Opening, std::string(found)});
        }
        return found.size();
    }

    void addCue(std::string_view text, PassageBuilder& builder) {
        static const RE2 markup(R"re(\n|</?[a-zA-Z\d][^<>\n]*>|\{\\[^}\n]*\})re");
        std::vector<std::string> open;
        for (re2::StringPiece found; markup.Match(text, 0, text.size(), RE2::UNANCHORED, &found, 1);) {
            const std::size_t begin = found.data() - text.data();
            addText(text.substr(0, begin), builder);
            text.remove_prefix(
                begin + addMarkup(text.substr(begin, found.size()), text.substr(begin), open, builder));
        }
        addText(text, builder);
        for (; !open.empty(); open.pop_back()) builder.close();
    }

    /// With no blank line, which would end the cue, and with its timestamps in the order of the source.
    std::string tidied(std::string_view share, std::string_view source) const {
        std::string text;
        for (const TextSpan& line : splitLines(share))
            if (const std::string_view words = trimmed(line.in(share)); !words.empty())
                text.append(text.empty() ? "" : "\n").append(words);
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

    void translate(std::span<const Cue> cues) {
        PassageBuilder builder;
        for (const Cue& cue : cues) {
            if (&cue != cues.data()) builder.add({Inset::Kind::Wrap});
            addCue(cue.text.in(text_), builder);
        }
        Passage passage = builder.finish();
        const std::optional<TextCells> cells = pass_.translate(passage);
        if (!cells) return;
        const auto endsCue = [&](const TextCell& cell) {
            return cell.character == ' ' && cell.isInset() && passage.insets[cell.inset].markup.empty();
        };
        const Dialect dialect{[this](std::string_view text) {
            return hasReferences_ ? escapedContent(text, spellings_) : std::string(text);
        }};
        auto begin = cells->begin();
        std::string shown;
        for (const Cue& cue : cues) {
            const auto end = std::find_if(begin, cells->end(), endsCue);
            const std::string_view source = cue.text.in(text_);
            // Where a translation has fewer words than cues, its last words stay on the screen.
            if (std::string share = tidied(written(passage, {begin, end}, dialect), source);
                !withoutTags(share).empty())
                shown = std::move(share);
            else if (shown.empty() || withoutTags(source).empty())
                shown = source;
            if (shown != source)
                rewriter_.replace(
                    cue.text,
                    pass_.isBilingual
                        ? fmt::format("{}\n{}{}", source,
                                      cue.lead.find_first_of("<{") == std::string_view::npos ? cue.lead : "",
                                      shown)
                        : shown);
            begin = end == cells->end() ? end : end + 1;
        }
    }

    static constexpr std::size_t longestTagged = 4000;

    std::string_view text_;
    Rewriter rewriter_;
    bool hasReferences_;
    Pass& pass_;
    std::set<std::string> smallWords_;
    Spellings spellings_{{'>', contains(text_, "&gt;") ? "&gt;" : ">"}};
};

}  // namespace

std::string filterSubRip(std::string_view text, Pass& pass) {
    return SubtitleFilter(text, false, pass).run();
}

std::string filterWebVtt(std::string_view text, Pass& pass) {
    if (!text.starts_with("WEBVTT")) throw Error("is not WebVTT: it does not start with \"WEBVTT\"");
    return SubtitleFilter(text, true, pass).run();
}

}  // namespace dragoman
