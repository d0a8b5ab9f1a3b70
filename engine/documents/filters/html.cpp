#include <utility>

#include "engine/documents/filters/filters.h"
#include "engine/documents/filters/foreign_text.h"
#include "engine/documents/filters/labels.h"
#include "engine/documents/markup/html_elements.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

constexpr std::string_view blanks = " \t\r\n";

/// Preformatted text is mostly code, but plain-text books and letters are put in it too.
bool isProse(std::string_view text) {
    const auto signs = std::ranges::count_if(text, [](char each) { return isOneOf(each, U"{}<>=_$\\|#`"); });
    const std::size_t words = wordsOf(text).size();
    return words >= 20 && 25 * static_cast<std::size_t>(signs) < words &&
           (contains(text, ". ") || contains(text, ".\n"));
}

class HtmlFilter {
public:
    HtmlFilter(std::string_view text, HtmlSyntax syntax, Pass& pass)
        : html_(readHtml(text, syntax)), isXhtml_(syntax == HtmlSyntax::Xhtml), pass_(pass) {}

    std::string run() {
        const Node* page = html_.root().find("html");
        if (contains(html_.source(), "lang=")) surveyLanguages(html_.root(), "");
        foreign_.settle(page != nullptr ? html_.attribute(*page, "lang") : "", pass_);
        visit(html_.root(), {});
        return html_.result();
    }

private:
    struct Context {
        bool translates = true;
        bool keepsLines = false;
        bool isForeign = false;

        bool isOpen() const { return translates && !isForeign; }
    };

    void surveyLanguages(const Node& element, const std::string& language) {
        for (const Node* child : element.children()) {
            if (child->isText()) foreign_.add(language, html_.textOf(*child));
            if (child->isElement() && !isOpaque(*child))
                surveyLanguages(*child,
                                attributeIn(child->startTag().in(html_.source()), "lang").value_or(language));
        }
    }

    Context contextOf(const Node& element, Context outer) const {
        if (!element.isElement()) return outer;
        const std::optional<std::string> says =
            attributeIn(element.startTag().in(html_.source()), "translate");
        if (says) outer.translates = !equalsIgnoringCase(*says, "no");
        if (const std::string language = html_.attribute(element, "lang"); !language.empty())
            outer.isForeign = foreign_.has(language);
        // The text of such an icon is its name.
        const std::string classes = html_.attribute(element, "class");
        if (isAmong("notranslate", classes) || contains(classes, "material-icons") ||
            contains(classes, "material-symbols") || (!says && element.is("code kbd samp var tt xmp")))
            outer.translates = false;
        if (element.is("pre")) {
            outer.keepsLines = true;
            if (!says) outer.translates &= element.find("code") == nullptr && isProse(html_.textOf(element));
        }
        return outer;
    }

    static bool isOpaque(const Node& node) {
        return node.is("script style textarea") || localName(node.name) == "math";
    }

    static bool isInline(const Node& node) {
        return isOpaque(node) ||
               std::ranges::all_of(std::span(&node, node.descendantCount + 1),
                                   [](const Node& each) { return isInlineElement(each.name); });
    }

    void visit(const Node& block, Context context) {
        std::vector<const Node*> run;
        for (const Node* child : block.children()) {
            if (context.isOpen() && isInline(*child)) {
                run.push_back(child);
                continue;
            }
            translateRun(std::exchange(run, {}), context);
            if (!child->isElement() || isOpaque(*child)) continue;
            const Context inner = contextOf(*child, context);
            translateTag(*child, inner);
            visit(*child, inner);
        }
        translateRun(run, context);
    }

    void retag(const Node& element) {
        const bool isRoot = element.is("html");
        const std::string language = baseLanguage(canonicalLanguage(html_.attribute(element, "lang")));
        if (isRoot || (!language.empty() && language == baseLanguage(pass_.direction.from)))
            html_.setAttribute(element, isXhtml_ ? "xml:lang" : "lang", pass_.direction.to);
        if (equalsIgnoringCase(html_.attribute(element, "http-equiv"), "content-language"))
            html_.setAttribute(element, "content", pass_.direction.to);
        const bool isRightToLeft = pass_.isIntoRightToLeft();
        const std::string way = html_.attribute(element, "dir");
        if ((isRoot && isRightToLeft) ||
            (pass_.turns() && equalsIgnoringCase(way, isRightToLeft ? "ltr" : "rtl")))
            html_.setAttribute(element, "dir", isRightToLeft ? "rtl" : "ltr");
    }

    void translateTag(const Node& element, Context context) {
        if (!context.isOpen()) return;
        if (pass_.retags()) retag(element);
        if (!element.is("link"))
            translateAttributes(html_, element,
                                "alt title aria-label aria-description placeholder label summary abbr",
                                pass_);
        if (element.is("input") &&
            isAmong(lowerCase(html_.attribute(element, "type")), "button submit reset"))
            translateAttributes(html_, element, "value", pass_);
        if (element.is("meta") &&
            isAmong(lowerCase(html_.attribute(element, "name") + html_.attribute(element, "property")),
                    "description og:title og:description twitter:title twitter:description"))
            translateAttributes(html_, element, "content", pass_);
        // A form sends the text of an option that has no value.
        if (element.is("option") && !attributeIn(element.startTag().in(html_.source()), "value"))
            html_.setAttribute(element, "value", trimmed(html_.textOf(element)));
    }

