#include "engine/checkpoints/language_tags.h"

#include <sstream>

#include "engine/support/resources.h"

namespace dragoman {
namespace {

struct Tags {
    std::vector<std::string> languages;
    std::map<std::string, std::string> byLanguage;
};

/// Of two tags for one language the first counts, unless the other is the very code, or says which Chinese it
/// means.
Tags tagsOf(const Tokenizer& tokenizer, TagStyle style) {
    Tags tags;
    for (TokenId token = 0; style != TagStyle::None && token < tokenizer.size(); ++token) {
        const std::string piece = tokenizer.piece(token);
        const std::string language = languageOfTag(piece, style);
        if (language.empty()) continue;
        const auto [entry, isNew] = tags.byLanguage.emplace(language, piece);
        if (isNew) tags.languages.push_back(language);
        if (const std::string code = codeInTag(piece, style); code == language || code == "cmn_Hans")
            entry->second = piece;
    }
    return tags;
}

Tokens endOfSource(const Tokenizer& source, const ModelSpec& spec) {
    return {source.find("</s>").value_or(std::min(spec.endToken, spec.encoder.vocabulary - 1))};
}

}  // namespace

TagStyle tagStyleOf(const Tokenizer& tokenizer) {
    std::map<TagStyle, int> counts;
    for (TokenId token = 0; token < tokenizer.size(); ++token) {
        const std::string piece = tokenizer.piece(token);
        for (const TagStyle style : allTagStyles) counts[style] += codeInTag(piece, style).empty() ? 0 : 1;
    }
    // An ordinary piece, such as en_US, can look like a tag of the others.
    constexpr int minTags = 8;
    for (const TagStyle style : allTagStyles)
        if (counts[style] >= (style == TagStyle::Opus ? 1 : minTags)) return style;
    return TagStyle::None;
}

std::vector<std::string> usualTags(TagStyle style) {
    const char* name = style == TagStyle::M2m     ? "m2m"
                       : style == TagStyle::Nllb  ? "nllb"
                       : style == TagStyle::Mbart ? "mbart"
                                                  : "madlad";
    std::istringstream words{std::string(resource(fmt::format("resources/tags/{}.txt", name)))};
    return {std::istream_iterator<std::string>(words), {}};
}

void setPrompts(Checkpoint& checkpoint, const Prompting& prompting) {
    const TagStyle style = prompting.style;
    using Tag = TagPlaces::Tag;
    const TagPlaces places =
        prompting.places.value_or(style >= TagStyle::M2m ? TagPlaces{Tag::Source, true} : TagPlaces());
    const auto source = checkpoint.sourceTokenizer;
    const auto target = checkpoint.targetTokenizer;
    const Tags tags = tagsOf(*source, style);
    LanguagePairs::Block block = prompting.named;
    if (!tags.languages.empty()) {
        block.to = tags.languages;
        if (style != TagStyle::Opus) block.from = tags.languages;
    }
    checkpoint.languages = {{block}};
    if (style == TagStyle::Nllb) checkpoint.licence = "CC-BY-NC-4.0";
    const Prompt plain{.after = prompting.endsSource ? endOfSource(*source, checkpoint.spec) : Tokens(),
                       .decoderPrefix = prompting.decoderPrefix};
    checkpoint.promptFor = [=, byLanguage = tags.byLanguage](const Direction& direction) {
        Prompt prompt = plain;
        if (byLanguage.empty()) return prompt;
        if (places.leadsDecoder) prompt.decoderPrefix = {target->require(byLanguage.at(direction.to))};
        if (places.beforeSource == Tag::None) return prompt;
        const std::string& tag =
            byLanguage.at(places.beforeSource == Tag::Source ? direction.from : direction.to);
        // MADLAD was trained with its tag as text, which puts a space piece before it.
        prompt.before = style == TagStyle::Madlad ? source->encode(tag) : Tokens{source->require(tag)};
        return prompt;
    };
}

void setTextPrompts(Checkpoint& checkpoint, const std::vector<std::pair<Direction, std::string>>& prompts) {
    checkpoint.languages = {};
    for (const auto& [direction, text] : prompts)
        checkpoint.languages.blocks.push_back({{direction.from}, {direction.to}});
    checkpoint.promptFor =
        [texts = std::map(prompts.begin(), prompts.end()), source = checkpoint.sourceTokenizer,
         end = endOfSource(*checkpoint.sourceTokenizer, checkpoint.spec)](const Direction& direction) {
            return Prompt{source->encode(texts.at(direction)), end};
        };
}

}  // namespace dragoman
