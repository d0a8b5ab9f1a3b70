#include "engine/language/language_rules.h"

#include <algorithm>
#include <map>
#include <sstream>

#include "engine/language/by_language.h"
#include "engine/language/languages.h"
#include "engine/support/resources.h"

namespace dragoman {
namespace {

/// The file is words with white space between them. One that ends in a colon names the list that follows.
LanguageRules parse(std::string_view file) {
    std::map<std::string, LanguageRules::Words> lists;
    std::istringstream words{std::string(file)};
    std::string name;
    for (std::string word; words >> word;) {
        if (word.ends_with(':'))
            name = word;
        else
            lists[name].insert(word);
    }
    const auto pairsOf = [&](const char* list) {
        LanguageRules::Pairs pairs;
        for (const std::string& rule : lists[list])
            pairs.emplace_back(rule.substr(0, rule.find('>')), rule.substr(rule.find('>') + 1));
        return pairs;
    };
    LanguageRules::Words& prefixes = lists["prefixes:"];
    std::ranges::set_difference(lists["titles:"], lists["no-prefixes:"],
                                std::inserter(prefixes, prefixes.end()));
    return {.titles = lists["titles:"],
            .abbreviations = lists["abbreviations:"],
            .starters = lists["starters:"],
            .dotsOrdinals = lists["ordinals:"].contains("dot"),
            .prefixes = prefixes,
            .numberedPrefixes = lists["numbered-prefixes:"],
            .dotsSmallLetters = lists["small-letters:"].contains("dot"),
            .plurals = pairsOf("plurals:"),
            .smallWords = lists["small-words:"],
            .conjunctions = lists["conjunctions:"],
            .verbCues = lists["verb-cues:"],
            .determiners = lists["determiners:"],
            .labels = lists["labels:"],
            .outlines = lists["outlines:"],
            .identifiers = lists["identifiers:"],
            .copulas = lists["copulas:"],
            .labelCues = lists["label-cues:"],
            .clockCues = lists["clock-cues:"],
            .ones = lists["ones:"],
            .linkers = lists["linkers:"],
            .clockWords = lists["clock-words:"],
            .roles = lists["roles:"],
            .units = pairsOf("units:"),
            .scales = pairsOf("scales:")};
}

}  // namespace

const LanguageRules& LanguageRules::of(const std::string& language) {
    return byLanguage<LanguageRules>(language, [&] {
        const std::string base = language.empty() ? "en" : baseLanguage(language);
        LanguageRules rules = parse(resource("resources/languages/" + base + ".txt"));
        if (!rules.titles.empty()) return rules;
        const LanguageRules english = parse(resource("resources/languages/en.txt"));
        rules.titles = english.titles;
        rules.abbreviations = english.abbreviations;
        rules.prefixes = english.prefixes;
        rules.numberedPrefixes = english.numberedPrefixes;
        if (rules.starters.empty()) rules.starters = english.starters;
        return rules;
    });
}

}  // namespace dragoman
