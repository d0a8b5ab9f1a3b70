#include "engine/text/sentences.h"

#include <unicode/brkiter.h>
#include <unicode/utext.h>

#include <memory>

#include "engine/support/error.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// Models are trained on sentences, and start to drop clauses well before their hard limit.
constexpr std::size_t longestSentence = 600;

/// Where to end the first part of `text`, at most `limit` bytes in: at a clause in the second half, or else
/// at a space, or else between characters.
std::size_t cutBefore(std::string_view text, std::size_t limit) {
    std::size_t clause = 0;
    std::size_t word = 0;
    std::size_t character = 0;
    char32_t previous = 0;
    for (std::size_t offset = 0; offset < text.size();) {
        const char32_t current = nextCharacter(text, offset);
        if (offset > limit && character > 0) break;
        character = offset;
        if (isSpace(current)) word = offset;
        if ((isSpace(current) &&
             std::u32string_view(U",;:\u060C").find(previous) != std::u32string_view::npos) ||
            std::u32string_view(U"\uFF0C\uFF1B\u3001").find(current) != std::u32string_view::npos)
            clause = offset;
        previous = current;
    }
    if (clause > limit / 2) return clause;
    return word > 0 ? word : character;
}

class Splitter {
public:
    Splitter(std::string_view text, const SplitOptions& options) : text_(text), options_(options) {
        // The keyword turns on the language's list of abbreviations.
        const icu::Locale locale((options.language + "@ss=standard").c_str());
        breaks_.reset(icu::BreakIterator::createSentenceInstance(locale, status_));
        requireSuccess();
    }

    std::vector<TextSpan> split() {
        for (std::size_t begin = 0; begin < text_.size() && !options_.stop.stop_requested();) {
            const std::size_t end = std::min(text_.find_first_of("\n\r\t", begin), text_.size());
            splitParagraph(text_.substr(begin, end - begin));
            begin = end + 1;
        }
        return std::move(spans_);
    }

private:
    void requireSuccess() const {
        if (U_FAILURE(status_))
            throw Error("the text cannot be split into sentences: {}", u_errorName(status_));
    }

    void splitParagraph(std::string_view paragraph) {
        if (paragraph.empty()) return;
        const icu::LocalUTextPointer utf8(
            utext_openUTF8(nullptr, paragraph.data(), std::ssize(paragraph), &status_));
        breaks_->setText(utf8.getAlias(), status_);
        requireSuccess();
        for (int begin = breaks_->first(), end = breaks_->next(); end != icu::BreakIterator::DONE;
             end = breaks_->next()) {
            addSentence(trimmed(paragraph.substr(begin, end - begin)));
            begin = end;
        }
    }

    void addSentence(std::string_view rest) {
        while (!rest.empty() && !options_.stop.stop_requested()) {
            std::size_t length =
                rest.size() <= longestSentence ? rest.size() : cutBefore(rest, longestSentence);
            while (options_.fits && length > 4 && !options_.fits(rest.substr(0, length)))
                length = cutBefore(rest, length * 2 / 3);
            if (const std::string_view part = trimmed(rest.substr(0, length)); hasLetter(part)) {
                const auto begin = static_cast<std::size_t>(part.data() - text_.data());
                spans_.push_back({begin, begin + part.size()});
            }
            rest.remove_prefix(length);
        }
    }

    std::string_view text_;
    const SplitOptions& options_;
    UErrorCode status_ = U_ZERO_ERROR;
    std::unique_ptr<icu::BreakIterator> breaks_;
    std::vector<TextSpan> spans_;
};

}  // namespace

std::vector<TextSpan> splitLines(std::string_view text) {
    std::vector<TextSpan> lines;
    for (std::size_t begin = 0; begin < text.size();) {
        const std::size_t end = std::min(text.find('\n', begin), text.size());
        lines.push_back({begin, end > begin && text[end - 1] == '\r' ? end - 1 : end});
        begin = end + 1;
    }
    return lines;
}

std::vector<TextSpan> splitSentences(std::string_view text, const SplitOptions& options) {
    return Splitter(text, options).split();
}

}  // namespace dragoman
