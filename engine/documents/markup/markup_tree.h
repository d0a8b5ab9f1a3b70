#pragma once

#include <cstdint>
#include <set>
#include <span>

#include "engine/documents/markup/references.h"
#include "engine/documents/markup/rewriter.h"
#include "engine/documents/markup/tag.h"

namespace dragoman {

inline constexpr std::size_t maxNodes = 20'000'000;

/// A part of some markup, by its place in the source. Its descendants follow it in memory.
struct Node {
    /// Other is a comment, an instruction, or an end tag that ends nothing.
    enum class Kind : std::uint8_t { Element, Text, CharacterData, Other };

    /// In HTML it is in lower case. In XML it has the usual prefix of its namespace, whatever the file uses.
    std::string_view name;
    std::uint32_t begin = 0;
    std::uint32_t contentBegin = 0;
    std::uint32_t contentEnd = 0;
    std::uint32_t end = 0;
    std::uint32_t descendantCount = 0;
    Kind kind = Kind::Element;

    TextSpan whole() const { return {begin, end}; }
    TextSpan startTag() const { return {begin, contentBegin}; }
    TextSpan content() const { return {contentBegin, contentEnd}; }
    TextSpan endTag() const { return {contentEnd, end}; }

    bool isElement() const { return kind == Kind::Element; }
    bool isText() const { return kind == Kind::Text || kind == Kind::CharacterData; }
    /// `names` has spaces between them.
    bool is(std::string_view names) const { return isAmong(name, names); }

    std::span<const Node> descendants() const { return {this + 1, descendantCount}; }
    std::vector<const Node*> children() const;
    /// The first child, or the first descendant, with one of these names. Null if there is none.
    const Node* child(std::string_view names) const;
    const Node* find(std::string_view names) const;
};

/// XML or HTML that is changed in place, so that all else in it stays as it was written.
class MarkupTree : public Rewriter {
public:
    using Rewriter::Rewriter;
    MarkupTree(MarkupTree&&) = default;

    /// It holds the whole source, and has no name.
    const Node& root() const { return nodes_.front(); }

    /// Of the source. Empty if it is not there.
    std::string attribute(const Node& element, std::string_view name) const;
    /// All the text in a node.
    std::string textOf(const Node& node, Spellings* spellings = nullptr) const;
    /// As the file has it, with its colon.
    std::string prefixOf(const Node& element) const;
    std::string markupOf(const Node& node) const { return current(node.whole()); }

    void setAttribute(const Node& element, std::string_view name, std::string_view value);
    void removeAttributes(const Node& element, std::string_view names);
    void setContent(const Node& element, const std::string& markup);
    /// Before the first child with one of `laterNames`, or else last.
    void addChild(const Node& element, const std::string& markup, std::string_view laterNames = {});
    void addAfter(const Node& node, const std::string& markup) {
        replace(node.whole(), markupOf(node) + markup);
    }
    void remove(const Node& node) { replace(node.whole(), {}); }

private:
    friend class TreeBuilder;

    std::vector<Node> nodes_;
    std::set<std::string, std::less<>> names_;
};

/// What a reader builds a tree with. The gaps between what it reports are text.
class TreeBuilder {
public:
    explicit TreeBuilder(std::string_view source);

    void open(std::string_view name, TextSpan startTag);
    /// An element with no end tag is given an empty one.
    void close(TextSpan endTag);
    void addLeaf(Node::Kind kind, TextSpan whole, TextSpan content = {});

    /// The open elements, from 1 for the outermost.
    std::size_t depth() const { return open_.size() - 1; }
    std::string_view nameAt(std::size_t depth) const { return tree_.nodes_[open_[depth]].name; }

    MarkupTree finish();

private:
    void add(Node::Kind kind, TextSpan whole, TextSpan content);
    void addTextUpTo(std::size_t offset);

    MarkupTree tree_;
    std::vector<std::size_t> open_;
    std::size_t done_ = 0;
};

/// Throws unless it is well-formed. No entity may be declared, and nothing outside it is read.
MarkupTree readXml(std::string_view source);

enum class HtmlSyntax { Html, Xhtml };

/// Any text is HTML. Tags that do not match are kept where they are.
MarkupTree readHtml(std::string_view source, HtmlSyntax syntax);

}  // namespace dragoman
