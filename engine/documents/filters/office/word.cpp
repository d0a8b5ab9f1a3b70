#include "engine/documents/filters/office/word.h"

#include <fmt/core.h>

#include <utility>

#include "engine/documents/filters/labels.h"
#include "engine/documents/filters/office/word_properties.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

using enum InlineObject::Kind;

/// A child of a run, or what stands between runs.
struct Atom {
    const Node* node = nullptr;
    const Node* run = nullptr;
};

struct Field {
    std::size_t separator = 0;  // 0 if it has none
    std::size_t end = 0;
    std::string instruction;
};

/// Word works out the others again, or they hold numbers, dates and names.
bool showsProse(std::string_view instruction) {
    const std::string name = upperCase(trimmed(instruction));
    return isAmong(name.substr(0, skipForward(name, 0, isLetter)),
                   "HYPERLINK REF STYLEREF TITLE SUBJECT COMMENTS TOC TOA INDEX FORMTEXT FILLIN QUOTE "
                   "INCLUDETEXT IF AUTOTEXT");
}

class WordParagraphReader {
public:
    /// `initial` is put before its first text.
    WordParagraphReader(const MarkupTree& xml, const Node& paragraph, const ForeignText& foreign,
                        std::string initial)
        : xml_(xml), foreign_(foreign), w_(xml.prefixOf(paragraph)), initial_(std::move(initial)) {
        gather(paragraph);
    }

    Passage finish() { return builder_.finish(); }

    Dialect dialect() const {
        Dialect dialect = xmlDialect(fmt::format("<{0}r><{0}br/></{0}r>", w_));
        // Few fonts have that character, so Word has an element for it.
        dialect.escape = [hyphen = fmt::format(R"(</{0}t><{0}noBreakHyphen/><{0}t xml:space="preserve">)",
                                               w_)](std::string_view text) {
            return replaced(escapedContent(text), "\u2011", hyphen);
        };
        dialect.bareText = textMark("<" + w_ + "r>");
        return dialect;
    }

private:
    InlineStyle textMark(const std::string& runStart) const {
        return {.open = runStart + "<" + w_ + "t xml:space=\"preserve\">",
                .close = fmt::format("</{0}t></{0}r>", w_),
                .holdsOnlyText = true};
    }

    /// The start tag and the properties.
    std::string startOf(const Node& element) const {
        const Node* properties = element.child("w:rPr w:smartTagPr w:customXmlPr");
        return xml_.current({element.begin, properties != nullptr ? properties->end : element.contentBegin});
    }

    std::string markupOf(const Atom& atom) const {
        if (atom.run == nullptr) return xml_.markupOf(*atom.node);
        return startOf(*atom.run) + xml_.markupOf(*atom.node) + xml_.current(atom.run->endTag());
    }

    std::string markupOf(std::span<const Atom> atoms) const {
        std::string markup;
        for (const Atom& atom : atoms) markup += markupOf(atom);
        return markup;
    }

    std::string shownIn(const Node& node) const {
        std::string text;
        for (const Node& each : std::span(&node, node.descendantCount + 1))
            if (each.is("w:t m:t")) text += xml_.textOf(each);
        return text;
    }

    /// How a run looks, whatever the spelling checker and the revisions noted of it.
    std::string lookOf(const Node& run) const {
        std::string look = "run";
        if (const Node* properties = run.child("w:rPr"))
            for (const Node* each : properties->children())
                if (each->isElement() && !each->is("w:lang w:noProof"))
                    look += withoutAttributes(xml_.markupOf(*each), "id date hint");
        return look;
    }

    /// How a run is taken, if it is taken whole.
    std::optional<InlineObject::Kind> kindOfWhole(const Node& run) const {
        if (run.child("w:fldChar") != nullptr) return {};
        if (run.child("w:footnoteReference w:endnoteReference") != nullptr && !hasLetter(shownIn(run)))
            return Closing;
        const Node* properties = run.child("w:rPr");
        if (properties == nullptr || run.child("w:t") == nullptr) return {};
        const auto valueOf = [&](std::string_view name) {
            const Node* property = properties->child(name);
            return property == nullptr ? "0" : xml_.attribute(*property, "val");
        };
        if (isCodeStyle(valueOf("w:rStyle"))) return Object;
        const std::string text = shownIn(run);
        const bool isRaisedSign =
            valueOf("w:vertAlign") == "superscript" && !hasLetter(text) && !hasAny(text, isSpace);
        if (isRaisedSign || !isAmong(valueOf("w:vanish"), "0 false off")) return Closing;
        return {};
    }

