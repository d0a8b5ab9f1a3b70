#include "engine/segmentation/segments.h"

#include <unicode/uchar.h>

#include <tuple>
#include <utility>

#include "engine/segmentation/sentence_ends.h"
#include "engine/text/protected_spans.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// By weight. Models are trained on sentences, and start to drop clauses well before their hard limit.
constexpr double maxSegmentLength = 420;
constexpr double minClauseLength = 24;
// Without punctuation a segment is many sentences, as in dictation, and models lose their way far sooner.
constexpr double maxRunOnLength = 200;
constexpr double maxRetriedRunOnLength = 100;
// What a protected span counts as, since the model sees only a placeholder.
constexpr double protectedWeight = 6;

/// How good a place it is to cut, the worst first.
enum class Cut { Never, InWord, AtSpace, AtConjunction, AtComma, AtColon, AtSemicolon };

bool isPause(char32_t character) {
    return isOneOf(character, U",;:.!?，、；：。،؛–—");
}

Cut cutAt(std::string_view text, std::size_t offset, const LanguageRules& rules) {
    const char32_t next = characterAt(text, offset);
    std::size_t before = offset;
    char32_t previous = previousCharacter(text, before);
    if (isQuote(previous) && isSpace(next)) previous = characterBefore(text, before);
    if (isSpace(next) || (isUnspaced(previous) && !isQuote(next))) {
        if (isOneOf(previous, U";；؛")) return Cut::AtSemicolon;
        if (isOneOf(previous, U":：") ||
            (isOneOf(previous, U"-–—") && isSpace(characterBefore(text, before))))
            return Cut::AtColon;
        if (isOneOf(previous, U",，、،")) return Cut::AtComma;
    }
    if (isSpace(next)) {
        if (previous == '-') return Cut::InWord;
        const std::string_view rest = text.substr(skipForward(text, offset, isSpace));
        const std::string_view last = text.substr(0, offset).substr(skipBack(text, offset, isLower));
        const bool startsClause =
            rules.conjunctions.contains(rest.substr(0, skipForward(rest, 0, isWordPart))) &&
            !rules.conjunctions.contains(last);
        return startsClause ? Cut::AtConjunction : Cut::AtSpace;
    }
    const bool combines = (U_GET_GC_MASK(static_cast<UChar32>(next)) & U_GC_M_MASK) != 0;
    return combines ? Cut::Never : Cut::InWord;
}

/// Splits one block, and adds its segments to a list.
class BlockSplitter {
public:
    BlockSplitter(std::string_view text, TextSpan block, const SplitOptions& options,
                  std::vector<Segment>& segments)
        : text_(block.in(text)),
          offset_(block.begin),
          options_(options),
          rules_(LanguageRules::of(options.direction.from)),
          protected_(findProtectedSpans(text_)),
          segments_(segments) {}

    void addSentences() {
        std::size_t begin = 0;
        for (const std::size_t end : findSentenceEnds(text_, protected_, rules_)) {
            const TextSpan sentence{std::exchange(begin, end), end};
            if (options_.stop.stop_requested()) return;
            if (runsOn(sentence, 1.25 * maxRunOnLength) &&
                !isPause(characterBefore(trimmed(sentence.in(text_)), trimmed(sentence.in(text_)).size())))
                addInParts(sentence, maxRunOnLength);
            else if (weigh(sentence, maxSegmentLength).end == sentence.end && fits(sentence))
                add(sentence);
            else
                for (const TextSpan& clause : clausesOf(sentence, Cut::AtSemicolon))
                    addInParts(clause, maxSegmentLength);
        }
    }

    void addClauses() {
        for (const TextSpan& clause : clausesOf({0, text_.size()}, Cut::AtComma))
            runsOn(clause, 1.5 * maxRetriedRunOnLength) ? addInParts(clause, maxRetriedRunOnLength)
                                                        : add(clause);
    }

private:
    struct Stretch {
        std::size_t end = 0;
        double weight = 0;
    };

    /// Moves past a character, or past a whole protected span.
    void step(Stretch& stretch) const {
        const char32_t character = nextCharacter(text_, stretch.end);
        const TextSpan* span = spanAround(protected_, stretch.end);
        if (span) stretch.end = span->end;
        stretch.weight += span ? protectedWeight : weightedLength(character);
    }

    /// As much of the start of `span` as weighs `limit`.
    Stretch weigh(TextSpan span, double limit) const {
        Stretch stretch{span.begin};
        while (stretch.end < span.end && stretch.weight < limit) step(stretch);
        return stretch;
    }

    /// Whether it has no pause in so much text, in a script that marks them.
    bool runsOn(TextSpan span, double limit) const {
        if (static_cast<double>(span.size()) < limit) return false;
        const TextSpan start{span.begin, weigh(span, limit).end};
        return start.end < span.end && !hasAny(start.in(text_), isPause) &&
               !hasAny(start.in(text_), isUnspaced);
    }

