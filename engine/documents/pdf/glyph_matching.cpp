#include "engine/documents/pdf/glyph_matching.h"

#include <map>
#include <utility>

namespace dragoman::pdf {
namespace {

// In units of the font's size.
constexpr double minWordGap = 0.14;
constexpr double minTypedGap = 1.5;  // of a row of spaces that stands for a tab
constexpr double maxBulletGap = 4;

constexpr std::ptrdiff_t maxMeanWordLength = 14;  // in letters
// A line that is cut off to less stays as it is.
constexpr double minShareInView = 0.5;
constexpr double maxSignGlyphs = 3;

/// Finds the fragment that a glyph is a part of.
class FragmentIndex {
public:
    explicit FragmentIndex(std::vector<Fragment>& fragments) {
        for (Fragment& each : fragments)
            if (!each.isTurned && !trimmed(textOf(each.runs)).empty())
                byBaseline_.emplace(each.box.baseline(), &each);
    }

    Fragment* ownerOf(const Glyph& glyph) const {
        const double reach = std::max<double>(glyph.size, 4);
        const double centre = glyph.x + glyph.advance / 2;
        Fragment* owner = nullptr;
        double least = 0;
        for (auto each = byBaseline_.lower_bound(glyph.y - reach);
             each != byBaseline_.end() && each->first < glyph.y + reach; ++each) {
            Fragment& own = *each->second;
            if (!own.box.grown(0.3, 1).holds(Box::at({centre, glyph.y}))) continue;
            const double distance = std::abs(each->first - glyph.y) + std::abs(own.size - glyph.size) / 2 +
                                    std::max({own.box.left - centre, centre - own.box.right, 0.0}) +
                                    // A sign from another font may lie in a gap of a longer fragment.
                                    std::min(own.box.width() / 20, 0.3 * glyph.size);
            if (owner == nullptr || distance < least) std::tie(owner, least) = std::pair(&own, distance);
        }
        return owner;
    }

private:
    std::multimap<double, Fragment*> byBaseline_;
};

void measure(Fragment& fragment, const Sheet& sheet) {
    Ink& ink = fragment.ink;
    if (ink.glyphs.empty()) return;
    std::ranges::stable_sort(ink.glyphs, {}, &Glyph::x);
    const Glyph& middle = ink.glyphs[ink.glyphs.size() / 2];
    ink.sheet = &sheet;
    ink.baseline = middle.y;
    ink.size = std::max<double>(middle.size, 1);
    for (PdfRun& run : fragment.runs) run.look.isSerif |= run.look.family.empty() && middle.isSerif != 0;
}

/// A glyph that has no character, as a fragment that is moved and not read.
Fragment fragmentFor(const Glyph& glyph, const char* text) {
    return {.runs = {{text}},
            .box = glyph.box(),
            .size = std::max<double>(std::round(glyph.size), 1),
            .isMath = true,
            .ink = {.glyphs = {glyph}}};
}

void addObstacle(Sheet& sheet, const Box& box) {
    if (Shape* last = sheet.shapes.empty() ? nullptr : &sheet.shapes.back();
        last != nullptr && last->kind == Shape::Kind::Other &&
        (last->box.grown(3, -1).overlaps(box) || last->box.grown(-1, 3).overlaps(box)) &&
        std::min(last->box.width(), last->box.height()) < 2 * std::max(box.width(), box.height()))
        last->box.add(box);
    else
        sheet.shapes.push_back({box});
}

/// Returns the fragments to add, by the one that each is drawn after. Null is the start of the page.
std::multimap<const Fragment*, Fragment> dealGlyphs(SourcePage& page, const std::vector<Glyph>& upright,
                                                    Sheet& sheet) {
    const FragmentIndex index(page.fragments);
    std::multimap<const Fragment*, Fragment> added;
    const Fragment* last = nullptr;
    const Glyph* lastTaken = nullptr;
    for (const Glyph& glyph : upright) {
        const auto isNear = [&](const Glyph& before, const Glyph& after, double gap) {
            return std::abs(after.y - before.y) < 0.9 * glyph.size && after.x > before.x - glyph.size &&
                   after.x - before.right() < gap * glyph.size;
        };
        const Glyph* next = &glyph == &upright.back() ? nullptr : &glyph + 1;
        if (Fragment* owner = index.ownerOf(glyph)) {
            owner->ink.glyphs.push_back(glyph);
            last = owner;
        } else if (lastTaken != nullptr && isNear(*lastTaken, glyph, 1)) {
            added.emplace(last, fragmentFor(glyph, "∘"));
        } else if (next != nullptr && isNear(glyph, *next, maxBulletGap) && index.ownerOf(*next) != nullptr) {
            added.emplace(last, fragmentFor(glyph, "•"));
        } else {
            addObstacle(sheet, glyph.box());
            continue;
        }
        lastTaken = &glyph;
    }
    return added;
}

/// Poppler puts a space after each letter of a heading that is spaced out.
void closeUpLetters(Fragment& fragment) {
    const std::vector<Glyph>& glyphs = fragment.ink.glyphs;
    const std::string text(trimmed(textOf(fragment.runs)));
    if (glyphs.size() < 4 || splitAtSpaces(text).size() != glyphs.size() ||
        countCharacters(text) - std::ranges::count(text, ' ') != glyphs.size() || !hasLetter(text) ||
        fragment.isMath || std::all_of(glyphs.begin() + 1, glyphs.end(), std::mem_fn(&Glyph::followsSpace)))
        return;
    const auto gapAt = [&](std::size_t i) { return glyphs[i].x - glyphs[i - 1].right(); };
    double narrowest = gapAt(1);
    for (std::size_t i = 2; i < glyphs.size(); ++i) narrowest = std::min(narrowest, gapAt(i));
    std::string closed;
    for (std::size_t i = 0; const TextSpan& letter : splitAtSpaces(text)) {
        if (i > 0 && (glyphs[i].followsSpace != 0 || gapAt(i) > narrowest + 0.2 * fragment.ink.size))
            closed += ' ';
        closed += letter.in(text);
        ++i;
    }
    fragment.runs.resize(1);
    fragment.runs[0].text = closed;
}

void addParts(const Fragment& whole, const std::vector<Fragment>& all, PdfReading reading,
              std::vector<Fragment>& parts) {
    const Sheet& sheet = *whole.ink.sheet;
    const std::vector<Glyph>& glyphs = whole.ink.glyphs;
    const std::vector<std::size_t> starts = glyphStartsOf(whole);
    Fragment part = whole;
    part.runs.clear();
    std::size_t first = 0;
    const auto finish = [&](std::size_t end) {
        part.ink.glyphs.assign(glyphs.begin() + static_cast<std::ptrdiff_t>(first),
                               glyphs.begin() + static_cast<std::ptrdiff_t>(end));
        if (first > 0) part.box.left = glyphs[first].x;
        part.box.right = end < glyphs.size() ? glyphs[end - 1].right() : whole.box.right;
        parts.push_back(part);
        part.runs.clear();
        first = end;
    };
    std::size_t letter = 0;
    std::string spaces;
    for (const PdfRun& run : whole.runs)
        for (const char32_t each : charactersOf(run.text)) {
            if (each == ' ') {
                spaces += ' ';
                continue;
            }
            if (const std::size_t at = starts[letter++]; at > first && at < glyphs.size()) {
                const double gap = (glyphs[at].x - glyphs[at - 1].right()) / whole.ink.size;
                const auto inkOf = [&](std::size_t from, std::size_t to) {
                    return Ink{.sheet = &sheet,
                               .glyphs = {&glyphs[from], &glyphs[to - 1] + 1},
                               .size = whole.ink.size};
                };
                const bool isTab = reading == PdfReading::Layout && gap > minWordGap && !whole.isMonospaced &&
                                   !whole.isMath &&
                                   ((spaces.size() > 2 && gap > minTypedGap) ||
                                    inkOf(at > 1 ? at - 2 : 0, at)
                                        .isTabbedFrom(inkOf(at, std::min(at + 2, glyphs.size())), each));
                const Box between{glyphs[at - 1].right(), whole.box.top, glyphs[at].x, whole.box.bottom};
                const bool holdsOther = gap > 0.6 && std::ranges::any_of(all, [&](const Fragment& other) {
                                            return &other != &whole && !other.ink.glyphs.empty() &&
                                                   between.grown(1, whole.size).holds(other.box) &&
                                                   between.holdsCentreOf(other.box);
                                        });
                if (isTab || holdsOther ||
                    (gap > minWordGap &&
                     sheet.hasShapeBetween(glyphs[at - 1].right(), glyphs[at].x, whole.box.middle()))) {
                    finish(at);
                    spaces.clear();
                }
            }
            appendText(part.runs, std::exchange(spaces, "") + utf8Of(each), run);
        }
    if (!spaces.empty()) part.runs.back().text += spaces;
    finish(glyphs.size());
}

/// Signs from another font may be drawn after the words around them.
void sortRows(std::vector<Fragment>& fragments) {
    for (auto first = fragments.begin(), end = first; first != fragments.end(); first = end) {
        end = std::find_if(first + 1, fragments.end(), [&](const Fragment& each) {
            return first->ink.glyphs.empty() || each.ink.glyphs.empty() ||
                   std::abs(each.ink.baseline - first->ink.baseline) > 0.01;
        });
        std::stable_sort(first, end, [](const Fragment& one, const Fragment& other) {
            return one.box.left < other.box.left;
        });
    }
}

/// Returns the glyphs that are upright on it. All others that can be seen are in the way.
std::vector<Glyph> fillSheet(Sheet& sheet, const PageDrawing& drawing, PdfReading reading) {
    const Matrix turning = Matrix::turning(sheet.turns, drawing.width, drawing.height);
    sheet.toPage = turning.inverse();
    sheet.visible = turning(drawing.visible);
    for (const Shape& each : drawing.shapes)
        sheet.shapes.push_back({turning(each.box), each.kind, each.id, each.colour});
    for (const Anchor& each : drawing.anchors) sheet.anchors.push_back({turning(each.box), each.id});
    // Only a layout parts what a tab parts.
    sheet.drawsSpaces = reading == PdfReading::Layout &&
                        maxMeanWordLength * std::ranges::count(drawing.glyphs, 1, &Glyph::followsSpace) >
                            std::ssize(drawing.glyphs);
    std::vector<Glyph> upright;
    for (Glyph glyph : drawing.glyphs) {
        if (glyph.isHidden != 0 && reading == PdfReading::Layout) continue;
        if (glyph.turns != sheet.turns) {
            // A watermark is meant to be under the text.
            if (glyph.turns != Glyph::slanted) addObstacle(sheet, turning(glyph.box()));
            continue;
        }
        const Point origin = turning(Point{glyph.x, glyph.y});
        glyph.x = static_cast<float>(origin.x);
        glyph.y = static_cast<float>(origin.y);
        glyph.turns = 0;
        upright.push_back(glyph);
    }
    return upright;
}

}  // namespace

std::vector<std::size_t> glyphStartsOf(const Fragment& fragment) {
    const std::vector<Glyph>& glyphs = fragment.ink.glyphs;
    const std::string text = textOf(fragment.runs);
    std::vector<std::size_t> letters;  // of each word
    std::size_t allLetters = 0;
    for (const TextSpan& word : splitAtSpaces(text))
        allLetters += letters.emplace_back(countCharacters(word.in(text)));
    std::vector<std::size_t> wordStarts{0};
    for (std::size_t i = 1; i < glyphs.size(); ++i)
        if (glyphs[i].followsSpace != 0 || glyphs[i].x - glyphs[i - 1].right() > minWordGap * glyphs[i].size)
            wordStarts.push_back(i);
    if (wordStarts.size() != letters.size() || allLetters == glyphs.size()) {
        letters = {allLetters};
        wordStarts = {0};
    }
    wordStarts.push_back(glyphs.size());
    std::vector<std::size_t> starts;
    for (std::size_t word = 0; word < letters.size(); ++word)
        for (std::size_t i = 0; i < letters[word]; ++i)
            starts.push_back(wordStarts[word] +
                             (i * (wordStarts[word + 1] - wordStarts[word]) + letters[word] / 2) /
                                 letters[word]);
    starts.push_back(glyphs.size());
    return starts;
}

void matchGlyphs(SourcePage& page, const PageDrawing& drawing, Sheet& sheet, PdfReading reading) {
    page.sheet = &sheet;
    const bool isLayout = reading == PdfReading::Layout;
    const auto hidden = std::ranges::count_if(drawing.glyphs, &Glyph::isHidden);
    page.hasHiddenLayer = isLayout && 2 * hidden > std::ssize(drawing.glyphs);
    const auto isHidden = [&](const Fragment& fragment) {
        return std::ranges::any_of(drawing.glyphs, [box = sheet.toPage(fragment.box)](const Glyph& each) {
            return each.isHidden != 0 && box.overlaps(each.box());
        });
    };
    auto added = dealGlyphs(page, fillSheet(sheet, drawing, reading), sheet);
    std::vector<Fragment> kept;
    const auto addAfter = [&](const Fragment* fragment) {
        for (auto [each, end] = added.equal_range(fragment); each != end && isLayout; ++each)
            measure(kept.emplace_back(std::move(each->second)), sheet);
    };
    addAfter(nullptr);
    for (Fragment& fragment : page.fragments) {
        const std::string text(trimmed(textOf(fragment.runs)));
        measure(fragment, sheet);
        closeUpLetters(fragment);
        const auto shown = static_cast<double>(fragment.ink.glyphs.size());
        const bool isUnmapped = shown > 0 && fragment.ink.glyphs.front().isUnmapped != 0;
        // In a layout, a few such glyphs move with their sentence.
        fragment.isMath |= isUnmapped;
        if (isUnmapped && (!isLayout || shown > maxSignGlyphs)) {
            addObstacle(sheet, fragment.ink.box());
            page.lostCharacters += fragment.ink.glyphs.size();
            page.hasLossInText = true;
        } else if (isLayout && hidden > 0 && shown > 0 &&
                   shown < minShareInView *
                               static_cast<double>(countCharacters(text) - std::ranges::count(text, ' '))) {
            addObstacle(sheet, fragment.ink.box());
            page.hasTextThatStays = true;
        } else if (shown > 0)
            addParts(fragment, page.fragments, reading, kept);
        else if (!isLayout || (text.empty() && !kept.empty()))
            kept.push_back(fragment);
        else if (!fragment.isTurned && hasLetter(text) && !isHidden(fragment))
            page.hasTextThatStays = true;
        addAfter(&fragment);
    }
    page.hasTextThatStays |=
        isLayout && std::ranges::count(drawing.glyphs, Glyph::slanted, &Glyph::turns) > 2;
    sortRows(kept);
    page.fragments = std::move(kept);
}

}  // namespace dragoman::pdf
