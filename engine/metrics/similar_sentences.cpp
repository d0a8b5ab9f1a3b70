#include "engine/metrics/similar_sentences.h"

#include <algorithm>
#include <bit>

#include "engine/text/edit_distance.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// The edit distance takes the square of this. No model is given a longer sentence.
constexpr std::size_t maxComparedWords = 500;

}  // namespace

std::u32string wordHashesOf(std::string_view sentence) {
    const std::string text = lowerCase(sentence);
    std::u32string words;
    for (std::size_t at = 0; (at = skipForward(text, at, isSpace)) < text.size();) {
        const std::size_t begin = at;
        if (continuesWord(nextCharacter(text, at))) at = skipForward(text, at, continuesWord);
        // FNV-1a, since these are stored.
        std::uint32_t hash = 2166136261U;
        for (const unsigned char byte : TextSpan{begin, at}.in(text)) hash = (hash ^ byte) * 16777619U;
        words += static_cast<char32_t>(hash);
    }
    return words;
}

SimilarSentences::Signature SimilarSentences::signatureOf(std::u32string_view words) {
    Signature signature{};
    for (const std::uint32_t word : words) {
        const std::uint32_t bit = word * 2654435761U >> 24;
        signature[bit / 64] |= std::uint64_t{1} << bit % 64;
    }
    return signature;
}

void SimilarSentences::add(std::u32string_view words) {
    entries_.push_back({signatureOf(words), static_cast<std::uint32_t>(words_.size()),
                        static_cast<std::uint32_t>(words.size())});
    words_ += words;
}

void SimilarSentences::removeLast() {
    words_.resize(entries_.back().begin);
    entries_.pop_back();
}

std::optional<SimilarSentences::Match> SimilarSentences::find(
    std::u32string_view words, const std::function<bool(std::size_t)>& isWanted) const {
    if (words.empty() || words.size() > maxComparedWords) return {};
    const Signature own = signatureOf(words);
    constexpr double slack = 1e-9;
    std::optional<Match> best;
    double maxShare = 1 - minSimilarity + slack;
    for (std::size_t i = entries_.size(); i-- > 0;) {
        const Entry& entry = entries_[i];
        const auto longer = static_cast<int>(std::max<std::size_t>(words.size(), entry.length));
        const double maxEdits = maxShare * longer;
        int edits = longer - static_cast<int>(words.size());
        if (longer - static_cast<int>(entry.length) > maxEdits) continue;
        for (std::size_t part = 0; part < own.size() && edits <= maxEdits; ++part)
            edits += std::popcount(own[part] & ~entry.signature[part]);
        if (edits > maxEdits || (isWanted && !isWanted(i))) continue;
        edits = editDistances(words, at(i)).back();
        if (edits > maxEdits) continue;
        best = {i, 1 - static_cast<double>(edits) / longer};
        if (edits == 0) break;
        maxShare = 1 - best->similarity - slack;
    }
    return best;
}

}  // namespace dragoman