    void translateRun(const std::vector<const Node*>& run, Context context) {
        if (run.empty()) return;
        TextSpan span{run.front()->begin, run.back()->end};
        const std::string_view source = html_.source().substr(0, span.end);
        span.begin = std::min(source.find_first_not_of(blanks, span.begin), span.end);
        if (span.empty()) return;
        span.end = source.find_last_not_of(blanks) + 1;
        if (!run.back()->isText()) span.end = run.back()->end;
        Run gathered{.context = context, .rest = span};
        gatherAll(run, gathered);
        const bool takesBreak = !context.keepsLines && !(run.front() - 1)->is("title option desc text");
        const Dialect dialect{[this](std::string_view text) { return escapedContent(text, spellings_); },
                              takesBreak           ? "<br/>"
                              : context.keepsLines ? "\n"
                                                   : " / "};
        if (auto result = pass_.rewrite(gathered.builder.finish(), dialect))
            html_.replace(span, std::move(*result));
    }

    struct Run {
        Context context;
        TextSpan rest;  // white space outside it has been dealt with
        PassageBuilder builder;
    };

    void gatherText(const Node& node, Run& run) {
        const TextSpan part{std::max<std::size_t>(node.contentBegin, run.rest.begin),
                            std::min<std::size_t>(node.contentEnd, run.rest.end)};
        if (part.begin >= part.end) return;
        const std::string text = node.kind == Node::Kind::Text
                                     ? unescaped(part.in(html_.source()), &spellings_)
                                     : html_.textOf(node);
        run.context.keepsLines ? run.builder.addLines(text, "\n") : run.builder.addCollapsed(text);
    }

    /// With the white space after it, which keeps the lines of the file.
    void gatherLineBreak(const Node& node, Run& run) {
        run.rest.begin = std::max<std::size_t>(
            node.end, std::min(html_.source().find_first_not_of(blanks, node.end), run.rest.end));
        run.builder.add({InlineObject::Kind::Line, html_.current({node.begin, run.rest.begin}), "\n"});
    }

    /// The number of a note, or a power.
    bool isRaisedSign(const Node& element) const {
        if (!element.is("sup a") ||
            (element.is("a") && element.find("sup") == nullptr &&
             !contains(html_.attribute(element, "type") + html_.attribute(element, "role"), "noteref") &&
             !html_.textOf(element).starts_with('[')))
            return false;
        return element.find("img") == nullptr && !hasLetter(html_.textOf(element));
    }

    /// A row of links or badges is no sentence: style sheets set them apart.
    void gatherAll(const std::vector<const Node*>& nodes, Run& run) {
        const bool hasOwnWords = std::ranges::any_of(
            nodes, [&](const Node* each) { return each->isText() && hasLetter(html_.textOf(*each)); });
        const Node* last = nullptr;
        for (const Node* node : nodes) {
            if (last != nullptr && node->isElement()) {
                const std::string before = html_.textOf(*last);
                const bool isFused = last->end == node->begin &&
                                     isLower(characterBefore(before, before.size())) &&
                                     isUpper(characterAt(html_.textOf(*node), 0));
                if (isFused || (!hasOwnWords && last->is("a label") && node->is("a label")))
                    run.builder.add({.kind = InlineObject::Kind::Break, .shown = " "});
            }
            gather(*node, run);
            if (node->isElement()) last = node;
        }
    }

    void gather(const Node& node, Run& run) {
        using enum InlineObject::Kind;
        if (node.isText()) return gatherText(node, run);
        if (!node.isElement() || node.is("script style"))
            return run.builder.add({Closing, html_.markupOf(node)});
        const Context context = contextOf(node, run.context);
        if (!isOpaque(node)) translateTag(node, context);
        if (node.is("br")) return gatherLineBreak(node, run);
        const bool isPageMark =
            contains(html_.attribute(node, "type") + html_.attribute(node, "role"), "pagebreak") ||
            html_.attribute(node, "class").starts_with("pagenum");
        const bool isAnchor = isPageMark || node.is("wbr rt rp") || isRaisedSign(node);
        if (isAnchor || !context.isOpen() || isOpaque(node) || isVoidElement(node.name) ||
            node.is("svg object video audio iframe canvas")) {
            if (!isOpaque(node) && !isAnchor) visit(node, context);
            const bool isText = !isPageMark && node.is("sup span b i em strong code kbd samp var tt math");
            const std::string markup = html_.markupOf(node);
            return run.builder.add({.kind = isAnchor ? Closing : Object,
                                    .markup = markup,
                                    .shown = isText && !isAnchor ? html_.textOf(node) : "",
                                    .mayRepeat = isText && !contains(markup, " id=")});
        }
        const std::string tag = html_.current(node.startTag());
        const bool mayRepeat = node.is("b i u s em strong span font small big mark sub sup strike") &&
                               !node.endTag().empty() && !attributeIn(tag, "id");
        run.builder.open({.open = tag,
                          .close = html_.current(node.endTag()),
                          .isUnique = !mayRepeat,
                          .emphasis = {node.is("b strong"), node.is("i em"), node.is("a")}});
        gatherAll(node.children(), run);
        run.builder.close();
    }

    MarkupTree html_;
    bool isXhtml_;
    Pass& pass_;
    Spellings spellings_;
    ForeignText foreign_;
};

}  // namespace

std::string filterHtml(std::string_view text, Pass& pass) {
    return HtmlFilter(text, text.starts_with("<?xml") ? HtmlSyntax::Xhtml : HtmlSyntax::Html, pass).run();
}

std::string filterXhtml(std::string_view text, Pass& pass) {
    return HtmlFilter(text, HtmlSyntax::Xhtml, pass).run();
}

}  // namespace dragoman
