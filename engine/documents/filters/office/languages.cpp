#include "engine/documents/filters/office/languages.h"

#include <fmt/core.h>

#include <array>

#include "engine/documents/filters/office/word_properties.h"

namespace dragoman {
namespace {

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

void retagWord(MarkupTree& xml, const Node& element, const Pass& pass, const ForeignText& foreign) {
    if (element.is("w:lang") && !foreign.has(xml.attribute(element, "val")))
        xml.setAttribute(element, xml.prefixOf(element) + wordAttributeFor(pass), pass.regionalTarget());
    if (element.is("w:rPrDefault") && element.find("w:lang") == nullptr) {
        const std::string w = xml.prefixOf(element);
        setWordProperty(xml, element, "w:lang",
                        withAttribute("<" + w + "lang/>", w + wordAttributeFor(pass), pass.regionalTarget()));
    }
}

void turnDrawing(MarkupTree& xml, const Node& element, bool isRightToLeft) {
    if (element.is("a:p") && element.child("a:pPr") == nullptr && element.child("a:r") != nullptr &&
        isRightToLeft)
        xml.replace(element.startTag(),
                    xml.current(element.startTag()) + "<" + xml.prefixOf(element) + "pPr rtl=\"1\"/>");
    if (!element.is("a:pPr a:defPPr") &&
        !(element.name.starts_with("a:lvl") && element.name.ends_with("pPr")))
        return;
    xml.setAttribute(element, "rtl", isRightToLeft ? "1" : "0");
    if (const std::string side = xml.attribute(element, "algn"); side == "l" || side == "r")
        xml.setAttribute(element, "algn", side == "l" ? "r" : "l");
}

}  // namespace

void retagOfficeElement(MarkupTree& xml, const Node& element, const Pass& pass, const ForeignText& foreign) {
    if (!pass.retags()) return;
    retagWord(xml, element, pass, foreign);
    if (const std::string old =
            element.is("a:rPr a:endParaRPr a:defRPr") ? xml.attribute(element, "lang") : "";
        !old.empty() && !foreign.has(old))
        xml.setAttribute(element, "lang", pass.regionalTarget());
    if (element.is("c:lang")) xml.setAttribute(element, "val", pass.regionalTarget());
    if (pass.turns()) turnDrawing(xml, element, pass.isIntoRightToLeft());
}

void retagOpenDocumentElement(MarkupTree& xml, const Node& element, const Pass& pass,
                              const ForeignText& foreign) {
    if (!pass.retags() || !element.name.starts_with("style:")) return;
    if (element.is("style:text-properties")) {
        const Script script = scriptOf(pass);
        const std::string pattern = script == Script::Western ? "fo:{}"
                                    : script == Script::Asian ? "style:{}-asian"
                                                              : "style:{}-complex";
        const auto nameOf = [&](const char* part) { return fmt::format(fmt::runtime(pattern), part); };
        // These two mean that the text has no language, as code has none.
        if (const std::string old = xml.attribute(element, nameOf("language"));
            old.empty() || foreign.has(old) || (script == Script::Western && isAmong(old, "zxx none")))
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
