#include "engine/documents/pdf/scans/scanned_page.h"

#include <map>
#include <span>

#include "engine/documents/pdf/text_direction.h"

namespace dragoman::pdf {
namespace {

using Word = Recognition::Word;

constexpr double minLegibleConfidence = 40;
constexpr double minUnflaggedConfidence = 65;
// In units of the font's size.
constexpr double usualRowHeight = 0.91;
constexpr double maxWordGap = 1.6;
constexpr double maxIllegibleWidth = 7;
constexpr double patchMargin = 0.12;
constexpr double maxSerifXHeight = 0.555;  // of a row's. Typefaces without serifs have taller small letters
// Sizes that differ by less are one.
constexpr double sizeTolerance = 0.12;
constexpr double minBoldStroke = 1.3;  // times the usual

double weightOf(const Recognition::Row& row) {
    return static_cast<double>(row.words.size());
}

/// For each row. A row's own height is unsure, so it takes that of its paragraph or of a longer one.
std::vector<double> heightsOf(const Recognition& recognition) {
    std::map<int, std::vector<std::pair<double, double>>> paragraphs;
    for (const Recognition::Row& row : recognition.rows)
        paragraphs[row.paragraph].emplace_back(row.height, weightOf(row));
    std::multimap<std::size_t, double, std::greater<>> byRows;
    for (const auto& [id, rows] : paragraphs) byRows.emplace(rows.size(), weightedMedianOf(rows));
    std::vector<double> heights;
    for (const Recognition::Row& row : recognition.rows) {
        const auto isNear = [](double one, double other, double tolerance) {
            return std::abs(one - other) < tolerance * other;
        };
        const double ofParagraph = weightedMedianOf(paragraphs[row.paragraph]);
        const double own = isNear(row.height, ofParagraph, 2 * sizeTolerance) ? ofParagraph : row.height;
        const auto like = std::ranges::find_if(
            byRows, [&](const auto& each) { return isNear(own, each.second, sizeTolerance); });
        heights.push_back(like == byRows.end() ? own : like->second);
    }
    return heights;
}

bool isLegible(std::span<const Word> words) {
    double sum = 0;
    bool hasWord = false;
    for (const Word& word : words) {
        sum += word.confidence;
        hasWord |= weightedLength(word.text) > 2 || word.confidence > minUnflaggedConfidence;
    }
    return hasWord && sum >= minLegibleConfidence * static_cast<double>(words.size());
}

std::vector<PdfRun> runsOf(std::span<const Word> words, Colour colour) {
    std::string text;
    for (const Word& word : words) {
        if (!text.empty() &&
            !(isUnspaced(characterBefore(text, text.size())) && isUnspaced(characterAt(word.text, 0))))
            text += ' ';
        text += word.text;
    }
    // A fragment is in the order of the page, and that reordering undoes itself.
    return inLogicalOrder({{.text = text, .look = {.colour = colour}}},
                          rightToLeftLead(text) > 0 ? Direction::RightToLeft : Direction::LeftToRight);
}

/// Tesseract reads across boxes that stand side by side. Here a line follows the one above whose sentence it
/// goes on.
std::vector<Fragment> inColumns(std::vector<Fragment> fragments) {
    std::vector<Fragment> ordered;
    std::vector<bool> isTaken(fragments.size());
    for (std::size_t first = 0; first < fragments.size(); ++first)
        for (std::size_t at = first; at < fragments.size() && !isTaken[at];) {
            isTaken[at] = true;
            const bool isProse = at != first;
            const Fragment& last = ordered.emplace_back(fragments[at]);
            const auto follows = [&](const Fragment& next) {
                const double pitch = (next.box.top - last.box.top) / last.size;
                return pitch > 0.8 && pitch < 1.7 && std::abs(next.box.left - last.box.left) < last.size &&
                       last.box.width() > 6 * last.size &&
                       (isProse || isLower(characterAt(next.runs.front().text, 0)));
            };
            at = std::find_if(fragments.begin() + static_cast<std::ptrdiff_t>(at) + 1, fragments.end(),
                              follows) -
                 fragments.begin();
        }
    return ordered;
}

class ScanReader {
public:
    ScanReader(const ScannedPage& page, const Raster& raster, const Matrix& toSheet)
        : page_(page), raster_(raster), toSheet_(toSheet), scale_(std::sqrt(toSheet.determinant())) {}

