#pragma once

#include <set>
#include <string>
#include <vector>

namespace dragoman {

/// What resources/languages says about how a language is written.
struct LanguageRules {
    using Words = std::set<std::string, std::less<>>;
    using Pairs = std::vector<std::pair<std::string, std::string>>;

    Words titles;         // abbreviations that never end a sentence
    Words abbreviations;  // those that end one only before a starter
    Words starters;       // words that are capitalised only at the start of a sentence
    bool dotsOrdinals = false;
    // For Moses, which keeps a dot with a single capital, and with these.
    Words prefixes;          // most titles are among them
    Words numberedPrefixes;  // only before a digit
    bool dotsSmallLetters = false;
    /// Endings of a singular, each with what replaces it in the plural.
    Pairs plurals;
    Words smallWords;    // the commonest, which tell one language from another
    Words conjunctions;  // those that start a clause
    Words verbCues;      // words after which a verb is far likelier than a noun
    Words determiners;   // words after which a noun is
    Words labels;        // words such as "room", whose numbers are names
    Words outlines;      // labels such as "section", which also do so at the head of a column
    Words identifiers;   // labels such as "PIN", which also do so across a copula
    Words copulas;       // such as "is"
    Words labelCues;     // words such as "see", whose numbers may be names
    Words clockCues;     // words such as "until", whose numbers may be times
    Words ones;          // articles that count as 1 before a unit
    Words linkers;       // what may stand between a number and its unit
    Words clockWords;    // such as "o'clock"
    Words roles;         // speakers in subtitles that are no names
    /// Names that ICU lacks, with the unit's name or the power of ten.
    Pairs units;
    Pairs scales;

    /// A language without abbreviations of its own gets the English ones.
    static const LanguageRules& of(const std::string& language);
};

}  // namespace dragoman
