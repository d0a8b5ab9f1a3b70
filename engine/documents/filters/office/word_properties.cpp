#include "engine/documents/filters/office/word_properties.h"

#include <fmt/core.h>

namespace dragoman {
namespace {

// From the first property that Dragoman sets.
constexpr std::string_view orderInRuns =
    "w:sz w:szCs w:highlight w:u w:effect w:bdr w:shd w:fitText w:vertAlign w:rtl w:cs w:em w:lang "
    "w:eastAsianLayout w:specVanish w:oMath w14:glow w14:shadow w14:reflection w14:textOutline w14:textFill "
    "w14:scene3d w14:props3d w14:ligatures w14:numForm w14:numSpacing w14:stylisticSets w14:cntxtAlts "
    "w:rPrChange";
constexpr std::string_view orderInParagraphs =
    "w:bidi w:adjustRightInd w:snapToGrid w:spacing w:ind w:contextualSpacing w:mirrorIndents "
    "w:suppressOverlap w:jc w:textDirection w:textAlignment w:textboxTightWrap w:outlineLvl w:divId "
    "w:cnfStyle w:rPr w:sectPr w:pPrChange";

const Node* propertiesOf(const Node& owner) {
    return owner.child(owner.is("w:p") ? "w:pPr" : "w:rPr");
}

void addRuns(const Node& container, std::vector<const Node*>& runs) {
    for (const Node* child : container.children()) {
        if (child->is("w:r"))
            runs.push_back(child);
        else if (!child->is("w:pPr w:del w:moveFrom"))
            addRuns(*child, runs);
    }
}

}  // namespace

void setWordProperty(MarkupTree& xml, const Node& owner, std::string_view name, const std::string& markup) {
    const bool isOfParagraph = name == "w:bidi";
    const Node* properties = owner.child(isOfParagraph ? "w:pPr" : "w:rPr");
    if (const Node* old = properties != nullptr ? properties->child(name) : nullptr)
        return xml.replace(old->whole(), markup);
    if (markup.empty()) return;
    const std::string_view order = isOfParagraph ? orderInParagraphs : orderInRuns;
    if (properties != nullptr) return xml.addChild(*properties, markup, order.substr(order.find(name)));
    std::string start = xml.current(owner.startTag());
    if (owner.endTag().empty()) return;
    // An earlier call may have given it properties.
    const std::string element = xml.prefixOf(owner) + (isOfParagraph ? "pPr" : "rPr");
    if (!start.ends_with("Pr>")) start += fmt::format("<{0}></{0}>", element);
    xml.replace(owner.startTag(), start.insert(start.rfind("</"), markup));
}

std::string wordProperty(const MarkupTree& xml, const Node& owner, std::string_view name) {
    const Node* properties = propertiesOf(owner);
    const Node* property = properties != nullptr ? properties->child(name) : nullptr;
    return property != nullptr ? xml.attribute(*property, "val") : "";
}

std::vector<const Node*> runsOf(const Node& paragraph) {
    std::vector<const Node*> runs;
    addRuns(paragraph, runs);
    return runs;
}

}  // namespace dragoman
