#pragma once

#include <memory>

#include "engine/search/request.h"
#include "engine/text/sentences.h"

namespace dragoman {

/// A reason to doubt a translation.
enum class Flag { CutOff, Empty, UnknownInSource, UnknownInTarget };

/// The stable name that programs see.
std::string_view nameOf(Flag flag);
/// A sentence for people.
std::string_view explanationOf(Flag flag);

struct Alternative {
    std::string text;
    double score = 0;
};

/// One sentence's result.
struct Translation {
    std::string text;
    Hypothesis hypothesis;
    std::vector<Flag> flags;
    std::vector<Alternative> alternatives;
    Index sourceTokens = 0;
};

using SharedTranslation = std::shared_ptr<const Translation>;

/// `source` with each span replaced by its translation.
std::string assemble(std::string_view source, std::span<const TextSpan> spans,
                     std::span<const SharedTranslation> sentences);

}  // namespace dragoman
