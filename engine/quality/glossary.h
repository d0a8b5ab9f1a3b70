#pragma once

#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/text/text_span.h"

namespace dragoman {

struct Term {
    std::string source;
    std::string target;  // empty: do not translate
    std::string note;    // for people

    bool operator==(const Term&) const = default;
};

inline constexpr std::size_t maxTerms = 100'000;
inline constexpr std::size_t maxTermLength = 200;  // in characters
inline constexpr std::size_t maxNoteLength = 2000;

/// Composed, with single spaces, and none at either end. Throws if a side is too long.
Term tidied(const Term& term);

struct TermMatch {
    TextSpan span;
    const Term* term = nullptr;
    bool isPlural = false;
};

/// Terms for one pair of languages, ready to be looked for. It never changes, so any thread may use it.
class Glossary {
public:
    /// Of two terms with the same source, the later counts.
    Glossary(std::vector<Term> terms, const std::string& sourceLanguage);

    /// Differs between glossaries.
    const std::string& identity() const { return identity_; }

    const std::vector<Term>& terms() const { return terms_; }

    /// Whole words, the longest first where terms overlap. A small letter of a term matches a capital, but
    /// not the other way round: "Apple" is not found in "an apple". Where all translated terms start with a
    /// capital, as in many spreadsheets, that one means nothing.
    std::vector<TermMatch> find(std::string_view text) const;

private:
    struct Form {
        std::size_t term = 0;
        bool isPlural = false;
    };

    const Form* formAt(std::u32string_view characters, const std::u32string& folded) const;

    std::vector<Term> terms_;
    std::unordered_map<std::u32string, std::vector<Form>> forms_;  // by folded spelling
    std::set<std::size_t, std::greater<>> lengths_;
    bool capitalizesAll_ = false;
    std::string identity_;
};

}  // namespace dragoman
