#include "engine/documents/filters/office/languages.h"

#include <fmt/core.h>

#include <array>

namespace dragoman {
namespace {

// Word wants properties in the order of its schema. These come after the one that is added.
constexpr std::string_view afterBidi =
    "w:adjustRightInd w:snapToGrid w:spacing w:ind w:contextualSpacing w:mirrorIndents w:suppressOverlap "
    "w:jc "
    "w:textDirection w:textAlignment w:textboxTightWrap w:outlineLvl w:divId w:cnfStyle w:rPr w:sectPr "
    "w:pPrChange";
constexpr std::string_view afterLanguage = "w:eastAsianLayout w:specVanish w:oMath w:rPrChange";
constexpr std::string_view afterRtl = "w:cs w:em w:lang w:eastAsianLayout w:specVanish w:oMath w:rPrChange";

/// Office programs keep a language for each of three kinds of script.
enum class Script { Western, Asian, Complex };

Script scriptOf(const Pass& pass) {
    const std::string language = baseLanguage(pass.direction.to);
    if (isAmong(language, "zh ja ko")) return Script::Asian;
    return pass.isIntoRightToLeft() || isAmong(language, "th hi bn ta te mr gu kn ml pa km lo my ne si")
               ? Script::Complex
               : Script::Western;
}

const char* wordAttributeFor(const Pass& pass) {
    return std::array{"val", "eastAsia", "bidi"}.at(static_cast<std::size_t>(scriptOf(pass)));
}

/// Puts a switch in the properties of a paragraph or a run, or takes it out.
void setWordDirection(MarkupTree& xml, const Node& element, bool isRightToLeft) {
    const bool isRun = element.is("w:r");
    const std::string name = isRun ? "rtl" : "bidi";
    const Node* properties = element.child(isRun ? "w:rPr" : "w:pPr");
    const Node* old = properties != nullptr ? properties->child("w:" + name) : nullptr;
    const std::string w = xml.prefixOf(element);
    const std::string on = "<" + w + name + "/>";
    if (old != nullptr) return xml.replace(old->whole(), isRightToLeft ? on : "");
    if (!isRightToLeft || element.find(isRun ? "w:t" : "w:r") == nullptr) return;
    if (properties == nullptr)
        return xml.replace(element.startTag(),
                           fmt::format("{}<{}{}Pr>{}</{}{}Pr>", xml.current(element.startTag()), w,
                                       localName(element.name), on, w, localName(element.name)));
    xml.addChild(*properties, on, isRun ? afterRtl : afterBidi);
}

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

void retagWord(MarkupTree& xml, const Node& element, const Pass& pass) {
    if (element.is("w:lang"))
        xml.setAttribute(element, xml.prefixOf(element) + wordAttributeFor(pass), pass.regionalTarget());
    if (element.is("w:rPrDefault") && element.find("w:lang") == nullptr &&
        element.child("w:rPr") != nullptr) {
        const std::string w = xml.prefixOf(element);
        xml.addChild(*element.child("w:rPr"),
                     withAttribute("<" + w + "lang/>", w + wordAttributeFor(pass), pass.regionalTarget()),
                     afterLanguage);
    }
}

void turnWord(MarkupTree& xml, const Node& element, bool isRightToLeft) {
    if (element.is("w:p w:r") || (!isRightToLeft && element.is("w:style w:pPrDefault")))
        setWordDirection(xml, element, isRightToLeft);
    if (element.is("w:rPr") && isRightToLeft) addComplexTwins(xml, element);
}

void turnDrawing(MarkupTree& xml, const Node& element, bool isRightToLeft) {
    if (element.is("a:p") && element.child("a:pPr") == nullptr && element.child("a:r") != nullptr &&
        isRightToLeft)
        xml.replace(element.startTag(),
                    xml.current(element.startTag()) + "<" + xml.prefixOf(element) + "pPr rtl=\"1\"/>");
    if (!element.name.starts_with("a:") || !element.name.ends_with("pPr") || element.is("a:spPr a:grpSpPr"))
        return;
    xml.setAttribute(element, "rtl", isRightToLeft ? "1" : "0");
    if (const std::string side = xml.attribute(element, "algn"); side == "l" || side == "r")
        xml.setAttribute(element, "algn", side == "l" ? "r" : "l");
}

}  // namespace

void retagOfficeElement(MarkupTree& xml, const Node& element, const Pass& pass) {
    if (!pass.retags()) return;
    retagWord(xml, element, pass);
    if (element.is("a:rPr a:endParaRPr a:defRPr") && !xml.attribute(element, "lang").empty())
        xml.setAttribute(element, "lang", pass.regionalTarget());
    if (element.is("c:lang")) xml.setAttribute(element, "val", pass.regionalTarget());
    if (!pass.turns()) return;
    turnWord(xml, element, pass.isIntoRightToLeft());
    turnDrawing(xml, element, pass.isIntoRightToLeft());
}

void retagOpenDocumentElement(MarkupTree& xml, const Node& element, const Pass& pass) {
    if (!pass.retags() || !element.name.starts_with("style:")) return;
    if (element.is("style:text-properties")) {
        const Script script = scriptOf(pass);
        const std::string pattern = script == Script::Western ? "fo:{}"
                                    : script == Script::Asian ? "style:{}-asian"
                                                              : "style:{}-complex";
        const auto nameOf = [&](const char* part) { return fmt::format(fmt::runtime(pattern), part); };
        // These two mean that the text has no language, as code has none.
        if (const std::string old = xml.attribute(element, nameOf("language"));
            old.empty() || (script == Script::Western && isAmong(old, "zxx none")))
            return;
        const std::string& tag = pass.regionalTarget();
        xml.setAttribute(element, nameOf("language"), baseLanguage(tag));
        xml.setAttribute(element, nameOf("country"),
                         tag.size() > 3 && tag[tag.size() - 3] == '-' ? tag.substr(tag.size() - 2) : "none");
    }
    if (!pass.turns()) return;
    const char* mode = pass.isIntoRightToLeft() ? "rl-tb" : "lr-tb";
    if (isAmong(xml.attribute(element, "writing-mode"), "lr-tb rl-tb lr rl"))
        xml.setAttribute(element, "style:writing-mode", mode);
    if (const Node* properties =
            element.is("style:default-style") ? element.child("style:paragraph-properties") : nullptr) {
        xml.setAttribute(*properties, "style:writing-mode", mode);
        if (xml.attribute(*properties, "text-align").empty() && pass.isIntoRightToLeft())
            xml.setAttribute(*properties, "fo:text-align", "end");
    }
    // To LibreOffice, the start is on the left in either direction.
    if (const std::string side =
            element.is("style:paragraph-properties") ? xml.attribute(element, "text-align") : "";
        isAmong(side, "start left end right"))
        xml.setAttribute(element, "fo:text-align", isAmong(side, "start left") ? "end" : "start");
}

}  // namespace dragoman
