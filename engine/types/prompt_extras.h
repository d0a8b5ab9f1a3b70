#pragma once

#include <optional>
#include <string>
#include <vector>

namespace dragoman {

enum class Formality { Any, Formal, Informal };

/// What a language model may be told beside a text. Each part is optional.
struct PromptExtras {
    std::string context;  // the source's sentences before it
    std::vector<std::pair<std::string, std::string>> terms;
    Formality formality = Formality::Any;
};

/// Which of those a model has a template for.
struct PromptAbilities {
    /// Set if it takes context: how many sentences it gets unless the user says.
    std::optional<int> usualContext;
    bool takesFormality = false;
};

}  // namespace dragoman
