#include "engine/documents/filters/markdown/blocks.h"

#include <md4c-html.h>
#include <md4c.h>

#include <functional>
#include <span>
#include <utility>

#include "engine/documents/inline/passage_builder.h"
#include "platform/error.h"

namespace dragoman {
namespace {

using Kind = MarkdownToken::Kind;

constexpr unsigned parserFlags = MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH | MD_FLAG_TASKLISTS;
constexpr std::size_t nowhere = std::string_view::npos;

/// What the parser reports. Only text has a place, and not all of it.
struct Event {
    enum class Type { Enter, Leave, Text };

    Type type = Type::Text;
    int detail = 0;  // an MD_SPANTYPE or an MD_TEXTTYPE
    TextSpan span;

    bool is(Type wanted, int kind) const { return type == wanted && detail == kind; }
};

/// Finds the markup of a block from its text: what opens lies just before a text, and what closes just after.
class Locator {
public:
    Locator(std::string_view text, std::size_t start) : text_(text), cursor_(start) {}

    /// False if the source is not as the events suggest.
    bool locate(std::span<const Event> events) {
        for (std::size_t i = 0; i < events.size() && isSound_; ++i) {
            const Event& event = events[i];
            if (event.is(Event::Type::Enter, MD_SPAN_CODE)) {
                i += addCode(events.subspan(i));
            } else if (isAutolink(events.subspan(i))) {
                const std::size_t begin = events[i + 1].span.begin - 1;
                add(Kind::Code, {begin, std::min(text_.find('>', begin), text_.size() - 1) + 1});
                while (i < events.size() && events[i].type != Event::Type::Leave) ++i;
            } else if (event.type == Event::Type::Enter || event.is(Event::Type::Text, MD_TEXT_BR) ||
                       event.is(Event::Type::Text, MD_TEXT_SOFTBR)) {
                waiting_.push_back(event);
            } else if (event.type == Event::Type::Leave) {
                addEnd(event.detail);
            } else if (!event.span.empty()) {
                addText(event);
            }
        }
        return isSound_ && open_.empty();
    }

    std::vector<MarkdownToken> tokens;

private:
    char at(std::size_t offset) const { return offset < text_.size() ? text_[offset] : '\0'; }

    std::size_t backOver(std::string_view set, std::size_t offset) const {
        while (offset > cursor_ && set.find(text_[offset - 1]) != nowhere) --offset;
        return offset;
    }

    bool isAutolink(std::span<const Event> events) const {
        return events.size() > 2 && events[0].is(Event::Type::Enter, MD_SPAN_A) &&
               events[1].type == Event::Type::Text && !events[1].span.empty() &&
               at(events[1].span.begin - 1) == '<';
    }

    /// What waits for a place ends at `offset`.
    void placeWaiting(std::size_t offset) {
        std::vector<MarkdownToken> placed;
        for (; !waiting_.empty() && isSound_; waiting_.pop_back()) {
            const Event& event = waiting_.back();
            MarkdownToken token{Kind::Emphasis, {offset, offset}};
            if (event.type == Event::Type::Text) {
                token = {event.detail == MD_TEXT_BR ? Kind::HardBreak : Kind::SoftBreak,
                         {backOver(" \t\r\n>\\", offset), offset}};
            } else if (event.detail == MD_SPAN_DEL) {
                token.span.begin = backOver("~", offset);
            } else {
                const std::size_t length =
                    event.detail == MD_SPAN_STRONG || event.detail == MD_SPAN_IMG ? 2 : 1;
                token.kind = event.detail == MD_SPAN_A     ? Kind::Link
                             : event.detail == MD_SPAN_IMG ? Kind::Image
                                                           : Kind::Emphasis;
                isSound_ = offset >= cursor_ + length &&
                           std::string_view(token.kind == Kind::Emphasis ? "*_" : "[").find(at(offset - 1)) !=
                               nowhere;
                token.span.begin -= isSound_ ? length : 0;
            }
            offset = token.span.begin;
            placed.insert(placed.begin(), token);
        }
        for (const MarkdownToken& token : placed) {
            if (token.kind >= Kind::Emphasis) open_.push_back(token.span);
            tokens.push_back(token);
        }
    }

