#pragma once

#include "engine/language/language_pairs.h"
#include "engine/support/json_file.h"
#include "engine/types/prompt_extras.h"

namespace dragoman {

/// models/prompts.json
const Json& knownPrompts();

/// How to instruct one kind of language model: an entry of that file.
class Recipe {
public:
    /// The general one if there is none of that name.
    static Recipe named(const std::string& name);
    /// By the names that a model goes by.
    static Recipe matching(const std::string& names);

    /// With a user's instruction, which has no templates beside it.
    Recipe withInstruction(const std::string& given) const;

    std::string name() const { return entry_["name"]; }
    bool isGeneral() const { return name() == "general"; }
    /// Blank if the model's chat template has to tell.
    std::string frame() const { return entry_.value("frame", ""); }
    /// Those that its makers name, or else a hundred.
    LanguagePairs languages() const;
    PromptAbilities abilities() const;

    /// The instruction before and after the text. Whatever the extras hold stays text.
    std::pair<std::string, std::string> instruction(const Direction& direction,
                                                    const PromptExtras& extras = {}) const;

private:
    explicit Recipe(Json entry) : entry_(std::move(entry)) {}

    Json entry_;
};

}  // namespace dragoman
