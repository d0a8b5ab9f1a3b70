#include "engine/documents/filters/filters.h"
#include "engine/documents/filters/labels.h"
#include "engine/documents/filters/messages/catalogue_notices.h"
#include "engine/documents/filters/messages/message.h"
#include "engine/text/unicode.h"
#include "platform/error.h"

namespace dragoman {
namespace {

using enum InlineObject::Kind;

class XliffFilter {
public:
    XliffFilter(std::string_view text, Pass& pass) : xml_(readXml(text)), pass_(pass) {}

    std::string run() {
        const Node* root = xml_.root().child("xliff");
        if (root == nullptr) throw Error("is XML, but not XLIFF");
        isVersion2_ = xml_.attribute(*root, "version").starts_with('2');
        std::vector<const Node*> files;  // the elements that name the languages
        for (const Node* each : isVersion2_ ? std::vector{root} : root->children())
            if (each->is("xliff file")) files.push_back(each);
        const char* target = isVersion2_ ? "trgLang" : "target-language";
        if (!files.empty())
            pass_.declared = {
                languageMeant(xml_.attribute(*files.front(), isVersion2_ ? "srcLang" : "source-language")),
                languageMeant(xml_.attribute(*files.front(), target))};
        visit(*root, true);
        isOtherLanguage_ = baseLanguage(pass_.declared.to) != baseLanguage(pass_.direction.to);
        for (const auto& [source, unit] : waiting_) fill(*source, *unit);
        for (const Node* file : files) {
            if (!counts_.allowRetagging(pass_) || !isOtherLanguage_ || waiting_.empty()) break;
            xml_.setAttribute(*file, target, pass_.direction.to);
        }
        counts_.report(pass_);
        return xml_.result();
    }

private:
    bool isEmpty(const Node* target) const {
        return target == nullptr || (trimmed(xml_.textOf(*target)).empty() &&
                                     std::ranges::none_of(target->descendants(), [](const Node& each) {
                                         return each.isElement() && !each.is("mrk");
                                     }));
    }

    /// Some tools fill each target with its source, and mark it as still to do.
    bool isPlaceholderCopy(const Node& unit, const Node& target) const {
        const Node* source = unit.child("source");
        return source != nullptr &&
               isAmong(xml_.attribute(isVersion2_ ? unit : target, "state"),
                       "new needs-translation needs-l10n initial") &&
               trimmed(xml_.textOf(target)) == trimmed(xml_.textOf(*source));
    }

    void visit(const Node& element, bool translates) {
        if (const std::string says = xml_.attribute(element, "translate"); !says.empty())
            translates = says != "no";
        if (!element.is("trans-unit segment")) {
            for (const Node* child : element.children())
                if (child->is("file body group unit trans-unit segment")) visit(*child, translates);
            return;
        }
        const Node* source =
            element.child("seg-source") != nullptr ? element.child("seg-source") : element.child("source");
        if (source == nullptr || isEmpty(source)) return;
        const Node* target = element.child("target");
        accessKeys_.note(xml_.textOf(*source));
        if (isEmpty(target) || isPlaceholderCopy(element, *target)) {
            if (translates) waiting_.emplace_back(source, &element);
        } else {
            ++counts_.translatedBefore;
            if (translates && xml_.textOf(*target) == xml_.textOf(*source) &&
                wordsOf(xml_.textOf(*source)).size() > 2 &&
                xml_.attribute(isVersion2_ ? element : *target, "state").empty())
                pass_.notice(
                    "some targets only copy their source, and stay since they are not marked as new");
            if (translates && source->is("seg-source")) findEmptySegments(*source, *target);
        }
        counts_.empty = static_cast<int>(waiting_.size());
    }

    /// In version 1.2, a unit may have some of its segments translated.
    void findEmptySegments(const Node& source, const Node& target) {
        std::map<std::string, const Node*> segments;
        for (const Node& inlineStyle : source.descendants())
            if (inlineStyle.is("mrk") && xml_.attribute(inlineStyle, "mtype") == "seg")
                segments[xml_.attribute(inlineStyle, "mid")] = &inlineStyle;
        for (const Node& inlineStyle : target.descendants()) {
            const auto found = inlineStyle.is("mrk") && inlineStyle.descendantCount == 0
                                   ? segments.find(xml_.attribute(inlineStyle, "mid"))
                                   : segments.end();
            if (found == segments.end()) continue;
            waiting_.emplace_back(found->second, &inlineStyle);
            targetsOfStyles_[&inlineStyle] = &target;
        }
    }

    /// Angular writes an element as two codes, such as START_LINK and CLOSE_LINK. Returns the end of each.
    std::map<const Node*, const Node*> pairedCodesIn(const Node& container) const {
        std::map<const Node*, const Node*> ends;
        std::vector<const Node*> open;
        for (const Node* child : container.children()) {
            const std::string id = child->is("x") ? xml_.attribute(*child, "id") : "";
            if (id.starts_with("START_")) open.push_back(child);
            if (!id.starts_with("CLOSE_") || open.empty() ||
                !xml_.attribute(*open.back(), "id").starts_with("START_" + id.substr(6)))
                continue;
            ends[open.back()] = child;
            open.pop_back();
        }
        return ends;
    }

