#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace dragoman {

inline constexpr double minSimilarity = 0.7;

/// A hash for each word and mark, in any case, and for each letter of a script without spaces.
std::u32string wordHashesOf(std::string_view sentence);

/// Finds the most similar of many sentences. Similarity is 1, less the words and marks to add, remove or
/// replace as a share of the longer sentence's.
class SimilarSentences {
public:
    struct Match {
        std::size_t index = 0;
        double similarity = 0;
    };

    /// Sentences are given as wordHashesOf() them, and numbered as they come.
    void add(std::u32string_view words);
    void removeLast();
    std::size_t size() const { return entries_.size(); }
    std::u32string_view at(std::size_t index) const {
        return std::u32string_view(words_).substr(entries_[index].begin, entries_[index].length);
    }

    /// Nothing below `minSimilarity`. Of equals, the last.
    std::optional<Match> find(std::u32string_view words,
                              const std::function<bool(std::size_t)>& isWanted = {}) const;

private:
    /// A bit for each word. A bit that one sentence has and the other lacks costs an edit, which rules out
    /// most sentences without a look at their words.
    using Signature = std::array<std::uint64_t, 4>;
    struct Entry {
        Signature signature;
        std::uint32_t begin = 0;
        std::uint32_t length = 0;
    };

    static Signature signatureOf(std::u32string_view words);

    std::vector<Entry> entries_;
    std::u32string words_;
};

}  // namespace dragoman