    void add(Kind kind, TextSpan span) {
        isSound_ &= span.begin >= cursor_ && span.end <= text_.size();
        if (!isSound_) return;
        placeWaiting(span.begin);
        tokens.push_back({kind, span});
        cursor_ = span.end;
    }

    void addText(const Event& event) {
        TextSpan span = event.span;
        if (event.detail == MD_TEXT_HTML && waiting_.empty() && !tokens.empty() &&
            tokens.back().kind == Kind::Html && at(cursor_ - 1) != '>') {
            cursor_ = tokens.back().span.end = span.end;  // a tag that runs over a line
        } else if (event.detail == MD_TEXT_NORMAL && span.size() == 1 && span.begin > cursor_ &&
                   at(span.begin - 1) == '\\') {
            add(Kind::Escape, {span.begin - 1, span.end});
        } else {
            add(event.detail == MD_TEXT_HTML     ? Kind::Html
                : event.detail == MD_TEXT_ENTITY ? Kind::Entity
                                                 : Kind::Text,
                span);
        }
    }

    /// Returns how many further events it took.
    std::size_t addCode(std::span<const Event> events) {
        TextSpan content;
        std::size_t count = 0;
        for (; count < events.size() && events[count].type != Event::Type::Leave; ++count)
            content = content.with(events[count].span);
        std::size_t inner =
            content.empty() ? text_.find('`', cursor_) + 1 : backOver(" \t\r\n>", content.begin);
        while (content.empty() && at(inner) == '`') ++inner;
        std::size_t begin = backOver("`", inner);
        const std::size_t end = text_.find('`', std::max(inner, content.end));
        isSound_ &= begin < inner && end != nowhere;
        const std::size_t length =
            isSound_ ? std::min(text_.find_first_not_of('`', end), text_.size()) - end : 0;
        add(Kind::Code, {inner - std::min(length, inner - begin), end + length});
        return count;
    }

    /// Past the address or the label that follows a link's text.
    std::size_t pastDestination(std::size_t offset) const {
        if (at(offset) == '[')
            return text_.find(']', offset) == nowhere ? offset : text_.find(']', offset) + 1;
        int depth = 0;
        for (std::size_t end = offset;
             at(offset) == '(' && end < std::min(text_.size(), offset + maxDestinationLength); ++end) {
            const char each = text_[end];
            const bool startsQuote = ((each == '"' || each == '\'') &&
                                      std::isspace(static_cast<unsigned char>(at(end - 1))) != 0) ||
                                     (each == '<' && end == offset + 1);
            if (each == '\\') ++end;
            while (startsQuote && ++end < text_.size() && text_[end] != (each == '<' ? '>' : each))
                end += text_[end] == '\\' ? 1 : 0;
            depth += each == '(' ? 1 : each == ')' ? -1 : 0;
            if (depth == 0) return end + 1;
            // Only a title may follow a space. Otherwise the brackets are text after a label.
            const bool isPastAddress =
                each == ' ' && end > offset + 1 && std::isalnum(static_cast<unsigned char>(at(end + 1))) != 0;
            if (depth > deepestBrackets || (isPastAddress && depth == 1 && at(end - 1) != ' ')) break;
        }
        return offset;
    }

    void addEnd(int type) {
        const bool isLink = type == MD_SPAN_A || type == MD_SPAN_IMG;
        const bool isBare = !waiting_.empty() && waiting_.back().type == Event::Type::Enter;
        const std::size_t begin = isBare                        ? text_.find("[]", cursor_) + 1
                                  : waiting_.empty() && !isLink ? cursor_
                                                                : text_.find(']', cursor_);
        isSound_ &= begin > 0 && begin != nowhere;
        if (isSound_) placeWaiting(begin);
        isSound_ &= !open_.empty();
        if (!isSound_) return;
        const std::string_view opener = open_.back().in(text_);
        open_.pop_back();
        isSound_ = isLink || text_.substr(begin).starts_with(opener);
        add(Kind::End, {begin, isLink ? pastDestination(begin + 1) : begin + opener.size()});
    }

    static constexpr int deepestBrackets = 32;
    // A picture may be given as data.
    static constexpr std::size_t maxDestinationLength = 16'000'000;

    std::string_view text_;
    std::size_t cursor_;
    bool isSound_ = true;
    std::vector<Event> waiting_;
    std::vector<TextSpan> open_;
};

class BlockReader {
public:
    explicit BlockReader(std::string_view text) : text_(text) {}

