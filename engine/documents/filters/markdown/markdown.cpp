#include <fmt/core.h>
#include <re2/re2.h>

#include "engine/documents/filters/filters.h"
#include "engine/documents/filters/markdown/blocks.h"
#include "engine/documents/filters/markdown/extensions.h"
#include "engine/documents/filters/markdown/front_matter.h"
#include "engine/documents/filters/markdown/markdown_writer.h"
#include "engine/documents/markup/html_elements.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

using Kind = MarkdownToken::Kind;
using Tokens = std::span<const MarkdownToken>;

/// The name that GitHub and most generators give a heading, for links to it.
std::string slugOf(const Passage& passage, const TextCells& cells) {
    std::string slug;
    for (const char32_t each : charactersOf(lowerCase(trimmed(plainTextOf(passage, cells)))))
        slug += each == ' ' ? "-" : isWordPart(each) || isOneOf(each, U"-_") ? utf8Of(each) : "";
    return slug;
}

/// How many tokens come before the End of the first.
std::size_t lengthOfSpan(Tokens tokens) {
    std::size_t end = 1;
    for (int depth = 1; (depth += tokens[end].kind == Kind::End        ? -1
                                  : tokens[end].kind >= Kind::Emphasis ? 1
                                                                       : 0) > 0;)
        ++end;
    return end;
}

class MarkdownFilter {
public:
    MarkdownFilter(std::string_view text, Pass& pass)
        : text_(text), file_(text), masked_(text), pass_(pass) {}

    std::string run() {
        translateFrontMatter(file_, masked_.frontMatter, pass_);
        for (const TextSpan& tag : masked_.componentTags) translateProperties(tag);
        for (const MarkdownBlock& block : readMarkdownBlocks(masked_.text, !masked_.isMdx)) {
            kind_ = block.kind;
            if (block.isLost)
                pass_.notice(fmt::format(
                    "the paragraph on line {} stays untranslated, because its markup could not be followed",
                    1 + std::ranges::count(text_.substr(0, block.tokens.front().span.begin), '\n')));
            else if (block.kind == MarkdownBlock::Kind::Html)
                translateHtml(block.tokens);
            else
                translate(block.tokens, 0);
        }
        // What looks like a definition within a paragraph is text, and has been translated.
        for (const TextSpan& title : masked_.linkTitles)
            if (!file_.isReplaced(title.begin)) translateQuoted(title);
        return withNewSlugs(file_.result());
    }

private:
    /// A paragraph, or the description of a picture.
    struct Run {
        PassageBuilder builder;
        MarkdownHabits habits;
        std::size_t done = 0;  // a link may have taken what follows it
        std::size_t depth = 0;
    };

    void translateHtml(Tokens lines) {
        // The lines of a quotation have its markers between them.
        TextSpan span;
        for (std::size_t i = 0; i < lines.size(); ++i) {
            span = span.with(lines[i].span);
            if (i + 1 < lines.size() && !contains(TextSpan{span.end, lines[i + 1].span.begin}.in(text_), ">"))
                continue;
            file_.replace(span, filterHtml(span.in(text_), pass_));
            span = {};
        }
    }

    void translate(Tokens tokens, std::size_t depth) {
        if (tokens.empty()) return;
        Run run{.depth = depth};
        if (kind_ == MarkdownBlock::Kind::Cell) run.habits.escaped = U"|";
        gather(tokens, run);
        Passage passage = run.builder.finish();
        const std::optional<TextCells> cells = pass_.translate(passage);
        if (!cells || *cells == passage.cells) return;
        if (kind_ == MarkdownBlock::Kind::Heading && depth == 0 && !pass_.isBilingual)
            slugs_.try_emplace(slugOf(passage, passage.cells), slugOf(passage, *cells));
        file_.replace({tokens.front().span.begin, std::max(run.done, tokens.back().span.end)},
                      writtenAsMarkdown(std::move(passage), *cells, run.habits, pass_));
    }

