#include "engine/documents/filters/messages/gettext_file.h"

#include <charconv>
#include <utility>

#include "engine/segmentation/layout.h"
#include "engine/text/unicode.h"
#include "platform/error.h"

namespace dragoman {
namespace {

constexpr std::string_view escapeLetters = "ntrabfv\\\"";
constexpr std::string_view escapedBytes = "\n\t\r\a\b\f\v\\\"";

/// The strings of a line, joined. A comment may follow them.
std::string stringsIn(std::string_view quoted, std::size_t line) {
    std::string text;
    for (std::size_t at = 1; quoted.starts_with('"') && at < quoted.size(); ++at) {
        if (quoted[at] == '"') {
            quoted = trimmed(quoted.substr(std::exchange(at, 0) + 1));
            if ((quoted.empty() || quoted.starts_with('#')) && isUtf8(text)) return text;
        } else if (quoted[at] != '\\' || at + 1 == quoted.size()) {
            text += quoted[at];
        } else if (const std::size_t kind = escapeLetters.find(quoted[++at]);
                   kind != std::string_view::npos) {
            text += escapedBytes[kind];
        } else {
            const bool isHex = quoted[at] == 'x';
            unsigned char byte = 0;
            const char* end =
                std::from_chars(quoted.data() + at + (isHex ? 1 : 0),
                                quoted.data() + std::min(at + 3, quoted.size()), byte, isHex ? 16 : 8)
                    .ptr;
            if (byte == 0) break;
            text += static_cast<char>(byte);
            at = end - quoted.data() - 1;
        }
    }
    throw Error("is not a valid PO file: line {} has a string that cannot be read", line);
}

class GettextReader {
public:
    void read(std::string_view line, TextSpan span) {
        ++number_;
        if (line.empty()) return;
        if (line.starts_with('"') && field_ != nullptr) {
            field_->text += stringsIn(line, number_);
            field_->span.end = span.end;
            awaitsString_ = false;
            return;
        }
        if (awaitsString_) throw Error("is not a valid PO file: line {} should have a string", number_);
        if (!line.starts_with("msgstr") && !entry_.translations.empty())
            entries_.push_back(std::exchange(entry_, {}));
        field_ = nullptr;
        if (line.starts_with("#~")) entry_ = {};
        if (line.starts_with("#,")) entry_.flags = span;
        if (entry_.afterFlags.empty() && (line.starts_with("#|") || !line.starts_with('#')))
            entry_.afterFlags = span;
        if (line.starts_with('#')) return;
        const std::size_t quote = std::min(line.find('"'), line.size());
        field_ = &fieldFor(trimmed(line.substr(0, quote)));
        awaitsString_ = quote == line.size();
        *field_ = {span, awaitsString_ ? "" : stringsIn(line.substr(quote), number_)};
    }

    std::vector<GettextEntry> finish() {
        if (awaitsString_) throw Error("is cut short: its last keyword has no string");
        if (!entry_.translations.empty())
            entries_.push_back(std::move(entry_));
        else if (!entry_.id.span.empty())
            throw Error("is cut short: its last message has no msgstr");
        return std::move(entries_);
    }

private:
    GettextField& fieldFor(std::string_view keyword) {
        const bool hasId = !entry_.id.span.empty();
        entry_.hasContext |= keyword == "msgctxt";
        if (keyword == "msgctxt" && !hasId) return context_;
        if (keyword == "msgid" && !hasId) return entry_.id;
        if (keyword == "msgid_plural" && hasId) return entry_.plural;
        if ((keyword == "msgstr" || keyword.starts_with("msgstr[")) && hasId)
            return entry_.translations.emplace_back();
        throw Error("is not a valid PO file: line {} is not what gettext expects there", number_);
    }

    std::vector<GettextEntry> entries_;
    GettextEntry entry_;
    GettextField context_;
    GettextField* field_ = nullptr;
    std::size_t number_ = 0;
    bool awaitsString_ = false;
};

}  // namespace

std::vector<GettextEntry> readGettext(std::string_view text) {
    GettextReader reader;
    for (const TextSpan& line : splitLines(text)) reader.read(trimmed(line.in(text)), line);
    return reader.finish();
}

std::string gettextField(std::string_view keyword, std::string_view text) {
    std::string field = std::string(keyword) + (text.find('\n') < text.size() - 1 ? " \"\"\n\"" : " \"");
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::size_t kind = escapedBytes.find(text[at]);
        field +=
            kind == std::string_view::npos ? std::string{text[at]} : std::string{'\\', escapeLetters[kind]};
        if (text[at] == '\n' && at + 1 < text.size()) field += "\"\n\"";
    }
    return field + '"';
}

}  // namespace dragoman