    std::vector<Atom> atomsOf(const Node& container) const {
        std::vector<Atom> atoms;
        for (const Node* child : container.children()) {
            if (!child->isElement() || child->is("w:pPr w:proofErr w:smartTagPr w:customXmlPr")) continue;
            if (!child->is("w:r") || kindOfWhole(*child)) {
                atoms.push_back({child});
                continue;
            }
            for (const Node* inner : child->children())
                if (inner->isElement() && !inner->is("w:rPr w:lastRenderedPageBreak w:softHyphen"))
                    atoms.push_back({inner, child});
        }
        return atoms;
    }

    /// Those that start and end among the atoms, by their starts.
    std::map<std::size_t, Field> fieldsAmong(std::span<const Atom> atoms) const {
        std::map<std::size_t, Field> fields;
        std::vector<std::pair<std::size_t, Field>> open;
        for (std::size_t i = 0; i < atoms.size(); ++i) {
            const Node& node = *atoms[i].node;
            const std::string type = node.is("w:fldChar") ? xml_.attribute(node, "fldCharType") : "";
            if (type == "begin") open.emplace_back(i, Field{});
            if (open.size() > maxNesting) refuseNesting();
            if (open.empty()) continue;
            Field& field = open.back().second;
            if (node.is("w:instrText")) field.instruction += xml_.textOf(node);
            if (type == "separate") field.separator = i;
            if (type != "end") continue;
            field.end = i;
            fields.insert(std::move(open.back()));
            open.pop_back();
        }
        return fields;
    }

    void gather(const Node& container) {
        const std::vector<Atom> list = atomsOf(container);
        const std::span atoms(list);
        const std::map<std::size_t, Field> fields = fieldsAmong(atoms);
        std::vector<std::size_t> ends;
        for (std::size_t i = 0; i < atoms.size(); ++i) {
            if (!ends.empty() && ends.back() == i) {
                builder_.close();
                ends.pop_back();
                continue;
            }
            const auto found = fields.find(i);
            if (found == fields.end()) {
                add(atoms[i]);
                continue;
            }
            const Field& field = found->second;
            std::string shown;
            for (std::size_t k = field.separator; k > 0 && k < field.end; ++k)
                shown += shownIn(*atoms[k].node);
            if (hasLetter(shown) && showsProse(field.instruction)) {
                builder_.open({.open = markupOf(atoms.subspan(i, field.separator + 1 - i)),
                               .close = markupOf(atoms[field.end]),
                               .isUnique = true,
                               .emphasis = {.isLink = contains(field.instruction, "HYPERLINK")}});
                ends.push_back(field.end);
                i = field.separator;
            } else {
                const bool isSeen = !shown.empty() || contains(field.instruction, "PAGE");
                builder_.add(
                    {isSeen ? Object : Closing, markupOf(atoms.subspan(i, field.end + 1 - i)), shown});
                i = field.end;
            }
        }
    }

    void addText(const Atom& atom) {
        InlineStyle inlineStyle = textMark(startOf(*atom.run));
        const std::string language = wordProperty(xml_, *atom.run, "w:lang");
        const bool isForeign = foreign_.has(language) && initial_.empty();
        inlineStyle.key = lookOf(*atom.run) + (foreign_.has(language) ? language : "");
        const auto isOn = [&](std::string_view name) {
            const Node* properties = atom.run->child("w:rPr");
            return properties != nullptr && properties->child(name) != nullptr &&
                   !isAmong(wordProperty(xml_, *atom.run, name), "0 false off");
        };
        const std::string named = wordProperty(xml_, *atom.run, "w:rStyle");
        inlineStyle.emphasis = {isOn("w:b") || named.starts_with("Strong"),
                                isOn("w:i") || named == "Emphasis"};
        builder_.open(std::move(inlineStyle));
        const std::string text =
            std::exchange(initial_, {}) +
            (atom.node->is("w:t") ? replaced(xml_.textOf(*atom.node), "\n", " ") : "\u2011");
        isForeign ? addKeptWords(text, builder_) : builder_.addText(text);
        builder_.close();
    }

    void addContainer(const Node& element) {
        const Node* content = element.is("w:sdt") ? element.child("w:sdtContent") : &element;
        if (content == nullptr || content->content().empty())
            return builder_.add({Closing, xml_.markupOf(element)});
        const Node* properties = element.child("w:sdtPr");
        // The value of such a control must be one of those that it offers.
        const bool isFixed =
            (properties != nullptr &&
             properties->child("w:date w:dropDownList w:citation w:equation w:picture") != nullptr) ||
            (element.is("w:fldSimple") && !showsProse(xml_.attribute(element, "instr")));
        if (isFixed) return builder_.add({Object, xml_.markupOf(element), shownIn(element)});
        builder_.open({.open = content == &element ? startOf(element)
                                                   : xml_.current({element.begin, content->contentBegin}),
                       .close = xml_.current({content->contentEnd, element.end}),
                       .isUnique = true,
                       .emphasis = {.isLink = element.is("w:hyperlink")}});
        gather(*content);
        builder_.close();
    }