    void gather(Tokens tokens, Run& run) {
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            const TextSpan span = tokens[i].span;
            const std::string_view markup = span.in(text_);
            switch (tokens[i].kind) {
                case Kind::Text:
                    addText(span, run);
                    break;
                case Kind::Escape:
                    run.habits.escaped += markup.back();
                    run.builder.addText(markup.substr(1));
                    break;
                case Kind::Entity:
                    run.builder.addText(unescaped(markup, &run.habits.references));
                    break;
                case Kind::Code:
                    run.builder.add({.markup = std::string(markup),
                                     .shown = replaced(markup, "`", ""),
                                     .mayRepeat = true});
                    break;
                case Kind::Html:
                    addTag(span, run);
                    break;
                case Kind::SoftBreak:
                    if (const auto kept = masked_.keptBreaks.lower_bound(span.begin);
                        kept != masked_.keptBreaks.end() && *kept < span.end)
                        run.builder.add({InlineObject::Kind::Break, std::string(markup), " "});
                    else
                        run.builder.addCollapsed(" ");
                    break;
                case Kind::HardBreak:
                    run.builder.add({InlineObject::Kind::Break, std::string(markup), "\n"});
                    break;
                default:
                    const std::size_t length = lengthOfSpan(tokens.subspan(i));
                    addSpan(tokens.subspan(i, length + 1), run);
                    i += length;
            }
        }
    }

    void addText(TextSpan span, Run& run) {
        const auto addPlain = [&](std::size_t end) {
            const std::string_view text =
                TextSpan{std::min(std::max(run.done, span.begin), end), end}.in(text_);
            for (const char each : text)
                if (isAscii(each) && !isWordPart(each) && !isOneOf(each, run.habits.bare))
                    run.habits.bare += each;
            run.builder.addText(text);
        };
        for (auto mask = masked_.masks.lower_bound(std::max(span.begin, run.done));
             mask != masked_.masks.end() && mask->first < span.end; ++mask) {
            addPlain(mask->first);
            run.done = std::min(mask->second.end, span.end);
            run.builder.add({.kind = mask->second.kind,
                             .markup = file_.current({mask->first, run.done}),
                             .pair = mask->second.pair,
                             .mayRepeat = mask->second.kind == InlineObject::Kind::Object});
        }
        addPlain(span.end);
    }

    void addTag(TextSpan span, Run& run) {
        using enum InlineObject::Kind;
        const bool isEnd = span.in(text_).starts_with("</");
        const std::string name = lowerCase(Tag(span.in(text_).substr(isEnd ? 1 : 0)).name);
        if (!isEnd) file_.replace(span, filterHtml(span.in(text_), pass_));
        const InlineObject::Kind kind = name == "br"             ? Line
                                        : !isInlineElement(name) ? Break
                                        : isVoidElement(name)    ? Object
                                        : isEnd                  ? Closing
                                                                 : Opening;
        run.builder.add({.kind = kind,
                         .markup = file_.current(span),
                         .shown = kind == Line ? "\n" : "",
                         .pair = name,
                         .mayRepeat = isAmong(name, "sup sub")});
    }

    /// Translates the title of a link, or the description among Pandoc's attributes.
    void translateQuoted(TextSpan span) {
        static const RE2 quoted(R"re((?:\s|\b(?:fig-)?alt=|\btitle=)(?:"([^"\\\n]*)"|'([^'\\\n]*)'))re");
        translateMatches(span, quoted);
    }

    /// Those of a component that readers see.
    void translateProperties(TextSpan tag) {
        static const RE2 quoted(
            R"re(\s(?:title|subtitle|label|description|summary|caption|alt|header|heading|text|tip|placeholder)=(?:"([^"\n]*)"|'([^'\n]*)'))re");
        translateMatches(tag, quoted);
    }

    /// `quoted` has a group for double quotes, and one for single ones.
    void translateMatches(TextSpan span, const RE2& quoted) {
        re2::StringPiece rest(span.in(text_));
        for (re2::StringPiece inDouble, inSingle; RE2::FindAndConsume(&rest, quoted, &inDouble, &inSingle);) {
            const re2::StringPiece found = inDouble.empty() ? inSingle : inDouble;
            const std::string_view old(found.data(), found.size());
            if (const auto label = pass_.rewriteLabel(old))
                file_.replace(TextSpan::of(old, text_), inDouble.empty() ? replaced(*label, "'", "’")
                                                                         : replaced(*label, "\"", "&quot;"));
        }
    }

    void addSpan(Tokens tokens, Run& run) {
        const TextSpan start = tokens.front().span;
        TextSpan end = tokens.back().span;
        const Tokens inner = tokens.subspan(1, tokens.size() - 2);
        const Kind kind = tokens.front().kind;
        std::string close(end.in(text_));
        if (kind != Kind::Emphasis) {
            const auto attributes = masked_.masks.find(end.end);
            const bool isOwnLabel = close == "]" || close == "][]";
            if (!isOwnLabel && attributes != masked_.masks.end() &&
                attributes->second.kind == InlineObject::Kind::Break)
                end.end = attributes->second.end;
            translateQuoted(end);
            // A link whose text is its label needs that label once its text is another.
            close = isOwnLabel ? "][" + std::string(TextSpan{start.end, end.begin}.in(text_)) + "]"
                               : file_.current(end);
        }
        if (kind == Kind::Image) {
            if (run.depth >= maxNesting) refuseNesting();
            translate(inner, run.depth + 1);
            if (file_.current({start.end, end.begin}) != TextSpan{start.end, end.begin}.in(text_))
                file_.replace(end, close);
            run.builder.add({.markup = file_.current(start.with(end))});
        } else {
            const bool isStressed = kind == Kind::Emphasis && text_[start.begin] != '~';
            run.builder.open({.open = std::string(start.in(text_)),
                              .close = close,
                              .isUnique = kind == Kind::Link,
                              .emphasis = {isStressed && start.size() > 1, isStressed && start.size() == 1,
                                           kind == Kind::Link}});
            ++run.depth;
            gather(inner, run);
            --run.depth;
            run.builder.close();
        }
        run.done = std::max(run.done, end.end);
    }

    /// Links to a heading follow its new name.
    std::string withNewSlugs(std::string_view text) const {
        static const RE2 link(R"re((?:\]\(|\]: *|href=")#([^\s)"]+))re");
        Rewriter links(text);
        re2::StringPiece rest(text);
        for (re2::StringPiece slug; !slugs_.empty() && RE2::FindAndConsume(&rest, link, &slug);)
            if (const auto found = slugs_.find(std::string(slug)); found != slugs_.end())
                links.replace(TextSpan::of({slug.data(), slug.size()}, text), found->second);
        return links.result();
    }

    std::string_view text_;
    Rewriter file_;
    MaskedMarkdown masked_;
    Pass& pass_;
    MarkdownBlock::Kind kind_ = MarkdownBlock::Kind::Paragraph;
    std::map<std::string, std::string> slugs_;
};

}  // namespace

std::string filterMarkdown(std::string_view text, Pass& pass) {
    return MarkdownFilter(text, pass).run();
}

}  // namespace dragoman
