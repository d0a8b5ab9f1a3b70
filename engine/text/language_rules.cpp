#include "engine/text/language_rules.h"

#include <map>
#include <mutex>
#include <sstream>

#include "engine/support/resources.h"
#include "engine/text/languages.h"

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
    LanguageRules rules{lists["titles:"], lists["abbreviations:"], lists["starters:"],
                        lists["ordinals:"].contains("dot")};
    for (const std::string& rule : lists["plurals:"])
        rules.plurals.emplace_back(rule.substr(0, rule.find('>')), rule.substr(rule.find('>') + 1));
    return rules;
}

}  // namespace

const LanguageRules& LanguageRules::of(const std::string& language) {
    static std::mutex mutex;
    static std::map<std::string, LanguageRules> known;
    const std::lock_guard lock(mutex);
    const auto [place, isNew] = known.try_emplace(baseLanguage(language));
    if (!isNew) return place->second;
    const std::string_view own = resource("resources/languages/" + place->first + ".txt");
    place->second = parse(own.empty() ? resource("resources/languages/en.txt") : own);
    if (own.empty() && !language.empty()) place->second.plurals.clear();
    return place->second;
}

}  // namespace dragoman