    /// Upright, about the same centre.
    Box onSheet(const Box& box) const {
        return Box::at(toSheet_(Point{box.centre(), box.middle()}))
            .grown(scale_ * box.width() / 2, scale_ * box.height() / 2);
    }

    void add(const Recognition::Row& row, double height) {
        const double size = sizeFor(height / usualRowHeight);
        std::vector<Word> all = row.words;
        // A table's rule may be read as a sign.
        for (const Word& each : all)
            if (each.text == "|") page_.sheet.shapes.push_back({onSheet(each.box), Shape::Kind::Rule});
        std::erase_if(all, [](const Word& each) { return each.text == "|"; });
        // Such as dots that lead to a page number.
        std::erase_if(all, [&](const Word& each) {
            return each.confidence < minLegibleConfidence &&
                   scale_ * each.box.width() > maxIllegibleWidth * size;
        });
        for (std::size_t first = 0, end = 1; first < all.size(); first = end++) {
            while (end < all.size() && adjoin(onSheet(all[end - 1].box), onSheet(all[end].box), size)) ++end;
            const auto words = std::span(all).subspan(first, end - first);
            if (isLegible(words))
                addFragment(words, row, size);
            else
                hasIllegible_ |= words.size() > 1;
        }
    }

    /// Returns whether words were left out.
    bool finish() {
        const double usualStroke = weightedMedianOf(strokes_);
        const bool isSerif = weightedMedianOf(xHeights_) < maxSerifXHeight;
        for (std::size_t i = 0; i < strokes_.size(); ++i)
            for (PdfRun& run : page_.text.fragments[i].runs) {
                run.isBold = strokes_[i].first > minBoldStroke * usualStroke && hasLetter(run.text);
                run.look.isSerif = isSerif;
            }
        page_.text.fragments = inColumns(std::move(page_.text.fragments));
        const int side = std::max(static_cast<int>(3 / scale_), 8);
        for (const Box& mark : raster_.marksOutside(read_, side))
            page_.sheet.shapes.push_back({onSheet(mark)});
        return hasIllegible_;
    }

private:
    double sizeFor(double pixels) const { return std::max(std::round(2 * scale_ * pixels) / 2, 1.0); }

    bool adjoin(const Box& last, const Box& next, double size) const {
        const double from = std::min(last.right, next.right);
        const double to = std::max(last.left, next.left);
        return to - from < maxWordGap * size && last.grown(0, 0.3 * size).sharesHeightWith(next) &&
               to - from > -size / 2 && !page_.sheet.hasShapeBetween(from, to, next.middle());
    }

    /// In parts where the paper changes along the line, as it does in a photograph.
    std::vector<SheetPlan::Patch> patchesOver(const Box& whole, Colour paper, double size) const {
        std::vector<SheetPlan::Patch> patches;
        const int parts = static_cast<int>(std::clamp(whole.width() / (2 * size), 1.0, 100.0));
        const double step = whole.width() / parts;
        for (int i = 0; i < parts; ++i) {
            const Box part{whole.left + i * step, whole.top, whole.left + (i + 1) * step, whole.bottom};
            const Colour own =
                parts == 1 ? paper : raster_.printIn(toSheet_.inverse()(part.grown(0, 0.15 * size))).paper;
            // Each lies over the rest of the last, so that no seam shows.
            if (patches.empty() || patches.back().colour != own)
                patches.push_back({{part.left, part.top, whole.right, part.bottom}, own});
        }
        return patches;
    }

