#pragma once

#include <map>

#include "engine/tokenizer/tokenizer.h"

namespace dragoman {

/// A published table of the target tokens that each source token, or run of them, makes worth considering.
class Shortlist {
public:
    struct Sides {
        const Tokenizer& source;
        const Tokenizer& target;
    };
    /// How much of a table in Marian's text form is kept.
    struct Pruning {
        int firstTokens = 100;
        int bestTokens = 100;
        double threshold = 0;
    };

    /// Marian's binary or text form.
    static Shortlist readLexical(const std::filesystem::path& file, const Sides& sides,
                                 const Pruning& pruning);
    /// CTranslate2's vmap.txt.
    static Shortlist readVocabularyMap(const std::filesystem::path& file, const Sides& sides);

    /// In order, and with `needed` among them. They depend on this sentence alone.
    Tokens candidatesFor(std::span<const TokenId> source, std::span<const TokenId> needed) const;

private:
    void readBinary(std::string_view bytes, const std::filesystem::path& file);
    void readText(std::string_view text, const std::filesystem::path& file, const Sides& sides,
                  const Pruning& pruning);
    void keepFirst(std::uint64_t count);

    int vocabulary_ = 0;
    Tokens always_;
    std::vector<std::uint64_t> starts_;  // in `listed_`, by source token
    Tokens listed_;
    std::map<Tokens, Tokens> byPhrase_;
    std::size_t maxPhraseLength_ = 0;
    bool copiesSource_ = false;
    std::size_t multiple_ = 1;  // the lowest unused tokens fill a list up to this
};

}  // namespace dragoman
