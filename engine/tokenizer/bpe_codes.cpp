#include "engine/tokenizer/bpe_codes.h"

#include <re2/re2.h>

#include "engine/text/unicode.h"
#include "engine/tokenizer/vocabulary.h"
#include "platform/error.h"

namespace dragoman {
namespace {

constexpr const char* endOfWord = "</w>";

}  // namespace

BpeCodes::BpeCodes(std::string_view text, const std::filesystem::path& file) {
    const std::vector<std::string_view> lines = entryLines(text, file);
    if (text.starts_with("v3;"))
        throw FileError(file, "has the codes of OpenNMT's Lua tools, which Dragoman does not implement");
    const auto intern = [this](const std::string& spelling) {
        return symbols_.try_emplace(spelling, static_cast<int>(symbols_.size())).first->second;
    };
    // fastBPE adds a count.
    static const RE2 form(R"(([^ ]+) ([^ ]+)(?: \d+)?)", RE2::Latin1);
    for (std::size_t i = 0; i < lines.size(); ++i) {
        std::string left;
        std::string right;
        const bool isRule = RE2::FullMatch({lines[i].data(), lines[i].size()}, form, &left, &right);
        if (symbols_.empty() && lines[i].starts_with('#') && (!isRule || left == "#version:")) continue;
        if (!isRule)
            throw FileError(file,
                            "is neither a SentencePiece model nor BPE codes: line {} is not a pair of pieces",
                            i + 1);
        endIsSymbol_ |= right == endOfWord;
        const int first = intern(left);
        const int second = intern(right);
        merges_.add(first, second, *merged_.insert(intern(left + right)).first);
    }
    if (symbols_.empty()) throw FileError(file, "has no BPE codes");
}

int BpeCodes::symbolOf(const std::string& spelling) const {
    const auto found = symbols_.find(spelling);
    return found == symbols_.end() ? -1 : found->second;
}

bool BpeCodes::gives(const std::string& piece) const {
    return merged_.contains(symbolOf(piece)) || merged_.contains(symbolOf(piece + endOfWord));
}

std::vector<TextSpan> BpeCodes::split(std::string_view word, Marks marks) const {
    std::vector<MergeTable::Symbol> symbols;
    for (std::size_t end = 0; end < word.size();) {
        const std::size_t begin = end;
        nextCharacter(word, end);
        if (marks == Marks::WithTheirLetters) end = skipForward(word, end, isCombiningMark);
        std::string spelling(word.substr(begin, end - begin));
        if (end == word.size() && !endIsSymbol_) spelling += endOfWord;
        symbols.push_back({symbolOf(spelling), {begin, end}});
    }
    if (endIsSymbol_) symbols.push_back({symbolOf(endOfWord)});
    merges_.apply(symbols);
    std::vector<TextSpan> pieces;
    for (const MergeTable::Symbol& each : symbols)
        if (!each.span.empty()) pieces.push_back(each.span);
    return pieces;
}

}  // namespace dragoman
