#include "app/pdf_tool/annotations.h"

#include <set>

namespace dragoman::pdf {
namespace {

constexpr std::size_t numbersInQuad = 8;

std::vector<Box> partsOf(const Object& annotation) {
    const std::vector<Object> numbers = itemsOf(entryOf(annotation, {"/QuadPoints"}));
    std::vector<Box> parts;
    for (std::size_t i = 0; i + 1 < numbers.size(); i += 2) {
        const Box corner = Box::at({numberOf(numbers[i]), numberOf(numbers[i + 1])});
        if (i % numbersInQuad == 0) parts.push_back(corner);
        parts.back().add(corner);
    }
    if (parts.empty()) parts.push_back(boxOf(entryOf(annotation, {"/Rect"})));
    return parts;
}

}  // namespace

Annotations::Annotations(const std::vector<Object>& pages) : pages_(pages) {
    for (std::size_t page = 0; page < pages.size(); ++page)
        for (Object each : itemsOf(entryOf(pages[page], {"/Annots"})))
            if (each.isDictionary()) entries_.push_back({each, page});
}

void Annotations::addTo(PageDrawing& drawing, std::size_t page) const {
    static const std::set<std::string> onWords{"/Link", "/Highlight", "/Underline", "/StrikeOut",
                                               "/Squiggly"};
    const View view(pages_[page]);
    for (const Entry& entry : std::ranges::equal_range(entries_, page, {}, &Entry::page)) {
        const std::string kind = nameOf(entryOf(entry.annotation, {"/Subtype"}));
        const std::int64_t id = &entry - entries_.data() + 1;
        for (const Box& part : partsOf(entry.annotation)) {
            if (onWords.contains(kind))
                drawing.anchors.push_back({view.fromContent(part), id});
            else if (kind != "/Popup")
                drawing.shapes.push_back({view.fromContent(part)});
        }
    }
}

void Annotations::move(std::int64_t id, std::size_t page, const std::vector<Box>& boxes) {
    Entry& entry = entries_.at(id - 1);
    const Matrix toContent = View(pages_[page]).fromContent.inverse();
    Box whole = toContent(boxes.front());
    Object quads = Object::newArray();
    for (const Box& box : boxes) {
        whole.add(toContent(box));
        // In the order that viewers expect, which is not the standard's.
        for (const Point corner : {Point{box.left, box.top},
                                   {box.right, box.top},
                                   {box.left, box.bottom},
                                   {box.right, box.bottom}}) {
            quads.appendItem(Object::newReal(toContent(corner).x, 2));
            quads.appendItem(Object::newReal(toContent(corner).y, 2));
        }
    }
    // A viewer passes over quads that touch the rectangle's edge.
    entry.annotation.replaceKey("/Rect", rectangleOf(whole.grown(0.1, 0.1)));
    entry.annotation.replaceKey("/QuadPoints", quads);
    // Without its old picture, it is drawn from the quads.
    entry.annotation.removeKey("/AP");
    if (page == entry.page) return;
    std::vector<Object> old = itemsOf(entryOf(pages_[entry.page], {"/Annots"}));
    std::erase_if(old, [&](const Object& each) { return each.isSameObjectAs(entry.annotation); });
    pages_[entry.page].replaceKey("/Annots", Object::newArray(old));
    std::vector<Object> own = itemsOf(entryOf(pages_[page], {"/Annots"}));
    own.push_back(entry.annotation);
    pages_[page].replaceKey("/Annots", Object::newArray(own));
    entry.annotation.removeKey("/P");
}

}  // namespace dragoman::pdf