    void addFragment(std::span<const Word> words, const Recognition::Row& row, double size) {
        Box pixels = words.front().box;
        for (const Word& word : words) pixels.add(word.box);
        const Raster::Print print = raster_.printIn(pixels.grown(2, 2));
        Point middle{pixels.centre(), row.start.y + row.slope * (pixels.centre() - row.start.x)};
        // Tesseract may take two rows for one, or a word between two for a part of one.
        const Word tallest = std::ranges::max(words, {}, [](const Word& each) { return each.box.height(); });
        if (scale_ * tallest.box.height() < 0.55 * size && hasAny(tallest.text, isUpper))
            size = sizeFor(tallest.box.height() / usualAscent);
        if (const double descent =
                scale_ * (tallest.box.bottom - middle.y - row.slope * (tallest.box.centre() - middle.x));
            (descent < -0.2 * size || descent > 0.5 * size) && hasAny(tallest.text, isWordPart))
            middle = {tallest.box.centre(), tallest.box.bottom};
        Ink ink{.sheet = &page_.sheet, .baseline = toSheet_(middle).y, .size = size};
        Box patch = onSheet(words.front().box);
        for (const Word& word : words) {
            const Box box = onSheet(word.box);
            patch.add(box);
            read_.push_back(word.box.grown(0.2 * size / scale_, 0.1 * size / scale_));
            const std::size_t count = countCharacters(word.text);
            const double advance = box.width() / static_cast<double>(count);
            for (std::size_t i = 0; i < count; ++i)
                ink.glyphs.push_back({.x = static_cast<float>(box.left + static_cast<double>(i) * advance),
                                      .y = static_cast<float>(ink.baseline),
                                      .advance = static_cast<float>(advance),
                                      .size = static_cast<float>(size)});
            if (word.confidence < minUnflaggedConfidence && hasAny(word.text, isWordPart))
                ink.unsureWords.push_back(word.text);
        }
        std::ranges::sort(ink.glyphs, {}, &Glyph::x);
        // A word's box may stray into the next row.
        patch = patch.within(ink.box().grown(size, 0.3 * size));
        ink.patches = patchesOver(patch.grown(patchMargin * size, patchMargin * size), print.paper, size);
        const auto letters = static_cast<double>(ink.glyphs.size());

        strokes_.emplace_back(print.strokeWidth / size, letters);
        xHeights_.emplace_back(row.xHeight / row.height, letters);
        page_.text.fragments.push_back(
            {.runs = runsOf(words, print.ink),
             .box = {patch.left, ink.baseline - 0.8 * size, patch.right, ink.baseline + 0.2 * size},
             .size = size,
             .ink = std::move(ink)});
    }

    const ScannedPage& page_;
    const Raster& raster_;
    Matrix toSheet_;
    double scale_;
    std::vector<Box> read_;  // in pixels
    std::vector<std::pair<double, double>> strokes_;
    std::vector<std::pair<double, double>> xHeights_;
    bool hasIllegible_ = false;
};

}  // namespace

bool adopt(const ScannedPage& page, const PageReading& reading) {
    const auto& [raster, recognition, turns, angle] = reading;
    const Matrix turning = Matrix::turning(turns, page.text.width, page.text.height);
    const Box whole = turning(Box{0, 0, page.text.width, page.text.height});
    const Point centre{whole.centre(), whole.middle()};
    const Matrix straightening = Matrix::rotation(-recognition.skew(), centre);
    Sheet& sheet = page.sheet;
    sheet = {sheet.index,
             sheet.page,
             turns,
             turning.then(Matrix::rotation(angle, centre)).then(straightening).inverse(),
             turning(sheet.visible),
             true};
    page.text = {.number = page.text.number,
                 .width = whole.width(),
                 .height = whole.height(),
                 .sheet = &sheet,
                 .hasTextThatStays = page.text.turnedGlyphs > 0,
                 .version = page.text.version};
    ScanReader reader(page, raster, Matrix::scaling(whole.width() / raster.width()).then(straightening));
    for (Shape shape : recognition.shapes) {
        shape.box = reader.onSheet(shape.box);
        // The box of a skewed rule is as thick as the rule rises.
        if (const Box box = shape.box; shape.kind == Shape::Kind::Rule)
            shape.box = box.width() > box.height() ? box.grown(0, 0.5 - box.height() / 2)
                                                   : box.grown(0.5 - box.width() / 2, 0);
        sheet.shapes.push_back(shape);
    }
    const std::vector<double> heights = heightsOf(recognition);
    for (std::size_t i = 0; i < heights.size(); ++i) reader.add(recognition.rows[i], heights[i]);
    return reader.finish();
}

}  // namespace dragoman::pdf
