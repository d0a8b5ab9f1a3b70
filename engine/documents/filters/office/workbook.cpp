#include "engine/documents/filters/office/workbook.h"

#include <re2/re2.h>

#include "engine/documents/filters/labels.h"
#include "engine/documents/filters/office/cell_texts.h"
#include "engine/documents/filters/office/relationships.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// Excel takes a file with a longer one for damaged.
constexpr std::size_t maxMessageLength = 255;
constexpr std::size_t maxTitleLength = 32;

/// Excel has escapes of its own for control characters.
std::string withLineFeeds(std::string text) {
    static const RE2 lineEnd("(?i)(?:_x000D_)?(?:_x000A_|\r?\n)|_x000D_");
    RE2::GlobalReplace(&text, lineEnd, "\n");
    return text;
}

/// A sheet's number is the place of its part in the package.
void surveySheets(Package& package, CellTexts& texts) {
    std::map<std::string, std::string> parts = relationshipsOf("xl/workbook.xml", package);
    package.rewriteXml("xl/workbook.xml", [&](MarkupTree& xml) {
        for (const Node& node : xml.root().descendants()) {
            if (!node.is("x:sheet")) continue;
            const auto part = std::ranges::find(package.names(), parts[xml.attribute(node, "id")]);
            texts.addSheet(xml.attribute(node, "name"),
                           part == package.names().end() ? CellPlace::any
                                                         : static_cast<int>(part - package.names().begin()));
        }
    });
}

/// A list of choices has them in one string.
void keepChoices(std::string_view list, CellTexts& texts) {
    if (list.size() < 2 || !list.starts_with('"')) return;
    list = list.substr(1, list.size() - 2);
    for (std::size_t begin = 0, end = 0; begin < list.size(); begin = end + 1)
        texts.keep(list.substr(begin, (end = std::min(list.find(',', begin), list.size())) - begin));
}

void survey(const MarkupTree& xml, int sheet, CellTexts& texts) {
    for (const Node& node : xml.root().descendants()) {
        if (!node.isElement() || node.is("x:c x:v x:row")) continue;
        if (node.is("x:f x:formula x:formula1 x:formula2 x:calculatedColumnFormula x:totalsRowFormula") ||
            (node.is("x:definedName") && !xml.attribute(node, "name").starts_with("_xlnm")))
            texts.addFormula(
                xml.textOf(node),
                node.is("x:definedName") || node.name.ends_with("Formula") ? CellPlace::any : sheet,
                xml.attribute(node, "t") == "shared");
        if (node.is("x:formula1")) keepChoices(xml.textOf(node), texts);
        if (node.is("x:filter x:customFilter"))
            texts.addFormula("\"" + replaced(xml.attribute(node, "val"), "\"", "\"\"") + "\"");
        if (node.is("x:s")) texts.keep(xml.attribute(node, "v"));
        if (node.is("x:cacheField")) texts.keep(withLineFeeds(xml.attribute(node, "name")));
        if (node.is("x:tableColumn")) texts.addHeading(withLineFeeds(xml.attribute(node, "name")));
    }
}

std::vector<std::string> sharedStringsOf(Package& package) {
    std::vector<std::string> strings;
    if (package.has("xl/sharedStrings.xml"))
        package.rewriteXml("xl/sharedStrings.xml", [&](MarkupTree& xml) {
            for (const Node& node : xml.root().descendants())
                if (node.is("x:si")) strings.push_back(withLineFeeds(xml.textOf(node)));
        });
    return strings;
}

void surveyCells(const MarkupTree& xml, int sheet, const std::vector<std::string>& strings,
                 CellTexts& texts) {
    for (const Node& cell : xml.root().descendants()) {
        const std::string type = cell.is("x:c") ? xml.attribute(cell, "t") : "";
        if (!isAmong(type, "s inlineStr")) continue;
        const std::string value = xml.textOf(cell);
        const std::size_t index = std::strtoul(value.c_str(), nullptr, 10);
        texts.addCell(CellPlace::named(sheet, xml.attribute(cell, "r")), type != "s" ? value
                                                                         : index < strings.size()
                                                                             ? strings[index]
                                                                             : "");
    }
}

/// The codes of a header choose its section and font, or stand for the page, the date and the like.
Passage passageOfHeader(std::string_view text) {
    static const RE2 code(R"re(&(?:"[^"]*"|\d+ ?|K[\w+-]{6}|[A-Z]|&))re");
    PassageBuilder builder;
    for (re2::StringPiece found; code.Match(text, 0, text.size(), RE2::UNANCHORED, &found, 1);) {
        const TextSpan span = TextSpan::of({found.data(), found.size()}, text);
        builder.addText(text.substr(0, span.begin));
        if (found == "&&")
            builder.addText("&");
        else
            builder.add(
                {isOneOf(found[1], U"PNDTFAZG") ? InlineObject::Kind::Object : InlineObject::Kind::Break,
                 std::string(span.in(text))});
        text.remove_prefix(span.end);
    }
    builder.addText(text);
    return builder.finish();
}

