#include "engine/documents/pdf/layout/planning.h"

namespace dragoman::pdf {
namespace {

// From one line to the next where the source has only one, in units of the font's size.
constexpr double defaultPitch = 1.17;

double medianOf(std::vector<double> values) {
    std::ranges::sort(values);
    return values[(values.size() - 1) / 2];
}

/// A line of prose that becomes two gets the leading of its like.
void lendPitches(std::vector<Block>& blocks) {
    for (Block& block : blocks) {
        const auto like = std::ranges::find_if(
            blocks, [&](const Block& each) { return each.lines.size() > 1 && each.size == block.size; });
        if (block.lines.size() == 1 && !block.isCell() && like != blocks.end())
            block.frame.pitch = like->frame.pitch;
    }
}

/// A figure or a table may stand between two parts in one column.
bool isRightUnder(const PdfLine& line, const PdfLine& next, double size) {
    const double pitch = (next.baseline - line.baseline) / size;
    if (line.flow == next.flow && next.order == line.order + 1) return pitch < 3;
    return line.sheet == next.sheet && pitch > 0 && pitch < 1.6 && line.box.sharesWidthWith(next.box);
}

double widthOf(std::span<const PdfLine> lines) {
    double width = 0;
    for (const PdfLine& line : lines) width += line.box.width();
    return std::max(width, 1.0);
}

}  // namespace

Planner::Planner(const PdfText& pdf) {
    for (const auto& sheet : pdf.sheets) {
        plan_.sheets.push_back({.page = sheet->page, .toPage = sheet->toPage, .isScan = sheet->isScan});
        contents_.push_back({sheet.get()});
    }
}

int Planner::add(const Cutout& cutout) {
    plan_.cutouts.push_back(cutout);
    return static_cast<int>(plan_.cutouts.size()) - 1;
}

void Planner::keep(const PdfParagraph& paragraph) {
    for (const PdfLine& line : paragraph.lines) {
        SheetContent& content = contents_[line.sheet->index];
        content.lines.push_back(&line);
        Box box = line.box;
        if (paragraph.marker && &line == &paragraph.lines.front()) box.add(paragraph.marker->box);
        if (paragraph.leaders && &line == &paragraph.lines.back()) box.add(paragraph.leaders->box);
        content.staying.push_back(box);
    }
    // A formula may be taller than its line.
    for (const PdfRun& run : paragraph.runs)
        if (run.cutout) contents_[run.cutout->sheet].staying.push_back(run.cutout->box);
}

void Planner::replace(const PdfParagraph& paragraph, const std::vector<PdfRun>& runs) {
    Text& text = plan_.texts.emplace_back();
    for (const PdfRun& run : runs) {
        text.text += run.text;
        text.spans.push_back(
            {text.text.size(), run.look, run.isBold, run.isItalic, run.cutout ? add(*run.cutout) : -1});
    }
    const std::span<const PdfLine> lines = paragraph.lines;
    std::vector<double> sizes;
    for (const PdfLine& line : lines) {
        sizes.push_back(line.size);
        SheetPlan& sheet = plan_.sheets[line.sheet->index];
        contents_[line.sheet->index].lines.push_back(&line);
        if (!sheet.isScan) std::ranges::copy(line.glyphs, std::back_inserter(sheet.glyphs));
        std::ranges::copy(line.rules, std::back_inserter(sheet.shapes));
        std::ranges::copy(line.patches, std::back_inserter(sheet.patches));
    }
    text.size = medianOf(sizes);
    for (std::size_t first = 0, end = 1; first < lines.size(); first = end++) {
        while (end < lines.size() && isRightUnder(lines[end - 1], lines[end], text.size)) ++end;
        addBlock(paragraph, lines.subspan(first, end - first),
                 end == lines.size() ? 1 : 0.999 * widthOf(lines.first(end)) / widthOf(lines));
    }
}

void Planner::addBlock(const PdfParagraph& paragraph, std::span<const PdfLine> lines, double share) {
    const Sheet& sheet = *lines.front().sheet;
    Block block{&paragraph, lines, plan_.texts.back().size, lines.front().box};
    std::vector<double> pitches;
    for (std::size_t i = 1; i < lines.size(); ++i) {
        block.text.add(lines[i].box);
        pitches.push_back(lines[i].baseline - lines[i - 1].baseline);
    }
    block.whole = block.text;
    const std::tuple likeness(sheet.index, std::lround(2 * block.size),
                              block.isCell()     ? paragraph.table
                              : lines.size() > 1 ? 0
                                                 : lines.front().flow,
                              block.isCell());
    block.frame = {
        .text = static_cast<int>(plan_.texts.size()) - 1,
        .sheet = sheet.index,
        .share = share,
        .room = block.text,
        .firstBaseline = lines.front().baseline,
        .lastBaseline = lines.back().baseline,
        .pitch = pitches.empty() ? defaultPitch * block.size : std::max(medianOf(pitches), 0.8 * block.size),
        .group = groups_.try_emplace(likeness, groups_.size()).first->second};
    if (paragraph.leaders && block.endsParagraph()) block.whole.add(paragraph.leaders->box);
    if (paragraph.marker && block.startsParagraph()) {
        const Box& box = paragraph.marker->box;
        block.whole.add({box.left, block.text.top, box.right, block.text.top});
        if (!sheet.isScan) {
            block.frame.marker = add(*paragraph.marker);
            block.frame.markerLeft = box.left;
            std::ranges::copy(paragraph.marker->glyphs, std::back_inserter(plan_.sheets[sheet.index].glyphs));
        }
    }
    contents_[sheet.index].blocks.push_back(std::move(block));
}

Plan Planner::finish(bool mirrors) {
    for (SheetContent& content : contents_) {
        std::ranges::sort(content.blocks, {}, [](const Block& each) { return each.first().order; });
        lendPitches(content.blocks);
        findRooms(content, mirrors);
        for (Block& block : content.blocks) plan_.frames.push_back(std::move(block.frame));
    }
    contents_.clear();
    return std::move(plan_);
}

}  // namespace dragoman::pdf
