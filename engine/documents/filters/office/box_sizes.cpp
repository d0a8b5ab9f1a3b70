#include "engine/documents/filters/office/box_sizes.h"

#include <re2/re2.h>

#include "engine/documents/filters/office/relationships.h"
#include "engine/documents/filters/office/word_properties.h"
#include "engine/text/replacing.h"

namespace dragoman {
namespace {

constexpr double unitsPerPoint = 12'700;
// The usual insets of both sides together, in points.
constexpr double sideInsets = 14.4;
constexpr double topAndBottomInsets = 7.2;
constexpr double drawingFontSize = 18;
constexpr int maxStyleDepth = 20;

double numberIn(const std::string& text) {
    return static_cast<double>(std::strtol(text.c_str(), nullptr, 10));
}

double fontSizeIn(const MarkupTree& xml, const Node* styles) {
    const Node* level = styles != nullptr ? styles->find("a:lvl1pPr") : nullptr;
    const Node* font = level != nullptr ? level->child("a:defRPr") : nullptr;
    return font != nullptr ? numberIn(xml.attribute(*font, "sz")) / 100 : 0;
}

/// Word keeps a box in VML too, for its older versions.
BoxSize sizeOfOldShape(const MarkupTree& xml, const Node& shape) {
    static const RE2 width(R"((?:^|;) ?width: ?(\d+)[.\d]*pt)");
    static const RE2 height(R"((?:^|;) ?height: ?(\d+)[.\d]*pt)");
    const Node* box = shape.find("v:textbox");
    BoxSize size{.grows =
                     box != nullptr && contains(xml.attribute(*box, "style"), "mso-fit-shape-to-text:t")};
    if (RE2::PartialMatch(xml.attribute(shape, "style"), width, &size.width)) size.width -= sideInsets;
    if (RE2::PartialMatch(xml.attribute(shape, "style"), height, &size.height))
        size.height -= topAndBottomInsets;
    return size;
}

std::string typeOf(const MarkupTree& xml, const Node& placeholder) {
    const std::string type = xml.attribute(placeholder, "type");
    return type == "ctrTitle" ? "title" : type.empty() || isAmong(type, "subTitle obj") ? "body" : type;
}

}  // namespace

InheritedSizes::InheritedSizes(const std::string& part, Package& package) {
    if (part.starts_with("ppt/")) readPlaceholders(part, "/slideLayouts/", package);
    if (package.has("word/styles.xml"))
        package.rewriteXml("word/styles.xml", [&](MarkupTree& xml) { readStyles(xml); });
}

void InheritedSizes::readPlaceholders(const std::string& part, std::string_view kind, Package& package) {
    for (const auto& [id, name] : relationshipsOf(part, package)) {
        if (!contains(name, kind) || !package.has(name)) continue;
        const bool isLayout = kind == "/slideLayouts/";
        if (isLayout) readPlaceholders(name, "/slideMasters/", package);
        package.rewriteXml(name, [&](MarkupTree& xml) {
            placeholders_["title"].fontSize +=
                isLayout ? 0 : fontSizeIn(xml, xml.root().find("p:titleStyle"));
            placeholders_["body"].fontSize += isLayout ? 0 : fontSizeIn(xml, xml.root().find("p:bodyStyle"));
            for (const Node& shape : xml.root().descendants()) {
                const Node* placeholder = shape.is("p:sp") ? shape.find("p:ph") : nullptr;
                if (placeholder == nullptr) continue;
                const std::string index = isLayout ? xml.attribute(*placeholder, "idx") : "";
                const BoxSize size = of(xml, shape);
                placeholders_[index.empty() ? typeOf(xml, *placeholder) : index] = size;
            }
        });
        return;
    }
}

void InheritedSizes::readStyles(const MarkupTree& xml) {
    for (const Node& node : xml.root().descendants()) {
        if (!node.is("w:style w:rPrDefault")) continue;
        const Node* parent = node.child("w:basedOn");
        const Style style{parent != nullptr ? xml.attribute(*parent, "val") : "",
                          numberIn(wordProperty(xml, node, "w:sz")) / 2};
        styles_[xml.attribute(node, "styleId")] = style;
        const bool isDefault = node.is("w:rPrDefault") || (xml.attribute(node, "default") == "1" &&
                                                           xml.attribute(node, "type") == "paragraph");
        if (isDefault && style.fontSize > 0) defaultFontSize_ = style.fontSize;
    }
}

BoxSize InheritedSizes::of(const MarkupTree& xml, const Node& shape) const {
    BoxSize size;
    if (const Node* placeholder = shape.find("p:ph")) {
        auto found = placeholders_.find(xml.attribute(*placeholder, "idx"));
        if (found == placeholders_.end()) found = placeholders_.find(typeOf(xml, *placeholder));
        if (found != placeholders_.end()) size = found->second;
    }
    const Node* place = shape.find("a:xfrm");
    if (const Node* extent = place != nullptr ? place->child("a:ext") : nullptr) {
        size.width = numberIn(xml.attribute(*extent, "cx")) / unitsPerPoint - sideInsets;
        size.height = numberIn(xml.attribute(*extent, "cy")) / unitsPerPoint - topAndBottomInsets;
    }
    if (shape.name.starts_with("v:")) size = sizeOfOldShape(xml, shape);
    if (const double own = fontSizeIn(xml, shape.find("a:lstStyle")); own > 0) size.fontSize = own;
    if (size.fontSize <= 0) size.fontSize = drawingFontSize;
    if (const Node* fit = shape.find("a:spAutoFit a:normAutofit a:noAutofit"))
        size.grows = fit->is("a:spAutoFit");
    return size;
}

double InheritedSizes::fontSizeOf(const MarkupTree& xml, const Node& paragraph, const Node& run) const {
    if (const double own = numberIn(wordProperty(xml, run, "w:sz")); own > 0) return own / 2;
    for (std::string name : {wordProperty(xml, run, "w:rStyle"), wordProperty(xml, paragraph, "w:pStyle")}) {
        for (int depth = 0; depth < maxStyleDepth && !name.empty() && styles_.contains(name); ++depth) {
            if (styles_.at(name).fontSize > 0) return styles_.at(name).fontSize;
            name = styles_.at(name).parent;
        }
    }
    return defaultFontSize_;
}

}  // namespace dragoman
