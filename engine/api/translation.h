#pragma once

#include <memory>

#include "engine/quality/alignment.h"
#include "engine/quality/flags.h"
#include "engine/segmentation/segments.h"
#include "engine/types/tokens.h"

namespace dragoman {

struct Translation;

struct Alternative {
    std::string text;
    double score = 0;        // the mean log-probability
    std::size_t tokens = 0;  // in a raw job
    /// With its flags and alignment, where a local model went on from a person's words.
    std::shared_ptr<const Translation> whole;
};

/// One sentence's result.
struct Translation {
    std::string text;
    Hypothesis hypothesis;  // without its attention
    Flags flags;
    std::vector<Alternative> alternatives;
    std::int64_t sourceTokens = 0;
    /// Empty for a raw job, and where the model aligns poorly.
    std::vector<Link> alignment;
    /// For those flags that are about some words, and not the whole sentence.
    FlagSpans flagSpans;

    void flag(const FlagSpan& span);
    void unflag(Flag flag);
    /// At least one for each flag. One that is about the whole sentence has the whole of both texts.
    FlagSpans spansOfFlags(std::string_view source) const;
};

using SharedTranslation = std::shared_ptr<const Translation>;

/// `source` with each segment replaced by its translation.
std::string assemble(std::string_view source, std::span<const Segment> segments,
                     std::span<const SharedTranslation> sentences);

/// The translation of a segment, from those of its parts.
Translation combine(std::string_view segment, std::span<const Segment> parts,
                    std::span<const Translation> translations);

/// The translation of a source, from one into a third language and the translation of that.
Translation chain(const Translation& first, Translation onward);

}  // namespace dragoman
