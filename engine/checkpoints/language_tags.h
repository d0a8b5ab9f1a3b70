#pragma once

#include "engine/checkpoints/checkpoint.h"

namespace dragoman {

/// How a family of models is told its languages.
enum class TagStyle {
    None,
    Opus,    // >>deu<< before the source
    Madlad,  // <2de> before the source
    M2m,     // __en__ before the source, and __de__ to lead the decoder
    Nllb,    // eng_Latn and deu_Latn, likewise
    Mbart,   // en_XX and de_DE, likewise
};

/// Whether a piece has the form of a tag in any style.
bool isLanguageTag(const std::string& piece);
/// The style of the tags that a vocabulary has.
TagStyle tagStyleOf(const Tokenizer& tokenizer);
/// The canonical code of a tag's language. Blank if the piece is no tag of that style.
std::string languageOfTag(const std::string& piece, TagStyle style);

/// A family's tags. Where they have ids of their own, this is their order.
std::vector<std::string> usualTags(TagStyle style);

/// What a model's files say of its languages, apart from any tags. A blank code is unknown.
LanguagePairs::Block namedLanguages(ModelFiles& files);

struct Prompting {
    TagStyle style = TagStyle::None;
    LanguagePairs::Block named{{""}, {""}};  // for the sides that have no tags
    bool endsSource = true;
    Tokens decoderPrefix;  // in every direction
};

/// Sets a checkpoint's languages and prompts. Its tokenizers must be set.
void setPrompts(Checkpoint& checkpoint, const Prompting& prompting);
/// The same for a model that is asked in words.
void setTextPrompts(Checkpoint& checkpoint, const std::vector<std::pair<Direction, std::string>>& prompts);

}  // namespace dragoman
