#include "engine/documents/pdf/inline_looks.h"

#include "engine/documents/markup/tag.h"
#include "engine/documents/pdf/glyph_matching.h"

namespace dragoman::pdf {
namespace {

/// A character of a line, other than a space.
struct Letter {
    enum class Kind { Text, Script, Math, Code };

    char32_t character = 0;
    const PdfRun* run = nullptr;
    bool followsSpace = false;
    std::span<const Glyph> glyphs;  // none for the later letters of a ligature
    Box box;
    Kind kind = Kind::Text;
    Look look;

    bool isKept() const { return kind != Kind::Text; }
};

/// Smaller, and off the baseline.
bool isScript(const Fragment& fragment, const Ink& line) {
    return fragment.ink.size < 0.88 * line.size &&
           std::abs(fragment.ink.baseline - line.baseline) > 0.08 * line.size;
}

/// `before` is 0 after a space.
Letter::Kind kindOf(const Fragment& fragment, const Ink& line, char32_t before, bool keepsCode) {
    if (fragment.isMath) return Letter::Kind::Math;
    if (fragment.isMonospaced && keepsCode) return Letter::Kind::Code;
    // An ordinal is written otherwise in the translation.
    const bool isOrdinal =
        isDigit(before) && isAmong(trimmed(textOf(fragment.runs)), "st nd rd th e er re ème o a");
    const bool isWord =
        before == 0 && std::ranges::count_if(charactersOf(textOf(fragment.runs)), isLetter) > 3;
    return isScript(fragment, line) && !isOrdinal && !isWord ? Letter::Kind::Script : Letter::Kind::Text;
}

std::vector<Letter> lettersOf(const std::vector<PdfRun>& runs, std::span<const Fragment* const> fragments,
                              const Ink& line, bool keepsCode) {
    std::vector<Letter> letters;
    bool followsSpace = false;
    for (const PdfRun& run : runs)
        for (const char32_t each : charactersOf(run.text)) {
            if (each != ' ')
                letters.push_back(
                    {.character = each, .run = &run, .followsSpace = followsSpace, .look = run.look});
            followsSpace = each == ' ';
        }
    auto letter = letters.begin();
    for (const Fragment* fragment : fragments) {
        const std::span<const Glyph> glyphs = fragment->ink.glyphs;
        const std::vector<std::size_t> starts = glyphStartsOf(*fragment);
        const Letter::Kind kind =
            kindOf(*fragment, line,
                   letter == letters.begin() || letter == letters.end() || letter->followsSpace
                       ? 0
                       : letter[-1].character,
                   keepsCode);
        for (std::size_t i = 0; i + 1 < starts.size(); ++i, ++letter) {
            letter->glyphs = glyphs.subspan(starts[i], starts[i + 1] - starts[i]);
            letter->box =
                glyphs.empty() ? fragment->box : glyphs[std::min(starts[i], glyphs.size() - 1)].box();
            // Arrows, operators, boxes and emoji, which no font here may have.
            const char32_t own = letter->character;
            letter->kind = (own >= 0x2190 && own < 0x2C00) || (own >= 0x1D400 && own < 0x20000)
                               ? Letter::Kind::Math
                               : kind;
        }
    }
    return letters;
}

/// A formula's digits, brackets and signs are often in the font of the text.
void completeFormulas(std::vector<Letter>& letters) {
    const auto isPart = [](const Letter& each) {
        return each.isKept() || isDigit(each.character) || isOneOf(each.character, U"=+<>×/|()[]");
    };
    for (auto first = letters.begin(), end = first;
         (first = std::find_if(end, letters.end(), isPart)) != letters.end();) {
        end = std::find_if_not(first, letters.end(), isPart);
        const auto isMath = [](const Letter& each) { return each.kind == Letter::Kind::Math; };
        auto from = std::find_if(first, end, isMath);
        if (from == end) continue;
        auto to = std::find_if(std::reverse_iterator(end), std::reverse_iterator(from),
                               std::mem_fn(&Letter::isKept))
                      .base();
        const auto isSign = [](const Letter& each) { return isOneOf(each.character, U"=+<>×"); };
        if (std::any_of(first, from, isSign))
            from = std::find_if(first, from, [](const Letter& each) { return each.character != '('; });
        const bool goesOn = std::any_of(to, end, isSign) ||
                            (to != end && isDigit(to->character) && !isLetter(to[-1].character));
        int depth = 0;
        for (auto each = from; each != end && (each < to || goesOn || depth > 0); ++each) {
            depth += isOneOf(each->character, U"([") ? 1 : isOneOf(each->character, U")]") ? -1 : 0;
            if (depth < 0 && each >= to) break;
            each->kind = Letter::Kind::Math;
        }
    }
}

/// A link that takes in much more than these letters, such as a whole row or a picture, stays where it is.
void addAnchors(std::vector<Letter>& letters, const Ink& line) {
    const Box room = line.box().grown(line.size, line.size);
    for (const Anchor& anchor : line.sheet->anchors)
        if (room.holds(anchor.box))
            for (Letter& letter : letters)
                if (anchor.box.holdsCentreOf(letter.box)) letter.look.anchor = anchor.id;
}

/// A fill that is no larger than some of the words marks them. Anything larger is a background.
void addHighlights(std::vector<Letter>& letters, Ink& line) {
    const Box room = line.box().grown(0.3 * line.size, 0.4 * line.size);
    for (const Shape& each : line.sheet->shapes) {
        if (each.kind != Shape::Kind::Fill || each.id == 0 || each.colour == noColour ||
            !room.holds(each.box) || each.box.height() < 0.8 * line.size)
            continue;
        bool isUsed = false;
        for (Letter& letter : letters)
            if (each.box.holdsCentreOf(letter.box)) {
                letter.look.highlight = each.colour;
                isUsed = true;
            }
        if (isUsed) line.rules.push_back(each.id);
    }
}

std::vector<const Shape*> rulesWithin(const Ink& line) {
    const Box room = line.box().grown(0.4 * line.size, 0.08 * line.size);
    std::vector<const Shape*> rules;
    for (const Shape& each : line.sheet->shapes)
        if (each.kind == Shape::Kind::Rule && each.id != 0 && each.box.width() > each.box.height() &&
            each.box.left > room.left && each.box.right < room.right &&
            room.grown(0, 0.2 * line.size).holdsCentreOf(each.box) && each.box.middle() < room.bottom)
            rules.push_back(&each);
    return rules;
}

/// Takes the underlines and strokes out of `rules`.
void addDecorations(std::vector<Letter>& letters, std::vector<const Shape*>& rules, Ink& line) {
    std::erase_if(rules, [&](const Shape* rule) {
        const double depth = (rule->box.middle() - line.baseline) / line.size;
        const auto isOver = [&](const Letter& each) {
            return rule->box.left < each.box.centre() && each.box.centre() < rule->box.right;
        };
        const auto isPlain = [&](const Letter& each) {
            return isOver(each) && (depth > 0 || each.kind != Letter::Kind::Math) &&
                   each.kind != Letter::Kind::Script;
        };
        if (depth < -0.5 || std::ranges::none_of(letters, isPlain)) return false;
        for (Letter& letter : letters)
            if (isOver(letter)) (depth > -0.05 ? letter.look.isUnderlined : letter.look.isStruck) = true;
        line.rules.push_back(rule->id);
        return true;
    });
}

/// Whether bold words end before this letter, with a space that is much wider than the line's others.
bool endsRunInHeading(const std::vector<Letter>& letters, std::size_t at, double size) {
    if (!letters[at - 1].run->isBold || letters[at].run->isBold || letters[at].isKept()) return false;
    const auto gapAt = [&](std::size_t i) { return letters[i].box.left - letters[i - 1].box.right; };
    double narrowest = size;
    for (std::size_t i = 1; i < letters.size(); ++i)
        if (letters[i].followsSpace && i != at) narrowest = std::min(narrowest, gapAt(i));
    return gapAt(at) > std::max(0.75 * size, narrowest + 0.5 * size);
}

PdfRun runOfKept(std::span<const Letter> letters, std::vector<const Shape*>& rules, Ink& line) {
    PdfRun run = *letters.front().run;
    run.text.clear();
    run.look = letters.front().look;
    run.isRaised = std::ranges::all_of(
        letters, [](const Letter& each) { return each.kind == Letter::Kind::Script || each.run->isRaised; });
    std::vector<Glyph> glyphs;
    for (const Letter& letter : letters) {
        run.text += (letter.followsSpace && !run.text.empty() ? " " : "") + utf8Of(letter.character);
        glyphs.insert(glyphs.end(), letter.glyphs.begin(), letter.glyphs.end());
    }
    if (glyphs.empty()) return run;
    Cutout cutout = cutoutOf(glyphs, line, run.look.colour);
    std::erase_if(rules, [&](const Shape* rule) {
        if (rule->box.centre() < cutout.box.left || rule->box.centre() > cutout.box.right) return false;
        cutout.rules.push_back(rule->box);
        cutout.box.add(rule->box);
        line.rules.push_back(rule->id);
        return true;
    });
    run.cutout = std::make_shared<Cutout>(std::move(cutout));
    return run;
}

}  // namespace

Cutout cutoutOf(std::span<const Glyph> glyphs, const Ink& line, Colour colour) {
    Cutout cutout{line.sheet->index, glyphs.front().box(), line.baseline, colour};
    for (const Glyph& glyph : glyphs) {
        cutout.box.add(glyph.box());
        cutout.glyphs.push_back(glyph.id);
    }
    return cutout;
}

std::vector<PdfRun> withInlineLooks(const std::vector<PdfRun>& runs,
                                    std::span<const Fragment* const> fragments, Ink& line, bool keepsCode) {
    std::vector<Letter> letters = lettersOf(runs, fragments, line, keepsCode);
    completeFormulas(letters);
    addAnchors(letters, line);
    addHighlights(letters, line);
    std::vector<const Shape*> rules = rulesWithin(line);
    addDecorations(letters, rules, line);
    std::vector<PdfRun> result;
    for (auto first = letters.begin(), end = first; first != letters.end(); first = end) {
        if (first->followsSpace && endsRunInHeading(letters, first - letters.begin(), line.size))
            result.push_back({.text = "\t", .look = first->look});
        else if (first->followsSpace)
            appendText(result, " ", {});
        end = std::find_if(first + 1, letters.end(), [&](const Letter& each) {
            const bool isAlike =
                each.look.anchor == first->look.anchor && each.look.colour == first->look.colour;
            return !first->isKept() || !each.isKept() || !isAlike;
        });
        if (first->isKept())
            result.push_back(runOfKept({first, end}, rules, line));
        else
            appendText(result, utf8Of(first->character),
                       {"", first->run->isBold, first->run->isItalic, false, first->look});
    }
    return result;
}

}  // namespace dragoman::pdf
