#include "engine/documents/filters/office/word_direction.h"

#include <fmt/core.h>

#include <array>
#include <ranges>

#include "engine/documents/filters/labels.h"
#include "engine/documents/filters/office/word_properties.h"
#include "engine/language/writing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

/// Right-to-left text takes its weight, slant and size from properties of its own.
void addComplexTwins(MarkupTree& xml, const Node& properties) {
    for (const std::string name : {"b", "i", "sz"}) {
        const Node* western = properties.child("w:" + name);
        if (western == nullptr || properties.child("w:" + name + "Cs") != nullptr) continue;
        const std::string w = xml.prefixOf(*western);
        const std::string value = xml.attribute(*western, "val");
        const std::string twin = fmt::format("<{}{}Cs/>", w, name);
        xml.addAfter(*western, value.empty() ? twin : withAttribute(twin, w + "val", value));
    }
}

/// `directions` has one for each byte of the run's text.
void splitRun(MarkupTree& xml, const Node& run, const std::vector<bool>& directions, std::size_t& offset) {
    const std::string w = xml.prefixOf(run);
    const Node* properties = run.child("w:rPr");
    const auto startOf = [&](bool isRightToLeft) {
        setWordProperty(xml, run, "w:rtl", isRightToLeft ? "<" + w + "rtl/>" : "");
        return xml.current({run.begin, properties != nullptr ? properties->end : run.contentBegin});
    };
    const std::array starts{startOf(false), startOf(true)};
    std::string markup;
    std::optional<bool> open;
    const auto add = [&](bool isRightToLeft, const std::string& content) {
        if (open != isRightToLeft) markup += (open ? "</" + w + "r>" : "") + starts.at(isRightToLeft ? 1 : 0);
        open = isRightToLeft;
        markup += content;
    };
    for (const Node* child : run.children()) {
        if (!child->isElement() || child == properties) continue;
        const std::string text = child->is("w:t") ? xml.textOf(*child) : "";
        if (text.empty())
            add(open.value_or(offset < directions.size() && directions[offset]), xml.markupOf(*child));
        for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
            while (end < text.size() && directions[offset + end] == directions[offset + begin]) ++end;
            add(directions[offset + begin], fmt::format(R"(<{0}t xml:space="preserve">{1}</{0}t>)", w,
                                                        escapedContent(TextSpan{begin, end}.in(text))));
        }
        offset += text.size();
    }
    xml.replace(run.whole(), markup + "</" + w + "r>");
}

void turnParagraph(MarkupTree& xml, const Node& paragraph) {
    std::vector<const Node*> runs = runsOf(paragraph);
    if (runs.empty() || isCodeStyle(wordProperty(xml, paragraph, "w:pStyle"))) return;
    setWordProperty(xml, paragraph, "w:bidi", "<" + xml.prefixOf(paragraph) + "bidi/>");
    std::erase_if(runs, [](const Node* run) { return run->child("w:t") == nullptr; });
    std::string text;
    for (const Node* run : runs) {
        const bool isCode = isCodeStyle(wordProperty(xml, *run, "w:rStyle"));
        for (const Node* child : run->children()) {
            const std::string own = child->is("w:t") ? xml.textOf(*child) : "";
            text += isCode ? std::string(own.size(), 'a') : own;
        }
    }
    const std::vector<bool> directions = rightToLeftBytes(text);
    std::size_t offset = 0;
    for (const Node* run : runs) splitRun(xml, *run, directions, offset);
}

}  // namespace

void setWordDirection(MarkupTree& xml, bool isRightToLeft) {
    // Backwards, so that what is inside an element is done before it.
    for (const Node& node : xml.root().descendants() | std::views::reverse) {
        if (isRightToLeft && node.is("w:rPr")) addComplexTwins(xml, node);
        if (isRightToLeft && node.is("w:p")) turnParagraph(xml, node);
        if (!isRightToLeft && node.is("w:p w:style w:pPrDefault")) setWordProperty(xml, node, "w:bidi", "");
        if (!isRightToLeft && node.is("w:r")) setWordProperty(xml, node, "w:rtl", "");
    }
}

}  // namespace dragoman
