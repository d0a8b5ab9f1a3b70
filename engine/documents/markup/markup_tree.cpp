#include "engine/documents/markup/markup_tree.h"

#include "engine/documents/inline/passage_builder.h"
#include "platform/error.h"

namespace dragoman {

std::vector<const Node*> Node::children() const {
    std::vector<const Node*> found;
    for (const Node* each = this + 1; each <= this + descendantCount; each += each->descendantCount + 1)
        found.push_back(each);
    return found;
}

const Node* Node::child(std::string_view names) const {
    for (const Node* each = this + 1; each <= this + descendantCount; each += each->descendantCount + 1)
        if (each->is(names)) return each;
    return nullptr;
}

const Node* Node::find(std::string_view names) const {
    for (const Node& each : descendants())
        if (each.is(names)) return &each;
    return nullptr;
}

std::string MarkupTree::attribute(const Node& element, std::string_view name) const {
    return attributeIn(element.startTag().in(source()), name).value_or("");
}

std::string MarkupTree::textOf(const Node& node, Spellings* spellings) const {
    std::string text;
    for (const Node& each : std::span(&node, node.descendantCount + 1)) {
        if (!each.isText()) continue;
        const std::string_view content = each.content().in(source());
        text += each.kind == Node::Kind::Text ? unescaped(content, spellings) : std::string(content);
    }
    return text;
}

std::string MarkupTree::prefixOf(const Node& element) const {
    const std::string_view name = Tag(element.startTag().in(source())).name;
    return std::string(name.substr(0, name.size() - localName(name).size()));
}

void MarkupTree::setAttribute(const Node& element, std::string_view name, std::string_view value) {
    const std::string tag = current(element.startTag());
    if (!tag.empty()) replace(element.startTag(), withAttribute(tag, name, value));
}

void MarkupTree::removeAttributes(const Node& element, std::string_view names) {
    replace(element.startTag(), withoutAttributes(current(element.startTag()), names));
}

void MarkupTree::setContent(const Node& element, const std::string& markup) {
    element.content().empty() ? addChild(element, markup) : replace(element.content(), markup);
}

void MarkupTree::addChild(const Node& element, const std::string& markup, std::string_view laterNames) {
    if (const Node* later = element.child(laterNames))
        return replace(later->whole(), markup + markupOf(*later));
    if (!element.endTag().empty()) {
        std::string end = current(element.endTag());
        return replace(element.endTag(), end.insert(end.rfind("</"), markup));
    }
    std::string whole = markupOf(element);
    const Tag tag(whole);
    if (tag.closesItself)
        whole.replace(tag.size - 2, 2, ">" + markup + "</" + std::string(tag.name) + ">");
    else
        whole.insert(std::min(whole.rfind("</"), whole.size()), markup);
    replace(element.whole(), whole);
}

TreeBuilder::TreeBuilder(std::string_view source) : tree_(source) {
    open({}, {});
}

void TreeBuilder::add(Node::Kind kind, TextSpan whole, TextSpan content) {
    if (tree_.nodes_.size() >= maxNodes)
        throw Error("has more than the limit of {} million elements in one part", maxNodes / 1'000'000);
    const auto offset = [](std::size_t each) { return static_cast<std::uint32_t>(each); };
    tree_.nodes_.push_back(
        {{}, offset(whole.begin), offset(content.begin), offset(content.end), offset(whole.end), 0, kind});
    done_ = whole.end;
}

void TreeBuilder::addTextUpTo(std::size_t offset) {
    if (done_ < offset) add(Node::Kind::Text, {done_, offset}, {done_, offset});
}

void TreeBuilder::addLeaf(Node::Kind kind, TextSpan whole, TextSpan content) {
    addTextUpTo(whole.begin);
    add(kind, whole, content.empty() ? TextSpan{whole.end, whole.end} : content);
}

void TreeBuilder::open(std::string_view name, TextSpan startTag) {
    if (open_.size() > maxNesting) refuseNesting();
    addLeaf(Node::Kind::Element, startTag);
    const auto known = tree_.names_.find(name);
    tree_.nodes_.back().name = known != tree_.names_.end() ? *known : *tree_.names_.emplace(name).first;
    open_.push_back(tree_.nodes_.size() - 1);
}

void TreeBuilder::close(TextSpan endTag) {
    addTextUpTo(endTag.begin);
    Node& node = tree_.nodes_[open_.back()];
    node.contentEnd = static_cast<std::uint32_t>(endTag.begin);
    node.end = static_cast<std::uint32_t>(done_ = endTag.end);
    node.descendantCount = static_cast<std::uint32_t>(tree_.nodes_.size() - 1 - open_.back());
    open_.pop_back();
}

MarkupTree TreeBuilder::finish() {
    while (!open_.empty()) close({tree_.source().size(), tree_.source().size()});
    return std::move(tree_);
}

}  // namespace dragoman
