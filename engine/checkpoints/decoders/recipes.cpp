#include "engine/checkpoints/decoders/recipes.h"

#include <re2/re2.h>

#include "engine/checkpoints/language_tags.h"
#include "engine/support/resources.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

using Slots = std::map<std::string, std::string, std::less<>>;

constexpr std::string_view textSlot = "{text}";

/// In one pass, so that no value is read as a template.
std::string withSlotsFilled(std::string_view form, const Slots& slots) {
    std::string text;
    while (!form.empty()) {
        const std::size_t end = form.starts_with('{') ? form.find('}') : std::string_view::npos;
        const auto slot = end == std::string_view::npos ? slots.end() : slots.find(form.substr(1, end - 1));
        text += slot == slots.end() ? form.substr(0, 1) : slot->second;
        form.remove_prefix(slot == slots.end() ? 1 : end + 1);
    }
    return text;
}

}  // namespace

const Json& knownPrompts() {
    static const Json all = Json::parse(resource("models/prompts.json"));
    return all;
}

Recipe Recipe::named(const std::string& name) {
    const Json& all = knownPrompts()["models"];
    const auto found = std::ranges::find_if(all, [&](const Json& each) { return each["name"] == name; });
    if (found == all.end()) return Recipe(all.back());
    Json entry = found->contains("like") ? named((*found)["like"]).entry_ : Json::object();
    entry.merge_patch(*found);
    return Recipe(std::move(entry));
}

Recipe Recipe::matching(const std::string& names) {
    // The last matches anything.
    return named((*std::ranges::find_if(knownPrompts()["models"], [&](const Json& each) {
        return RE2::PartialMatch(names, RE2("(?i)" + each["match"].get<std::string>(), RE2::Latin1));
    }))["name"]);
}

Recipe Recipe::withInstruction(const std::string& given) const {
    if (given.empty()) return *this;
    Json entry = entry_;
    entry["prompt"] = contains(given, textSlot) ? given : fmt::format("{}\n\n{}", given, textSlot);
    for (const char* extra : {"context", "terms", "style"}) entry.erase(extra);
    return Recipe(std::move(entry));
}

LanguagePairs Recipe::languages() const {
    std::vector<std::string> all{"en"};
    const auto add = [&](const std::string& code) {
        if (std::ranges::count(all, code) == 0) all.push_back(code);
    };
    if (const std::string listed = entry_.value("languages", ""); !listed.empty())
        for (const TextSpan& code : splitAtSpaces(listed))
            add(canonicalLanguage(std::string(code.in(listed))));
    else
        for (const std::string& tag : usualTags(TagStyle::M2m)) add(languageOfTag(tag, TagStyle::M2m));
    if (entry_.value("variants", true))
        for (const Json& variant : knownPrompts()["variants"]) add(variant);
    const auto partners = entry_.value("paired_with", all);
    LanguagePairs pairs;
    pairs.blocks.push_back({partners, all});
    if (partners != all) pairs.blocks.push_back({all, partners});
    return pairs;
}

PromptAbilities Recipe::abilities() const {
    return {entry_.contains("context") ? std::optional<int>(entry_["context"]["sentences"].get<int>())
                                       : std::nullopt,
            entry_.contains("style")};
}

std::pair<std::string, std::string> Recipe::instruction(const Direction& direction,
                                                        const PromptExtras& extras) const {
    Slots slots{
        {"context", extras.context},
        {"style", knownPrompts()["styles"][extras.formality == Formality::Formal ? "formal" : "informal"]},
        {"target_zh", languageName(direction.to, "zh")}};
    for (const auto& [side, code] :
         {std::pair<std::string, std::string>{"source", direction.from}, {"target", direction.to}}) {
        slots[side] = entry_.value("names", Json::object()).value(code, languageName(code));
        slots[side + "_base"] = languageName(baseLanguage(code));
        slots[side + "_code"] = code;
    }
    for (const auto& [term, translation] : entry_.contains("terms") ? extras.terms : decltype(extras.terms)())
        slots["terms"] += (slots["terms"].empty() ? "" : "\n") +
                          withSlotsFilled(entry_["terms"]["line"].get<std::string>(),
                                          {{"term", term}, {"translation", translation}});

    // Makers publish one template for each extra. Together, each adds its lines, and the last has the word.
    std::string lines;
    std::string form = entry_["prompt"];
    for (const auto& [key, isGiven] : {std::pair{"terms", !extras.terms.empty()},
                                       {"context", !extras.context.empty()},
                                       {"style", extras.formality != Formality::Any}}) {
        if (!isGiven || !entry_.contains(key)) continue;
        lines += entry_[key].value("before", "");
        form = entry_[key].value("prompt", form);
    }
    const std::size_t slot = form.find(textSlot);
    return {withSlotsFilled(lines + form.substr(0, slot), slots),
            withSlotsFilled(form.substr(slot + textSlot.size()), slots)};
}

}  // namespace dragoman