    void gather(const Node& container, Placeholders& placeholders, PassageBuilder& builder) const {
        const std::map<const Node*, const Node*> pairs = pairedCodesIn(container);
        std::vector<const Node*> ends;
        for (const Node* child : container.children()) {
            if (const auto pair = pairs.find(child); pair != pairs.end()) {
                builder.open(
                    {.open = xml_.markupOf(*child), .close = xml_.markupOf(*pair->second), .isUnique = true});
                ends.push_back(pair->second);
                continue;
            }
            if (!ends.empty() && child == ends.back()) {
                builder.close();
                ends.pop_back();
                continue;
            }
            if (child->isText()) placeholders.addText(xml_.textOf(*child), builder);
            if (!child->isElement()) continue;
            const std::string type = xml_.attribute(*child, "mtype");
            const bool isKept = type == "protected" || xml_.attribute(*child, "translate") == "no" ||
                                child->content().empty();
            if (!child->is("g mrk pc") || isKept) {
                builder.add(insetOf(*child));
                continue;
            }
            if (type == "seg") builder.add({Break});
            builder.open({.open = xml_.current(child->startTag()),
                          .close = xml_.current(child->endTag()),
                          .isUnique = true});
            gather(*child, placeholders, builder);
            builder.close();
        }
    }

    InlineObject insetOf(const Node& code) const {
        InlineObject inlineObject{Object, xml_.markupOf(code)};
        if (code.is("bx bpt sc sm ex ept ec em it")) {
            inlineObject.kind =
                code.is("bx bpt sc sm") || xml_.attribute(code, "pos") == "open" ? Opening : Closing;
            for (const char* name : {"rid", "startRef", "id"})
                if (inlineObject.pair.empty()) inlineObject.pair = xml_.attribute(code, name);
        }
        if (xml_.attribute(code, "ctype") == "lb" || xml_.attribute(code, "subType") == "xlf:lb")
            inlineObject.kind = Line;
        // Such codes keep their order only if they keep their place.
        if (isAmong(xml_.attribute(code, "canReorder"), "no firstNo")) inlineObject.kind = Break;
        return inlineObject;
    }

    /// Without what is in its codes.
    std::string ownTextOf(const Node& container) const {
        std::string text;
        for (const Node* child : container.children()) {
            const bool isOpen = child->is("g mrk pc") && xml_.attribute(*child, "mtype") != "protected" &&
                                xml_.attribute(*child, "translate") != "no";
            text += child->isText() ? xml_.textOf(*child) : isOpen ? ownTextOf(*child) : " ";
        }
        return text;
    }

    /// As markup. Nothing if its placeholders would not work.
    std::optional<std::string> translationOf(const Node& source) {
        if (std::ranges::none_of(source.descendants(), &Node::isElement)) {
            const auto text = translateMessage(xml_.textOf(source), {}, accessKeys_, pass_);
            return text ? std::optional(escapedContent(*text)) : text;
        }
        Placeholders placeholders(ownTextOf(source), {.isInXml = true});
        PassageBuilder builder;
        gather(source, placeholders, builder);
        Passage passage = builder.finish();
        const TextCells cells = pass_.translate(passage).value_or(passage.cells);
        if (!placeholders.settle(passage, cells)) return {};
        return written(passage, cells, xmlDialect());
    }

    /// `place` is the unit of the source, or the empty mark that is its target.
    void fill(const Node& source, const Node& place) {
        const std::optional<std::string> translation = translationOf(source);
        if (!translation) {
            ++counts_.leftEmpty;
            return;
        }
        const std::string& content = *translation;
        if (place.is("mrk")) {
            xml_.setContent(place, content);
            return xml_.setAttribute(*targetsOfStyles_.at(&place), "state", reviewState);
        }
        const Node* old = place.child("target");
        const std::string name = xml_.prefixOf(source) + "target";
        std::string tag = old != nullptr ? xml_.current(old->startTag()) : "<" + name + ">";
        if (tag.ends_with("/>")) tag.erase(tag.size() - 2, 1);
        if (const std::string space = xml_.attribute(source, "xml:space"); !space.empty())
            tag = withAttribute(tag, "xml:space", space);
        if (attributeIn(tag, "xml:lang") && isOtherLanguage_ && !pass_.direction.to.empty())
            tag = withAttribute(tag, "xml:lang", pass_.direction.to);
        if (isVersion2_) {
            xml_.setAttribute(place, "state", "translated");
            xml_.setAttribute(place, "subState", "dragoman:needs-review");
        } else {
            tag = withAttribute(withAttribute(tag, "state", reviewState), "state-qualifier", "mt-suggestion");
        }
        const std::string target = tag + content + "</" + name + ">";
        if (old != nullptr) return xml_.replace(old->whole(), target);
        const std::string_view before = xml_.source().substr(0, source.begin);
        xml_.addAfter(source, std::string(before.substr(before.find_last_not_of(" \t\r\n") + 1)) + target);
    }

    static constexpr const char* reviewState = "needs-review-translation";

    MarkupTree xml_;
    Pass& pass_;
    bool isVersion2_ = false;
    bool isOtherLanguage_ = false;
    MessageCounts counts_;
    AccessKeys accessKeys_{false};
    std::vector<std::pair<const Node*, const Node*>> waiting_;  // the arguments of fill()
    std::map<const Node*, const Node*> targetsOfStyles_;
};

}  // namespace

std::string filterXliff(std::string_view text, Pass& pass) {
    return XliffFilter(text, pass).run();
}

}  // namespace dragoman
