#include <array>

#include "engine/documents/markup/html_elements.h"
#include "engine/documents/markup/markup_tree.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

std::string lowered(std::string_view name) {
    std::string lower(name);
    for (char& each : lower) each = asciiLower(each);
    return lower;
}

/// The open elements that a start tag ends, and those that it does not look beyond.
struct ImpliedEnd {
    std::string_view starts;
    std::string_view ends;
    std::string_view within;
};

constexpr std::array<ImpliedEnd, 8> impliedEnds{
    {{"li", "li", "ul ol menu table"},
     {"dt dd", "dt dd", "dl table"},
     {"td th", "td th", "tr table"},
     {"tr", "tr", "table"},
     {"tbody tfoot thead", "tbody thead caption colgroup", "table"},
     {"option optgroup", "option", "select datalist"},
     {"body", "head", "html"},
     {"a", "a", "table"}}};

class HtmlReader {
public:
    HtmlReader(std::string_view source, HtmlSyntax syntax)
        : source_(source), isXhtml_(syntax == HtmlSyntax::Xhtml), builder_(source) {}

    MarkupTree read() {
        for (std::size_t at = 0; (at = source_.find('<', at)) != std::string_view::npos;) at = readMarkup(at);
        return builder_.finish();
    }

private:
    std::size_t past(std::string_view end, std::size_t offset) const {
        const std::size_t found = source_.find(end, offset);
        return found == std::string_view::npos ? source_.size() : found + end.size();
    }

    std::size_t addOther(std::size_t begin, std::size_t end) {
        builder_.addLeaf(Node::Kind::Other, {begin, end});
        return end;
    }

    std::size_t readMarkup(std::size_t at) {
        const std::string_view rest = source_.substr(at);
        if (rest.starts_with("<!--")) return addOther(at, past("-->", at + 2));
        if (rest.starts_with("<![CDATA[")) {
            const std::size_t end = past("]]>", at);
            builder_.addLeaf(isXhtml_ ? Node::Kind::CharacterData : Node::Kind::Other, {at, end},
                             {at + 9, std::max(at + 9, end - 3)});
            return end;
        }
        if (rest.starts_with("<?php")) return addOther(at, past("?>", at));
        if (rest.starts_with("<!") || rest.starts_with("<?")) {
            const std::size_t end = past(">", at);
            if (TextSpan{at, end}.in(source_).find("<!ENTITY") != std::string_view::npos) refuseEntities();
            return addOther(at, end);
        }
        const bool isEnd = rest.starts_with("</");
        if (rest.size() < 3 || !isAscii(rest[isEnd ? 2 : 1]) ||
            !isLetter(static_cast<char32_t>(rest[isEnd ? 2 : 1])))
            return at + 1;
        const Tag tag(rest.substr(isEnd ? 1 : 0));
        if (tag.size == 0) return addOther(at, source_.size());
        const TextSpan span{at, at + tag.size + (isEnd ? 1 : 0)};
        return isEnd ? readEndTag(lowered(tag.name), span) : readStartTag(tag, span);
    }

    /// The depth of the innermost open element with one of the names, or 0.
    std::size_t findOpen(std::string_view names, std::string_view within) const {
        std::size_t depth = builder_.depth();
        for (; depth > 0 && !isAmong(builder_.nameAt(depth), names); --depth)
            if (isAmong(builder_.nameAt(depth), within)) return 0;
        return depth;
    }

    void closeInside(std::size_t depth, std::size_t offset) {
        while (builder_.depth() > depth) builder_.close({offset, offset});
    }

    void endImplied(std::string_view names, std::string_view within, std::size_t offset) {
        if (const std::size_t depth = findOpen(names, within); depth > 0) closeInside(depth - 1, offset);
    }

    std::size_t readEndTag(const std::string& name, TextSpan span) {
        const std::size_t depth = findOpen(name, "table");
        if (depth == 0) return addOther(span.begin, span.end);
        closeInside(depth, span.begin);
        builder_.close(span);
        return span.end;
    }

    std::size_t readStartTag(const Tag& tag, TextSpan span) {
        const std::string name = lowered(tag.name);
        if (!isXhtml_) {
            for (const ImpliedEnd& implied : impliedEnds)
                if (isAmong(name, implied.starts)) endImplied(implied.ends, implied.within, span.begin);
            if (!isInlineElement(name) &&
                !isAmong(
                    name,
                    "button select option optgroup textarea meta link template noscript title desc text"))
                endImplied("p", "table button object", span.begin);
        }
        builder_.open(name, span);
        if (isXhtml_ ? tag.closesItself
                     : isVoidElement(name) || (tag.closesItself && findOpen("svg math", {}) > 0)) {
            builder_.close({span.end, span.end});
            return span.end;
        }
        if (!isAmong(name, isXhtml_ ? "script style" : "script style textarea title xmp")) return span.end;
        // These hold no tags.
        std::size_t end = span.end;
        while ((end = source_.find("</", end)) != std::string_view::npos &&
               !equalsIgnoringCase(source_.substr(end + 2, name.size()), name))
            end += 2;
        return std::min(end, source_.size());
    }

    std::string_view source_;
    bool isXhtml_;
    TreeBuilder builder_;
};

}  // namespace

MarkupTree readHtml(std::string_view source, HtmlSyntax syntax) {
    return HtmlReader(source, syntax).read();
}

}  // namespace dragoman
