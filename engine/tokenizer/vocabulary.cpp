#include "engine/tokenizer/vocabulary.h"

#include <charconv>

#include "engine/segmentation/layout.h"
#include "engine/support/json_file.h"
#include "engine/support/unpacker.h"
#include "engine/text/encodings.h"
#include "engine/text/unicode.h"
#include "engine/types/tokens.h"

namespace dragoman {
namespace {

std::string textOf(const fs::path& file) {
    return std::string(withoutByteOrderMark(readUnpacked(file, maxVocabularyBytes)));
}

template <class Number>
bool parseWhole(std::string_view text, Number& value, int base = 10) {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
    return error == std::errc() && end == text.end();
}

std::string_view withoutSpaces(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::optional<std::string> unescaped(std::string_view text) {
    static const std::map<char, char32_t> named{
        {'0', 0},  {'a', 7},  {'b', 8},    {'t', 9},    {'n', 10},     {'v', 11},    {'f', 12},
        {'r', 13}, {'e', 27}, {'N', 0x85}, {'_', 0xA0}, {'L', 0x2028}, {'P', 0x2029}};
    std::string plain;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] != '\\') {
            plain += text[i];
            continue;
        }
        if (++i == text.size()) return {};
        const std::size_t digits = text[i] == 'x' ? 2 : text[i] == 'u' ? 4 : text[i] == 'U' ? 8 : 0;
        std::uint32_t code = 0;
        if (digits > 0 && (i + digits >= text.size() || !parseWhole(text.substr(i + 1, digits), code, 16) ||
                           code > 0x10FFFF))
            return {};
        plain += digits > 0                ? utf8Of(code)
                 : named.contains(text[i]) ? utf8Of(named.at(text[i]))
                                           : std::string(1, text[i]);
        i += digits;
    }
    return plain;
}

std::optional<std::string> unquoted(std::string_view key) {
    if (key.size() < 2 || key.front() != key.back() || (key.front() != '"' && key.front() != '\''))
        return std::string(key);
    const std::string_view inside = key.substr(1, key.size() - 2);
    if (key.front() == '"') return unescaped(inside);
    std::string plain;
    for (std::size_t i = 0; i < inside.size(); i += inside.substr(i, 2) == "''" ? 2 : 1) plain += inside[i];
    return plain;
}

}  // namespace

std::vector<std::string_view> entryLines(std::string_view text, const fs::path& origin) {
    if (std::ranges::count(text, '\n') > maxVocabulary) throw FileError(origin, "has too many pieces");
    text = withoutByteOrderMark(text);
    std::vector<std::string_view> lines;
    // Spaces part tokens, so no piece has one.
    for (const TextSpan& line : splitLines(text)) lines.push_back(withoutSpaces(line.in(text)));
    while (!lines.empty() && lines.back().empty()) lines.pop_back();
    return lines;
}

std::vector<std::pair<std::string, std::uint64_t>> parseYamlVocabulary(std::string_view text,
                                                                       const fs::path& origin) {
    std::vector<std::pair<std::string, std::uint64_t>> entries;
    const std::vector<TextSpan> lines = splitLines(text);
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const std::string_view first = lines[i].in(text);
        if (withoutSpaces(first).empty() || first == "---" || first == "..." || first.starts_with("# "))
            continue;
        const bool takesTwoLines =
            first.starts_with("? ") && i + 1 < lines.size() && lines[i + 1].in(text).starts_with(": ");
        const std::string_view last = lines[takesTwoLines ? ++i : i].in(text);
        const auto colon = last.rfind(':');
        auto piece = unquoted(withoutSpaces(takesTwoLines ? first.substr(2) : first.substr(0, colon)));
        std::uint64_t id = 0;
        if (colon == std::string_view::npos || !piece ||
            !parseWhole(withoutSpaces(last.substr(colon + 1)), id))
            throw FileError(origin, "is damaged: line {} is not a piece and its id", i + 1);
        entries.emplace_back(std::move(*piece), id);
    }
    return entries;
}

void Vocabulary::add(std::string piece) {
    ids.emplace(piece, static_cast<TokenId>(pieces.size()));
    pieces.push_back(std::move(piece));
}

void Vocabulary::place(std::string piece, std::uint64_t id, std::size_t expectedSize) {
    if (id >= expectedSize + maxFillerTokens)
        throw FileError(file, "is damaged: piece \"{}\" has no valid id", printable(piece));
    if (id >= pieces.size()) pieces.resize(id + 1);
    ids.insert_or_assign(piece, static_cast<TokenId>(id));
    pieces[id] = std::move(piece);
}

Vocabulary Vocabulary::readJson(const fs::path& file) {
    const std::string text = textOf(file);
    const Json root = parseJson(text, file);
    if (!root.is_structured()) throw FileError(file, "is not a vocabulary");
    Vocabulary vocabulary{.file = file};
    vocabulary.ids.reserve(root.size());
    for (auto entry = root.begin(); entry != root.end(); ++entry) {
        if (root.is_array() && !entry->is_string()) throw FileError(file, "is not a list of pieces");
        if (root.is_array())
            vocabulary.add(entry->get<std::string>());
        else
            vocabulary.place(entry.key(),
                             entry->is_number_unsigned() ? entry->get<std::uint64_t>() : UINT64_MAX,
                             root.size());
    }
    return vocabulary;
}

Vocabulary Vocabulary::readLines(const fs::path& file) {
    const std::string text = textOf(file);
    Vocabulary vocabulary{.file = file};
    for (const std::string_view line : entryLines(text, file)) vocabulary.add(std::string(line));
    return vocabulary;
}

Vocabulary Vocabulary::readFairseq(const fs::path& file) {
    const std::string text = textOf(file);
    Vocabulary vocabulary{.file = file};
    for (const char* control : fairseqControls) vocabulary.add(control);
    for (std::string_view line : entryLines(text, file)) {
        constexpr std::string_view overwrite = " #fairseq:overwrite";
        if (line.ends_with(overwrite)) line.remove_suffix(overwrite.size());
        const auto space = line.rfind(' ');
        if (std::int64_t count = 0;
            space == std::string_view::npos || !parseWhole(line.substr(space + 1), count))
            throw FileError(file, "is not a fairseq dictionary: line {} is not a piece and its count",
                            vocabulary.pieces.size() - fairseqControls.size() + 1);
        vocabulary.place(std::string(line.substr(0, space)), vocabulary.pieces.size(),
                         vocabulary.pieces.size());
    }
    return vocabulary;
}

Vocabulary Vocabulary::readYaml(const fs::path& file) {
    auto entries = parseYamlVocabulary(textOf(file), file);
    Vocabulary vocabulary{.file = file};
    for (auto& [piece, id] : entries) vocabulary.place(std::move(piece), id, entries.size());
    return vocabulary;
}

}  // namespace dragoman
