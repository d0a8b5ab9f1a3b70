#include "engine/documents/pdf/line_joiner.h"

#include <set>

#include "engine/documents/pdf/line_breaks.h"

namespace dragoman::pdf {
namespace {

constexpr std::string_view softHyphen = "\u00AD";

/// The parts of a word on either side of a hyphen at the end of a line.
struct Halves {
    std::string_view before;
    std::string_view after;
    bool isInCompound = false;  // as in "state-of-the-art"

    Halves(std::string_view line, std::string_view next) {
        std::size_t end = line.size();
        previousCharacter(line, end);
        const std::size_t begin = skipBack(line, end, isWordPart);
        before = line.substr(begin, end - begin);
        after = next.substr(0, skipForward(next, 0, isWordPart));
        isInCompound = characterBefore(line, begin) == '-' || characterAt(next, after.size()) == '-';
    }
    std::string joinedBy(std::string_view joint) const {
        return lowerCase(std::string(before).append(joint).append(after));
    }
};

bool breaksInAddress(std::string_view line, std::string_view next) {
    const std::string_view word = line.substr(line.rfind(' ') + 1);
    const std::string_view rest = firstWordOf(next);
    if (word.ends_with("http:") || word.ends_with("https:")) return true;
    if (word.find("://") == std::string_view::npos && !word.starts_with("www.") && !word.starts_with("//"))
        return false;
    if (isOneOf(word.back(), U"-_=?&#~") || word.ends_with("//")) return true;
    const bool looksLikePath =
        rest.substr(0, rest.size() - 1).find_first_of("/._=") != std::string_view::npos;
    return word.back() == '.' ? isLower(characterAt(rest, 0)) || looksLikePath
                              : word.back() == '/' && looksLikePath;
}

void dropLastCharacter(std::vector<PdfRun>& runs) {
    std::string& text = runs.back().text;
    std::size_t end = text.size();
    previousCharacter(text, end);
    text.resize(end);
    if (text.empty()) runs.pop_back();
}

std::string withoutSoftHyphens(std::string_view text) {
    std::string rest;
    for (std::size_t at = 0; (at = text.find(softHyphen)) != std::string_view::npos;
         text.remove_prefix(at + softHyphen.size()))
        rest += text.substr(0, at);
    return rest.append(text);
}

/// A row of dots would only confuse a translator.
std::string withShortLeaders(std::string_view text) {
    constexpr std::ptrdiff_t fewestDots = 6;
    std::string shortened;
    for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
        end = std::clamp(text.find_first_not_of(". ", at), at + 1, text.size());
        const std::string_view part = text.substr(at, end - at);
        shortened += std::ranges::count(part, '.') >= fewestDots ? " … " : part;
    }
    return shortened;
}

}  // namespace

LineJoiner::LineJoiner(const std::vector<Passage>& passages) {
    for (const Passage& passage : passages) learnWords(passage);
    int breaks = 0;
    int hyphens = 0;
    int brokenWords = 0;
    for (const Passage& passage : passages)
        for (std::size_t i = 1; i < passage.lines.size(); ++i) {
            ++breaks;
            if (!endsInHyphen(*passage.lines[i - 1])) continue;
            ++hyphens;
            const Halves halves(passage.lines[i - 1]->text, passage.lines[i]->text);
            if (words_.contains(halves.joinedBy("")) && !words_.contains(halves.joinedBy("-"))) ++brokenWords;
        }
    // Where words are broken at all, many lines end in a hyphen, and some of those words are seen whole.
    hyphenates_ = 20 * hyphens > breaks || 5 * brokenWords > hyphens;
}

void LineJoiner::learnWords(const Passage& passage) {
    bool startsInWord = false;
    for (const Line* line : passage.lines) {
        const std::string text = lowerCase(line->text);
        const std::vector<TextSpan> words = wordsOf(text);
        const bool endsInWord = endsInHyphen(*line);
        for (std::size_t i = startsInWord ? 1 : 0; i + (endsInWord ? 1 : 0) < words.size(); ++i) {
            words_.emplace(words[i].in(text));
            if (i == 0) continue;
            const std::string_view between = TextSpan{words[i - 1].end, words[i].begin}.in(text);
            if (between == "-" || between == "\u2010")
                words_.insert(std::string(words[i - 1].in(text)).append("-").append(words[i].in(text)));
        }
        startsInWord = endsInWord;
    }
}

LineJoiner::Joint LineJoiner::jointAtHyphen(const Line& line, const Line& next) const {
    // As in "pre- and postwar".
    static const std::set<std::string_view> conjunctions{"and", "or",    "und", "oder",
                                                         "bzw", "sowie", "och", "og"};
    if (line.text.ends_with(softHyphen)) return Joint::DropHyphen;
    const Halves halves(line.text, next.text);
    const char32_t last = characterBefore(halves.before, halves.before.size());
    const char32_t first = characterAt(halves.after, 0);
    if (!isLetter(last) || !isLetter(first) || isUnspaced(last) || words_.contains(halves.joinedBy("-")))
        return Joint::Nothing;
    if (words_.contains(halves.joinedBy(""))) return Joint::DropHyphen;
    if (conjunctions.contains(firstWordOf(next.text))) return Joint::Space;
    const bool isInCapitals = isUpper(last) && !hasAny(halves.after, isLower);
    if (!hyphenates_ || ((isUpper(last) || isUpper(first)) && !isInCapitals) ||
        countCharacters(halves.before) == 1)
        return Joint::Nothing;
    // Languages that capitalize their nouns write compounds as one word.
    if (isUpper(characterAt(halves.before, 0))) return Joint::DropHyphen;
    // Short words are syllables too.
    const std::size_t shortest = halves.isInCompound ? 2 : 4;
    const auto isWord = [&](std::string_view part) {
        return countCharacters(part) >= shortest && words_.contains(lowerCase(part));
    };
    return isWord(halves.before) && isWord(halves.after) ? Joint::Nothing : Joint::DropHyphen;
}

LineJoiner::Joint LineJoiner::jointOf(const Line& line, const Line& next) const {
    if (breaksInAddress(line.text, next.text)) return Joint::Nothing;
    if (endsInHyphen(line)) return jointAtHyphen(line, next);
    const char32_t last = characterBefore(line.text, line.text.size());
    const char32_t first = characterAt(next.text, 0);
    if (isUnspaced(last) || isUnspaced(first)) return Joint::Nothing;
    const bool isTight = hasAny(std::string_view(line.text).substr(line.text.rfind(' ') + 1), isWordPart);
    const bool startsTight = first == U'—' && characterAt(next.text, std::string_view("—").size()) != ' ';
    return (isTight && isOneOf(last, U"-–—/")) || startsTight ? Joint::Nothing : Joint::Space;
}

std::vector<PdfRun> LineJoiner::join(const std::vector<const Line*>& lines) const {
    std::vector<PdfRun> runs;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const Joint joint = i == 0 ? Joint::Nothing : jointOf(*lines[i - 1], *lines[i]);
        if (joint == Joint::Space) appendText(runs, " ", {});
        if (joint == Joint::DropHyphen) dropLastCharacter(runs);
        for (const PdfRun& run : lines[i]->runs) appendText(runs, run.text, run);
    }
    for (PdfRun& run : runs) run.text = composed(withShortLeaders(withoutSoftHyphens(run.text)));
    if (!runs.empty() && runs.back().text.ends_with(' ')) runs.back().text.pop_back();
    std::erase_if(runs, [](const PdfRun& run) { return run.text.empty(); });
    return runs;
}

}  // namespace dragoman::pdf
