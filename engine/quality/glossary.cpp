#include "engine/quality/glossary.h"

#include <unicode/uchar.h>

#include <tuple>

#include "engine/language/language_rules.h"
#include "engine/text/unicode.h"
#include "platform/error.h"

namespace dragoman {
namespace {

// Shorter words have too many neighbours: "i" would find "is".
constexpr std::size_t minSingularLength = 3;

/// One character for each, so that positions hold. A hyphen is as good as a space.
std::u32string folded(std::u32string characters) {
    for (char32_t& each : characters) {
        const auto code = static_cast<UChar32>(each);
        each = each == U'’' ? U'\''
               : isSpace(each) || isOneOf(each, U"-\u2010\u2011")
                   ? U' '
                   : static_cast<char32_t>(u_foldCase(code, U_FOLD_CASE_DEFAULT));
    }
    return characters;
}

bool isTranslated(const Term& term) {
    return !term.target.empty() && term.target != term.source;
}

std::string withSingleSpaces(std::string_view text) {
    std::string tidy;
    for (const char32_t each : charactersOf(composed(trimmed(text))))
        if (!isSpace(each) || !tidy.ends_with(' ')) tidy += isSpace(each) ? " " : utf8Of(each);
    if (countCharacters(tidy) > maxTermLength)
        throw Error("a term is longer than {} characters", maxTermLength);
    return tidy;
}

}  // namespace

Term tidied(const Term& term) {
    if (countCharacters(term.note) > maxNoteLength)
        throw Error("a note can have at most {} characters", maxNoteLength);
    return {withSingleSpaces(term.source), withSingleSpaces(term.target), std::string(trimmed(term.note))};
}

Glossary::Glossary(std::vector<Term> terms, const std::string& sourceLanguage) : terms_(std::move(terms)) {
    const auto add = [&](std::string_view spelling, Form form) {
        const std::u32string key = folded(charactersOf(spelling));
        if (key.empty()) return;
        lengths_.insert(key.size());
        forms_[key].push_back(form);
    };
    const auto& plurals = LanguageRules::of(sourceLanguage).plurals;
    std::string listing;
    for (std::size_t i = 0; i < terms_.size(); ++i) {
        terms_[i] = tidied(terms_[i]);
        const std::string& source = terms_[i].source;
        listing.append(source).append("\t").append(terms_[i].target).append("\n");
        add(source, {i, false});
        for (const auto& [singular, plural] : plurals)
            if (source.ends_with(singular) &&
                (countCharacters(source) >= minSingularLength || !hasAny(source, isLower)))
                add(source.substr(0, source.size() - singular.size()) + plural, {i, true});
    }
    capitalizesAll_ = std::ranges::count_if(terms_, isTranslated) > 1 &&
                      std::ranges::none_of(terms_, [&](const Term& term) {
                          return isTranslated(term) && isLower(characterAt(term.source, 0));
                      });
    identity_ = fmt::format("{:x}", std::hash<std::string>()(listing));
}

/// Of the forms with this spelling: a singular before a plural, then the one with the most capitals, then the
/// last.
const Glossary::Form* Glossary::formAt(std::u32string_view characters, const std::u32string& folded) const {
    const auto found = forms_.find(folded);
    if (found == forms_.end()) return nullptr;
    const Form* best = nullptr;
    std::pair<bool, int> bestRank;
    for (const Form& form : found->second) {
        const std::u32string source = charactersOf(terms_[form.term].source);
        std::pair rank(!form.isPlural, 0);
        const bool ignoresCapitals =
            capitalizesAll_ && isTranslated(terms_[form.term]) && hasAny(terms_[form.term].source, isLower);
        bool fits = true;
        for (std::size_t i = 0; i < std::min(source.size(), characters.size()); ++i) {
            rank.second += isUpper(source[i]) ? 1 : 0;
            fits = fits && (ignoresCapitals || !isUpper(source[i]) || isUpper(characters[i]));
        }
        if (fits && (best == nullptr || rank >= bestRank)) std::tie(best, bestRank) = std::pair(&form, rank);
    }
    return best;
}

std::vector<TermMatch> Glossary::find(std::string_view text) const {
    const std::u32string characters = charactersOf(text);
    const std::u32string keys = folded(characters);
    std::vector<std::size_t> offsets{0};
    for (const char32_t each : characters) offsets.push_back(offsets.back() + utf8Of(each).size());
    const auto isEdge = [&](std::size_t at) {
        return at == 0 || at == characters.size() || !continuesWord(characters[at - 1]) ||
               !continuesWord(characters[at]);
    };

    std::vector<TermMatch> matches;
    for (std::size_t at = 0; at < characters.size(); ++at) {
        if (!isEdge(at)) continue;
        for (const std::size_t length : lengths_) {
            if (at + length > characters.size() || !isEdge(at + length)) continue;
            const Form* form =
                formAt(std::u32string_view(characters).substr(at, length), keys.substr(at, length));
            if (form == nullptr) continue;
            matches.push_back({{offsets[at], offsets[at + length]}, &terms_[form->term], form->isPlural});
            at += length - 1;
            break;
        }
    }
    return matches;
}

}  // namespace dragoman