class SheetTranslator {
public:
    SheetTranslator(MarkupTree& xml, CellTexts& texts, Pass& pass) : xml_(xml), texts_(texts), pass_(pass) {}

    void run() {
        for (const Node& node : xml_.root().descendants()) {
            if (!node.isElement() || node.is("x:v x:row")) continue;
            if (node.is("x:si x:is") || (node.is("x:text") && node.child("x:t x:r") != nullptr))
                translateRichText(node);
            else if (node.is("x:threadedComment"))
                translateComment(node);
            else if (node.is("x:c"))
                followResult(node);
            else if (node.is("x:oddHeader x:oddFooter x:evenHeader x:evenFooter x:firstHeader x:firstFooter"))
                translateHeader(node);
            else if (node.is("x:dataValidation x:hyperlink"))
                translateMessages(node);
            else if (node.is("x:tableColumn"))
                followHeading(node);
            else if (node.is("x:calcPr") && texts_.hasFormulas() && !pass_.direction.to.empty())
                xml_.setAttribute(node, "fullCalcOnLoad", "1");
            else if (node.is("x:sheetView") && pass_.retags() && pass_.turns())
                xml_.setAttribute(node, "rightToLeft", pass_.isIntoRightToLeft() ? "1" : "0");
        }
    }

private:
    void translateRichText(const Node& item) {
        const std::string x = xml_.prefixOf(item);
        const bool hasRuns = item.child("x:r") != nullptr;
        const auto markFor = [&](const std::string& properties) {
            const InlineStyle text{.open = "<" + x + "t xml:space=\"preserve\">",
                                   .close = "</" + x + "t>",
                                   .holdsOnlyText = true};
            return hasRuns ? InlineStyle{.open = "<" + x + "r>" + properties + text.open,
                                         .close = text.close + "</" + x + "r>",
                                         .holdsOnlyText = true}
                           : text;
        };
        PassageBuilder builder;
        for (const Node* child : item.children()) {
            const Node* text = child->is("x:t") ? child : child->is("x:r") ? child->child("x:t") : nullptr;
            if (text == nullptr) continue;
            const Node* properties = child->child("x:rPr");
            InlineStyle mark = markFor(properties == nullptr ? "" : xml_.markupOf(*properties));
            const auto isOn = [&](std::string_view name) {
                const Node* property = properties == nullptr ? nullptr : properties->child(name);
                return property != nullptr && !isAmong(xml_.attribute(*property, "val"), "0 false");
            };
            mark.emphasis = {isOn("x:b"), isOn("x:i")};
            builder.open(std::move(mark));
            builder.addLines(withLineFeeds(xml_.textOf(*text)), "\n");
            builder.close();
        }
        Dialect dialect = xmlDialect("\n");
        dialect.bareText = markFor({});
        // The readings of Japanese words, which may follow, are of the source.
        const auto result = item.is("x:text") ? pass_.rewrite(builder.finish(), dialect)
                                              : texts_.rewrite(builder.finish(), dialect);
        if (result) xml_.setContent(item, *result);
    }

    /// What a formula gave, for the programs that do not work it out again.
    void followResult(const Node& cell) {
        const Node* value = cell.child("x:v");
        if (value == nullptr || !contains(cell.startTag().in(xml_.source()), "str") ||
            xml_.attribute(cell, "t") != "str")
            return;
        const std::string text = xml_.textOf(*value);
        if (cell.child("x:f") == nullptr) {
            if (const auto result = texts_.rewrite(passageOf(text), xmlDialect("\n")))
                xml_.setContent(*value, *result);
        } else if (const auto translation = texts_.translationOf(text)) {
            xml_.setContent(*value, escapedContent(*translation));
        }
    }

    /// A column's name must be the text of its heading.
    void followHeading(const Node& column) {
        for (const char* name : {"name", "totalsRowLabel"})
            if (const auto translation = texts_.translationOf(withLineFeeds(xml_.attribute(column, name))))
                xml_.setAttribute(column, name, replaced(*translation, "\n", "_x000a_"));
    }

