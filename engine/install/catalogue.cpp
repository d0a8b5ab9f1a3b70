#include "engine/install/catalogue.h"

#include <re2/re2.h>

#include "engine/checkpoints/decoders/recipes.h"
#include "engine/checkpoints/language_tags.h"
#include "engine/install/other_catalogues.h"
#include "engine/support/resources.h"
#include "engine/text/unicode.h"
#include "platform/memory.h"

namespace dragoman {
namespace {

constexpr std::string_view opusPrefix = "Helsinki-NLP/opus-mt-";

LanguagePairs languagesOf(const Json& model) {
    if (model.contains("recipe")) return Recipe::named(model["recipe"]).languages();
    if (!model.contains("tags")) return {{{model.at("from"), model.at("to")}}};
    static const std::map<std::string, TagStyle> styles{{"m2m", TagStyle::M2m},
                                                        {"nllb", TagStyle::Nllb},
                                                        {"mbart", TagStyle::Mbart},
                                                        {"madlad", TagStyle::Madlad}};
    const TagStyle style = styles.at(model["tags"]);
    std::vector<std::string> codes;
    for (const std::string& tag : usualTags(style))
        if (const std::string code = languageOfTag(tag, style); std::ranges::count(codes, code) == 0)
            codes.push_back(code);
    return {{{codes, codes}}};
}

Offer guessFor(const std::string& pair, const Direction& direction) {
    return {.id = std::string(opusPrefix) + pair,
            .publisher = "Helsinki-NLP",
            .languages = LanguagePairs::of(direction),
            .isGuess = true};
}

/// The older models' names keep the codes of their time.
std::string opusCode(const std::string& code) {
    return code == "nb" ? "no" : baseLanguage(code);
}

/// The languages of the catalogue, by their names in small letters.
const std::map<std::string, std::string>& languagesByName() {
    static const std::map<std::string, std::string> all = [] {
        std::map<std::string, std::string> codes;
        for (const std::string& code : Catalogue::builtIn().languages())
            codes.emplace(lowerCase(languageName(code)), code);
        return codes;
    }();
    return all;
}

/// By code or by name. Blank if it is neither.
std::string languageOfWord(const std::string& word) {
    const std::string code = canonicalLanguage(word);
    const std::string name = lowerCase(word);
    const auto found = std::ranges::find_if(
        languagesByName(), [&](const auto& each) { return each.second == code || each.first == name; });
    return found == languagesByName().end() ? "" : found->second;
}

/// For a name that is still being typed.
bool hasLanguageLike(const Offer& offer, const std::string& start) {
    for (auto each = languagesByName().lower_bound(start);
         each != languagesByName().end() && each->first.starts_with(start); ++each)
        if (offer.languages.serves({each->second, ""}) || offer.languages.serves({"", each->second}))
            return true;
    return false;
}

Catalogue parseBuiltIn() {
    const Json root = parseJsonObject(resource("models/catalogue.json"), "the built-in catalogue");
    Catalogue catalogue{.starters = root.at("starters")};
    for (const Json& model : root.at("models")) {
        const std::string id = model.at("hub_id");
        Offer offer{id, id.substr(0, id.find('/')), languagesOf(model),
                    model.value("megabytes", 0UL) * 1'000'000, model.value("licence", "")};
        // Int8 takes a quarter of published float32.
        offer.memoryBytes = model.value("memory_megabytes", offer.bytes / 4'000'000) * 1'000'000;
        if (const auto answer = model.find("known_answer"); answer != model.end())
            offer.knownAnswer = {
                {answer->at("from"), answer->at("to")}, answer->at("source"), answer->at("target")};
        catalogue.offers.push_back(std::move(offer));
    }
    return catalogue;
}

}  // namespace

bool Offer::fits() const {
    return memoryBytes <= usableMemory() / 4 * 3;
}

Catalogue Catalogue::builtIn() {
    static const Catalogue parsed = parseBuiltIn();
    return parsed;
}

Catalogue Catalogue::load(const Folders& folders) {
    Catalogue catalogue = builtIn();
    for (const OtherCatalogue& other : otherCatalogues())
        std::ranges::move(other.stored(folders), std::back_inserter(catalogue.offers));
    return catalogue;
}

std::optional<Offer> Catalogue::find(const std::string& id) const {
    for (const Offer& offer : offers)
        if (offer.id == id || offer.name() == id) return offer;
    std::string pair;
    return RE2::FullMatch(id, "opus-mt-([\\w+-]+)", &pair) ? std::optional(guessFor(pair, {})) : std::nullopt;
}

std::vector<Offer> Catalogue::offersFor(const Direction& wanted) const {
    std::vector<Offer> found;
    std::ranges::copy_if(offers, std::back_inserter(found),
                         [&](const Offer& offer) { return offer.languages.serves(wanted); });
    const auto others = std::ranges::stable_partition(found, [](const Offer& offer) {
        return offer.languages.isBilingual() || !offer.sourceGroup.empty();
    });
    const std::string pair = opusCode(wanted.from) + "-" + opusCode(wanted.to);
    const bool isPair = !languageMeant(wanted.from).empty() && !languageMeant(wanted.to).empty() &&
                        opusCode(wanted.from) != opusCode(wanted.to);
    if (others.begin() == found.begin() && isPair) found.push_back(guessFor(pair, wanted));
    return found;
}

OfferQuery OfferQuery::of(const std::vector<std::string>& words, const Direction& direction) {
    OfferQuery query{directionMeant(direction)};
    std::vector<std::string> languages;
    for (const std::string& word : words) {
        const auto dash = word.find('-');
        const Direction pair{languageOfWord(word.substr(0, dash)),
                             dash == std::string::npos ? "" : languageOfWord(word.substr(dash + 1))};
        if (!pair.from.empty() && !pair.to.empty() && lowerCase(word) == word)
            languages.insert(languages.end(), {pair.from, pair.to});
        else if (const std::string language = languageOfWord(word); !language.empty())
            languages.push_back(language);
        else if (word != "to" && word != "into")
            query.words.push_back(lowerCase(word));
    }
    // "to" is also the code of Tongan.
    if (languages.size() == 3 && languages[1] == "to") languages.erase(languages.begin() + 1);
    if (languages.size() > 1) query.direction = {languages[0], languages[1]};
    if (languages.size() == 1) query.language = languages[0];
    return query;
}

std::vector<Offer> Catalogue::search(const OfferQuery& query) const {
    std::vector<Offer> found = offersFor(query.direction);
    std::erase_if(found, [&](const Offer& offer) {
        const std::string text = lowerCase(offer.id + " " + offer.publisher);
        return !(offer.languages.serves({query.language, ""}) ||
                 offer.languages.serves({"", query.language})) ||
               std::ranges::any_of(query.words, [&](const std::string& word) {
                   return text.find(word) == std::string::npos && !hasLanguageLike(offer, word);
               });
    });
    return found;
}

std::vector<std::string> Catalogue::languages() const {
    std::set<std::string> codes;
    for (const Offer& offer : offers)
        for (const LanguagePairs::Block& block : offer.languages.blocks)
            for (const auto* side : {&block.from, &block.to}) codes.insert(side->begin(), side->end());
    codes.erase("");
    return {codes.begin(), codes.end()};
}

}  // namespace dragoman