    bool fits(TextSpan span) const { return !options_.fits || options_.fits(span.in(text_)); }

    std::vector<TextSpan> clausesOf(TextSpan span, Cut minimum) const {
        std::vector<TextSpan> clauses;
        for (Stretch stretch{span.begin}; stretch.end < span.end;) {
            step(stretch);
            if (stretch.weight < minClauseLength || stretch.end >= span.end ||
                cutAt(text_, stretch.end, rules_) < minimum ||
                weigh({stretch.end, span.end}, minClauseLength).weight < minClauseLength)
                continue;
            clauses.push_back({std::exchange(span.begin, stretch.end), stretch.end});
            stretch.weight = 0;
        }
        clauses.push_back(span);
        return clauses;
    }

    /// The last of the best places to cut, past the first quarter of `limit`.
    std::size_t bestCut(TextSpan span, double limit) const {
        Cut best = Cut::Never;
        Stretch stretch{span.begin};
        for (std::size_t place = span.begin;;) {
            step(stretch);
            if (stretch.end >= span.end) return span.end;
            const Cut cut = stretch.weight < limit / 4 ? Cut::Never : cutAt(text_, stretch.end, rules_);
            if (cut >= best) std::tie(best, place) = std::pair(cut, stretch.end);
            if (stretch.weight >= limit) return place;
        }
    }

    void addInParts(TextSpan rest, double longest) {
        while (!rest.empty() && !options_.stop.stop_requested()) {
            // The last two parts share what is left, so that neither is a scrap.
            const double left = weigh(rest, 2 * longest).weight;
            double limit = left <= longest ? left : std::min(longest, 0.65 * left);
            TextSpan part{rest.begin, bestCut(rest, limit)};
            while (limit > 1 && !fits(part)) part.end = bestCut(rest, limit *= 0.6);
            add(part);
            rest.begin = part.end;
        }
    }

    void add(TextSpan span) {
        // A rejoined line's quoting is layout too.
        const std::size_t start = skipForward(span.in(text_), 0, isSpace);
        const bool wraps = span.in(text_).substr(0, start).find('\n') != std::string_view::npos;
        if (wraps) span.begin = std::min(skipLineBreak(text_, span.begin), span.end);
        const std::size_t afterLayout = span.begin;
        span = withoutOrnaments(span);
        if (span.empty() || (!hasLetter(span.in(text_)) && (hasLetters_ || !hasAny(span.in(text_), isDigit))))
            return;

        Joint joint = Joint::Copy;
        if (previousEnd_ > 0) {
            const std::string_view gap = TextSpan{previousEnd_, span.begin}.in(text_);
            const bool isWrap =
                wraps && span.begin == afterLayout && skipLineBreak(text_, previousEnd_) == span.begin;
            const bool isBetweenWords =
                gap == " " || isWrap || (gap.empty() && isUnspaced(characterBefore(text_, previousEnd_)));
            const std::string& to = options_.direction.to;
            if (isBetweenWords && joinsWithoutSpaces(to))
                joint = Joint::None;
            else if (isBetweenWords && gap != " ")
                joint = Joint::Space;
        }
        segments_.push_back({span.shifted(offset_), joint});
        previousEnd_ = span.end;
    }

    /// Without the spaces and emoji at either end, unless that would cut into a protected span.
    TextSpan withoutOrnaments(TextSpan span) const {
        const auto isOrnament = [](char32_t each) {
            return isSpace(each) || isPictograph(each) || each == 0x200D;
        };
        const std::string_view text = span.in(text_);
        TextSpan inner{skipForward(text, 0, isOrnament), 0};
        inner.end = std::max(inner.begin, skipBack(text, text.size(), isOrnament));
        inner = inner.shifted(span.begin);
        if (const TextSpan* around = spanAround(protected_, inner.begin))
            inner.begin = std::max(span.begin, around->begin);
        if (const TextSpan* around = spanAround(protected_, inner.end))
            inner.end = std::min(span.end, around->end);
        return inner;
    }

    std::string_view text_;
    std::size_t offset_;
    const SplitOptions& options_;
    const LanguageRules& rules_;
    std::vector<TextSpan> protected_;
    std::vector<Segment>& segments_;
    bool hasLetters_ = hasLetter(text_);
    std::size_t previousEnd_ = 0;
};

}  // namespace

std::vector<Segment> splitSegments(std::string_view text, const SplitOptions& options) {
    std::vector<Segment> segments;
    for (const TextSpan& block : findBlocks(
             text, options.lineBreaks, LanguageRules::of(options.direction.from), options.takesBareNumbers)) {
        if (options.stop.stop_requested()) break;
        BlockSplitter(text, block, options, segments).addSentences();
    }
    return segments;
}

std::vector<Segment> splitClauses(std::string_view segment, const Direction& direction) {
    std::vector<Segment> clauses;
    BlockSplitter(segment, {0, segment.size()}, {direction}, clauses).addClauses();
    return clauses;
}

}  // namespace dragoman