    std::vector<MarkdownBlock> read(unsigned flags) {
        const MD_PARSER parser{
            .flags = flags,
            .enter_block =
                [](MD_BLOCKTYPE type, void*, void* self) {
                    return handle(self, [&](BlockReader& reader) { reader.enter(type); });
                },
            .leave_block =
                [](MD_BLOCKTYPE, void*, void* self) {
                    return handle(self, [](BlockReader& reader) { reader.leave(); });
                },
            .enter_span = [](MD_SPANTYPE type, void*,
                             void* self) { return note(self, Event::Type::Enter, type, {}); },
            .leave_span = [](MD_SPANTYPE type, void*,
                             void* self) { return note(self, Event::Type::Leave, type, {}); },
            .text =
                [](MD_TEXTTYPE type, const MD_CHAR* text, MD_SIZE size, void* self) {
                    return note(self, Event::Type::Text, type, {text, size});
                }};
        const int status = md_parse(text_.data(), static_cast<MD_SIZE>(text_.size()), &parser, this);
        if (failure_) std::rethrow_exception(failure_);
        if (status != 0) throw std::bad_alloc();
        return std::move(blocks_);
    }

private:
    /// No exception may pass through the parser.
    static int handle(void* self, const std::function<void(BlockReader&)>& work) {
        BlockReader& reader = *static_cast<BlockReader*>(self);
        try {
            if (!reader.failure_) work(reader);
        } catch (...) {
            reader.failure_ = std::current_exception();
        }
        return reader.failure_ ? -1 : 0;
    }

    static int note(void* self, Event::Type type, int detail, std::string_view part) {
        return handle(self, [&](BlockReader& reader) {
            const std::less<> isBefore;
            const bool isInSource = !isBefore(part.data(), reader.text_.data()) &&
                                    isBefore(part.data(), reader.text_.data() + reader.text_.size());
            reader.events_.push_back(
                {type, detail, isInSource ? TextSpan::of(part, reader.text_) : TextSpan{}});
        });
    }

    void enter(MD_BLOCKTYPE type) {
        flush();
        if (open_.size() >= maxNesting) refuseNesting();
        open_.push_back(type);
    }

    void leave() {
        flush();
        open_.pop_back();
    }

    void flush() {
        const std::vector<Event> events = std::exchange(events_, {});
        TextSpan hull;
        for (const Event& event : events) hull = hull.with(event.span);
        if (hull.empty()) return;
        const std::size_t start = std::exchange(done_, std::max(done_, hull.end));
        const MD_BLOCKTYPE type = open_.back();
        if (type == MD_BLOCK_CODE) return;
        MarkdownBlock& block = blocks_.emplace_back();
        using enum MarkdownBlock::Kind;
        block.kind = type == MD_BLOCK_HTML                        ? Html
                     : type == MD_BLOCK_H                         ? Heading
                     : type == MD_BLOCK_TH || type == MD_BLOCK_TD ? Cell
                                                                  : Paragraph;
        if (block.kind == Html) {
            for (const Event& event : events)
                if (!event.span.empty()) block.tokens.push_back({MarkdownToken::Kind::Html, event.span});
            return;
        }
        Locator locator(text_, start);
        block.isLost = !locator.locate(events);
        block.tokens = block.isLost ? std::vector{MarkdownToken{.span = hull}} : std::move(locator.tokens);
        done_ = std::max(done_, block.tokens.back().span.end);
    }

    std::string_view text_;
    std::vector<MD_BLOCKTYPE> open_;
    std::vector<Event> events_;
    std::size_t done_ = 0;
    std::vector<MarkdownBlock> blocks_;
    std::exception_ptr failure_;
};

}  // namespace

std::vector<MarkdownBlock> readMarkdownBlocks(std::string_view text, bool hasIndentedCode) {
    return BlockReader(text).read(hasIndentedCode ? parserFlags : parserFlags | MD_FLAG_NOINDENTEDCODEBLOCKS);
}

std::string renderedMarkdown(std::string_view text) {
    std::string html;
    md_html(
        text.data(), static_cast<MD_SIZE>(text.size()),
        [](const MD_CHAR* part, MD_SIZE size, void* whole) {
            static_cast<std::string*>(whole)->append(part, size);
        },
        &html, parserFlags, 0);
    return html;
}

}  // namespace dragoman
