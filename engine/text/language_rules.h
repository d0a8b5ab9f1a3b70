#pragma once

#include <set>
#include <string>
#include <vector>

namespace dragoman {

/// What resources/languages says about how a language is written.
struct LanguageRules {
    using Words = std::set<std::string, std::less<>>;

    Words titles;         // abbreviations that never end a sentence
    Words abbreviations;  // those that end one only before a starter
    Words starters;       // words that are capitalised only at the start of a sentence
    bool dotsOrdinals = false;
    /// Endings of a singular, each with what replaces it in the plural.
    std::vector<std::pair<std::string, std::string>> plurals;

    /// A language without rules of its own gets English abbreviations, and no plurals.
    static const LanguageRules& of(const std::string& language);
};

}  // namespace dragoman
