#include "engine/checkpoints/shortlist.h"

#include <bit>
#include <charconv>
#include <cstring>
#include <numeric>

#include "engine/segmentation/layout.h"
#include "engine/support/unpacker.h"
#include "platform/error.h"

namespace dragoman {
namespace {

constexpr std::uint64_t maxShortlistBytes = 256'000'000;
constexpr std::string_view binaryMagic = "\xF5\x17\x34\x01\xD5\x48\x1A\xF1";
constexpr std::size_t maxPhraseTokens = 16;

std::vector<std::string> fieldsOf(std::string_view line) {
    std::vector<std::string> fields;
    for (std::size_t begin = 0; (begin = line.find_first_not_of(" \t", begin)) != std::string_view::npos;
         begin += fields.back().size())
        fields.emplace_back(line.substr(begin, line.find_first_of(" \t", begin) - begin));
    return fields;
}

TokenId tokenOf(const std::string& piece, const Tokenizer& tokenizer) {
    return tokenizer.find(piece).value_or(tokenizer.unknownToken());
}

Tokens tokensOf(std::string_view pieces, const Tokenizer& tokenizer) {
    Tokens tokens;
    for (const std::string& piece : fieldsOf(pieces)) tokens.push_back(tokenOf(piece, tokenizer));
    return tokens;
}

}  // namespace

Shortlist Shortlist::readLexical(const fs::path& file, const Sides& sides, const Pruning& pruning) {
    Shortlist shortlist;
    shortlist.vocabulary_ = sides.target.size();
    shortlist.copiesSource_ = &sides.source == &sides.target;
    shortlist.multiple_ = 8;
    const std::string bytes = readUnpacked(file, maxShortlistBytes);
    bytes.starts_with(binaryMagic) ? shortlist.readBinary(bytes, file)
                                   : shortlist.readText(bytes, file, sides, pruning);
    // One published table is an entry short.
    if (std::abs(std::ssize(shortlist.starts_) - sides.source.size()) > 1)
        throw FileError(file, "does not match the model: it is for a vocabulary of {} pieces, not {}",
                        std::ssize(shortlist.starts_) - 1, sides.source.size());
    return shortlist;
}

void Shortlist::keepFirst(std::uint64_t count) {
    always_.resize(std::min<std::uint64_t>(count, vocabulary_));
    std::iota(always_.begin(), always_.end(), 0);
}

void Shortlist::readBinary(std::string_view bytes, const fs::path& file) {
    constexpr std::size_t headerWords = 6;
    const std::size_t words = bytes.size() / 8;
    const auto word = [&](std::size_t index) {
        std::uint64_t value = 0;
        std::memcpy(&value, &bytes[8 * index], sizeof value);
        return value;
    };
    if (words < headerWords) throw FileError(file, "is truncated");
    const std::uint64_t starts = word(4);
    const std::uint64_t listed = word(5);
    if (starts == 0 || listed == 0 || starts > words || listed > 2 * words ||
        bytes.size() != 8 * (headerWords + starts) + 4 * listed)
        throw FileError(file, "is truncated or damaged: its size is not that in its header");
    starts_.resize(starts);
    listed_.resize(listed);
    std::memcpy(starts_.data(), &bytes[8 * headerWords], 8 * starts);
    std::memcpy(listed_.data(), &bytes[8 * (headerWords + starts)], 4 * listed);
    if (!std::ranges::is_sorted(starts_) || starts_.back() != listed)
        throw FileError(file, "is damaged: its lists overlap");
    if (std::ranges::any_of(listed_, [&](TokenId token) { return token < 0 || token >= vocabulary_; }))
        throw FileError(file, "does not match the model: it lists tokens that the vocabulary lacks");
    std::uint64_t hash = 0;
    for (std::size_t i = 2; i < words; ++i) hash ^= word(i) + 0x9E3779B9 + (hash << 6U) + (hash >> 2U);
    if (hash != word(1)) throw FileError(file, "is damaged: its checksum is wrong");
    keepFirst(word(2));
}

void Shortlist::readText(std::string_view text, const fs::path& file, const Sides& sides,
                         const Pruning& pruning) {
    std::vector<std::vector<std::pair<double, TokenId>>> bySource(sides.source.size());
    std::size_t number = 0;
    for (const TextSpan& line : splitLines(text)) {
        ++number;
        const std::vector<std::string> fields = fieldsOf(line.in(text));
        if (fields.empty()) continue;
        double probability = 0;
        const std::string_view last = fields.back();
        if (fields.size() != 3 || std::from_chars(last.begin(), last.end(), probability).ptr != last.end())
            throw FileError(file, "is damaged: line {} is not two pieces and a probability", number);
        if (fields[0] != "NULL" && fields[1] != "NULL" && probability > pruning.threshold)
            bySource[tokenOf(fields[1], sides.source)].emplace_back(probability,
                                                                    tokenOf(fields[0], sides.target));
    }
    for (auto& choices : bySource) {
        starts_.push_back(listed_.size());
        std::ranges::sort(choices, std::greater());
        for (Index i = 0; i < std::min<Index>(std::ssize(choices), pruning.bestTokens); ++i)
            listed_.push_back(choices[i].second);
    }
    starts_.push_back(listed_.size());
    if (listed_.empty()) throw FileError(file, "is empty");
    keepFirst(pruning.firstTokens);
}

Shortlist Shortlist::readVocabularyMap(const fs::path& file, const Sides& sides) {
    Shortlist shortlist;
    shortlist.vocabulary_ = sides.target.size();
    const std::string text = readUnpacked(file, maxShortlistBytes);
    for (const TextSpan& span : splitLines(text)) {
        const std::string_view line = span.in(text);
        const auto tab = line.find('\t');
        if (line.empty()) continue;
        const Tokens phrase = tokensOf(line.substr(0, tab), sides.source);
        if (tab == std::string_view::npos || phrase.size() > maxPhraseTokens)
            throw FileError(file, "is damaged: a line is not a few source pieces, a tab and target pieces");
        std::ranges::copy(
            tokensOf(line.substr(tab), sides.target),
            std::back_inserter(phrase.empty() ? shortlist.always_ : shortlist.byPhrase_[phrase]));
        shortlist.maxPhraseLength_ = std::max(shortlist.maxPhraseLength_, phrase.size());
    }
    if (shortlist.byPhrase_.empty() && shortlist.always_.empty()) throw FileError(file, "is empty");
    for (const char* control : {"<unk>", "<s>"}) shortlist.always_.push_back(tokenOf(control, sides.target));
    return shortlist;
}

Tokens Shortlist::candidatesFor(std::span<const TokenId> source, std::span<const TokenId> needed) const {
    // A set of bits puts a thousand tokens in order far sooner than sorting does.
    std::vector<std::uint64_t> chosen(divideUp(vocabulary_, 64));
    const auto choose = [&](std::span<const TokenId> some) {
        for (const TokenId token : some)
            if (token < vocabulary_) chosen[token >> 6] |= std::uint64_t{1} << (token & 63);
    };
    choose(always_);
    choose(needed);
    if (copiesSource_) choose(source);
    for (std::size_t i = 0; i < source.size(); ++i) {
        if (source[i] + 1 < std::ssize(starts_))
            choose({listed_.data() + starts_[source[i]], listed_.data() + starts_[source[i] + 1]});
        for (std::size_t length = 1; length <= std::min(maxPhraseLength_, source.size() - i); ++length)
            if (const auto found = byPhrase_.find({&source[i], &source[i] + length});
                found != byPhrase_.end())
                choose(found->second);
    }
    Tokens tokens;
    tokens.reserve(std::transform_reduce(chosen.begin(), chosen.end(), multiple_, std::plus(),
                                         std::popcount<std::uint64_t>));
    for (TokenId word = 0; word < std::ssize(chosen); ++word)
        for (std::uint64_t bits = chosen[word]; bits != 0; bits &= bits - 1)
            tokens.push_back(64 * word + std::countr_zero(bits));
    for (TokenId token = 0; tokens.size() % multiple_ != 0 && token < vocabulary_; ++token)
        if (token == std::ssize(tokens) || tokens[token] != token)
            tokens.insert(tokens.begin() + token, token);
    return tokens;
}

}  // namespace dragoman