    void add(const Atom& atom) {
        const Node& node = *atom.node;
        if (atom.run != nullptr && node.is("w:t w:noBreakHyphen")) return addText(atom);
        if (atom.run == nullptr &&
            node.is("w:hyperlink w:ins w:moveTo w:smartTag w:customXml w:sdt w:fldSimple w:dir w:bdo"))
            return addContainer(node);
        InlineObject inlineObject{Closing, markupOf(atom)};
        if (node.is("w:r")) {
            inlineObject.kind = kindOfWhole(node).value_or(Object);
            inlineObject.mayRepeat =
                std::ranges::all_of(node.children(), [](const Node* each) { return each->is("w:rPr w:t"); });
        } else if (node.is("w:br w:cr") && !isAmong(xml_.attribute(node, "type"), "page column")) {
            inlineObject = {Line, inlineObject.markup, "\n"};
        } else if (node.is("w:br w:tab w:ptab w:fldChar w:instrText")) {
            inlineObject = {Break, inlineObject.markup, node.is("w:tab w:ptab w:br") ? " " : ""};
        } else if (node.is("w:sym w:pgNum w:ruby w:object m:oMath m:oMathPara") ||
                   (node.is("w:drawing") && node.child("wp:inline") != nullptr)) {
            inlineObject.kind = Object;
        } else if (node.name.ends_with("Start") || node.name.ends_with("End")) {
            inlineObject.kind = node.name.ends_with("End") ? Closing : Opening;
            inlineObject.pair =
                std::string(node.name.substr(0, node.name.size() - (inlineObject.kind == Closing ? 3 : 5))) +
                xml_.attribute(node, "id");
        }
        if (inlineObject.kind == Object) inlineObject.shown = shownIn(node);
        builder_.add(std::move(inlineObject));
    }

    const MarkupTree& xml_;
    const ForeignText& foreign_;
    std::string w_;
    std::string initial_;
    PassageBuilder builder_;
};

std::string textOfDropCap(const MarkupTree& xml, const Node& dropCap) {
    std::string text;
    for (const Node& node : dropCap.descendants())
        if (node.is("w:t")) text += xml.textOf(node);
    return text;
}

/// Takes out the characters up to the first letter, which may follow a quotation mark.
std::string takeInitial(TextCells& cells) {
    std::string initial;
    for (auto cell = cells.begin(); cell != cells.end() && !hasAny(initial, isWordPart);) {
        if (!cell->isInlineObject()) initial += utf8Of(cell->character);
        cell = cell->isInlineObject() ? cell + 1 : cells.erase(cell);
    }
    return initial;
}

}  // namespace

bool isDropCap(const MarkupTree& xml, const Node& paragraph) {
    const Node* properties = paragraph.is("w:p") ? paragraph.child("w:pPr") : nullptr;
    const Node* frame = properties != nullptr ? properties->child("w:framePr") : nullptr;
    return frame != nullptr && isAmong(xml.attribute(*frame, "dropCap"), "drop margin");
}

void translateWordParagraph(MarkupTree& xml, const Node& paragraph, const Node* dropCap,
                            const ForeignText& foreign, Pass& pass) {
    if (paragraph.find("w:t") == nullptr || isCodeStyle(wordProperty(xml, paragraph, "w:pStyle"))) return;
    const std::string initial = dropCap != nullptr ? textOfDropCap(xml, *dropCap) : "";
    WordParagraphReader reader(xml, paragraph, foreign, initial);
    Passage passage = reader.finish();
    std::optional<TextCells> cells = pass.translate(passage);
    if (!cells || *cells == passage.cells) return;
    if (!initial.empty() && pass.isBilingual) {
        takeInitial(passage.cells);
    } else if (!initial.empty()) {
        std::string letter = takeInitial(*cells);
        for (const Node& node : dropCap->descendants())
            if (node.is("w:t")) xml.setContent(node, escapedContent(std::exchange(letter, {})));
    }
    const Node* properties = paragraph.child("w:pPr");
    xml.replace({properties != nullptr ? properties->end : paragraph.contentBegin, paragraph.contentEnd},
                pass.write(passage, *cells, reader.dialect()));
}

void unbindContentControl(MarkupTree& xml, const Node& control) {
    const Node* properties = control.child("w:sdtPr");
    const Node* binding = properties != nullptr ? properties->child("w:dataBinding") : nullptr;
    const Node* content = control.child("w:sdtContent");
    if (binding == nullptr || content == nullptr ||
        properties->child("w:date w:dropDownList w:picture w:showingPlcHdr") != nullptr)
        return;
    // These are translated where they are kept.
    const std::string path = xml.attribute(*binding, "xpath");
    const bool isProperty =
        contains(path, "coreProperties") &&
        (contains(path, ":title") || contains(path, ":subject") || contains(path, ":description"));
    if (!isProperty && hasLetter(xml.textOf(*content))) xml.remove(*binding);
}

}  // namespace dragoman
