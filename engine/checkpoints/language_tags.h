#pragma once

#include "engine/checkpoints/checkpoint.h"
#include "engine/tokenizer/tag_styles.h"

namespace dragoman {

/// The style of the tags that a vocabulary has.
TagStyle tagStyleOf(const Tokenizer& tokenizer);

/// A family's tags. Where they have ids of their own, this is their order.
std::vector<std::string> usualTags(TagStyle style);

/// What a model's files say of its languages, apart from any tags. A blank code is unknown.
LanguagePairs::Block namedLanguages(ModelFiles& files);

struct TagPlaces {
    enum class Tag { None, Source, Target };

    Tag beforeSource = Tag::Target;
    bool leadsDecoder = false;  // the target's does
};

struct Prompting {
    TagStyle style = TagStyle::None;
    LanguagePairs::Block named{{""}, {""}};  // for the sides that have no tags
    bool endsSource = true;
    Tokens decoderPrefix;  // in every direction
    /// Where the tags go, if not where the style has them.
    std::optional<TagPlaces> places;
};

/// Sets a checkpoint's languages and prompts. Its tokenizers must be set.
void setPrompts(Checkpoint& checkpoint, const Prompting& prompting);
/// The same for a model that is asked in words.
void setTextPrompts(Checkpoint& checkpoint, const std::vector<std::pair<Direction, std::string>>& prompts);

}  // namespace dragoman