    /// A comment names the people that it mentions by their places in its text.
    void translateComment(const Node& comment) {
        const Node* content = comment.child("x:text");
        if (content == nullptr) return;
        const std::string text = xml_.textOf(*content);
        const auto offsetOf = [&](std::size_t units) {
            std::size_t at = 0;
            for (std::size_t seen = 0; at < text.size() && seen < units;)
                seen += nextCharacter(text, at) > 0xFFFF ? 2 : 1;
            return at;
        };
        std::map<std::size_t, const Node*> mentions;
        for (const Node& node : comment.descendants())
            if (node.is("x:mention"))
                mentions[std::strtoul(xml_.attribute(node, "startIndex").c_str(), nullptr, 10)] = &node;
        PassageBuilder builder;
        std::size_t done = 0;
        for (const auto& [start, mention] : mentions) {
            const std::size_t begin = std::max(done, offsetOf(start));
            builder.addLines(TextSpan{done, begin}.in(text), "\n");
            done = std::max(begin, offsetOf(start + std::strtoul(xml_.attribute(*mention, "length").c_str(),
                                                                 nullptr, 10)));
            const std::string name(TextSpan{begin, done}.in(text));
            builder.add({.markup = name, .shown = name, .pair = std::to_string(start), .isText = true});
        }
        builder.addLines(text.substr(done), "\n");
        Passage passage = builder.finish();
        const std::optional<TextCells> cells = pass_.translate(passage);
        if (!cells) return;
        std::string result = pass_.isBilingual ? text + "\n" : "";
        for (const TextCell& cell : *cells) {
            if (cell.isInlineObject() && !passage.inlineObjects[cell.inlineObject].pair.empty())
                xml_.setAttribute(*mentions.at(std::stoul(passage.inlineObjects[cell.inlineObject].pair)),
                                  "startIndex", std::to_string(countUtf16Units(result)));
            result += cell.isInlineObject() ? passage.inlineObjects[cell.inlineObject].markup
                                            : utf8Of(cell.character);
        }
        xml_.setContent(*content, escapedContent(result));
    }

    void translateHeader(const Node& header) {
        const auto result = pass_.rewrite(passageOfHeader(xml_.textOf(header)),
                                          {[](std::string_view text) { return replaced(text, "&", "&&"); }});
        if (fitsOfficeLimit(result, maxMessageLength, pass_))
            xml_.setContent(header, escapedContent(*result));
    }

    void translateMessages(const Node& element) {
        for (const std::string_view name : {"prompt", "promptTitle", "error", "errorTitle", "tooltip"})
            if (const auto result = pass_.rewriteLabel(withLineFeeds(xml_.attribute(element, name)));
                fitsOfficeLimit(result, name.ends_with("Title") ? maxTitleLength : maxMessageLength, pass_))
                xml_.setAttribute(element, name, *result);
        if (const auto translation = texts_.translationOf(xml_.attribute(element, "display")))
            xml_.setAttribute(element, "display", *translation);
    }

    MarkupTree& xml_;
    CellTexts& texts_;
    Pass& pass_;
};

}  // namespace

bool isWorkbookPart(std::string_view name) {
    return name.starts_with("xl/") && !contains(name, "/drawings/") && !contains(name, "/charts/") &&
           !contains(name, "/diagrams/");
}

void translateWorkbook(Package& package, Pass& pass) {
    static const RE2 holdsText(
        R"(xl/(?:sharedStrings|workbook|.*[cC]omments?\d*|(?:worksheets|chartsheets|tables)/[^/]*)\.xml)");
    static const RE2 namesText(
        R"(xl/(?:workbook|(?:worksheets|tables)/[^/]*|pivotCache/pivotCacheDefinition\d*)\.xml)");
    CellTexts texts(pass);
    surveySheets(package, texts);
    std::vector<std::string> parts;
    const std::vector<std::string>& names = package.names();
    for (int i = 0; i < std::ssize(names); ++i) {
        if (RE2::FullMatch(names[i], namesText))
            package.rewriteXml(names[i], [&](MarkupTree& xml) { survey(xml, i, texts); });
        if (RE2::FullMatch(names[i], holdsText)) parts.push_back(names[i]);
    }
    const std::vector<std::string> strings = sharedStringsOf(package);
    const bool wantsCells =
        texts.namesCells() || strings.empty() || std::ranges::any_of(strings, hasShapeOfCode);
    for (int i = 0; i < std::ssize(names) && wantsCells; ++i)
        if (RE2::FullMatch(names[i], namesText))
            package.rewriteXml(names[i], [&](MarkupTree& xml) { surveyCells(xml, i, strings, texts); });
    // The shared strings go first and the tables last, since each follows what came before.
    std::ranges::stable_sort(parts, {}, [](const std::string& name) {
        return contains(name, "sharedStrings") ? 0 : contains(name, "/tables/") ? 2 : 1;
    });
    for (const std::string& name : parts) {
        pass.place = name;
        package.rewriteXml(name, [&](MarkupTree& xml) { SheetTranslator(xml, texts, pass).run(); });
    }
    texts.report();
}

}  // namespace dragoman
