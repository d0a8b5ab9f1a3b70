#pragma once

#include "engine/quality/glossary.h"
#include "engine/quality/placeholder_styles.h"
#include "engine/sentence/lexicon.h"
#include "engine/text/mapped_text.h"

namespace dragoman {

/// Something that a translation must hold exactly once.
struct OutputConstraint {
    enum class Kind { Span, Term };
    /// What the model is to write: the text itself, a placeholder, or a word that it may inflect.
    enum class Form { Verbatim, Placeholder, Word };

    Kind kind = Kind::Span;
    Form form = Form::Placeholder;
    std::string written;  // what the model is to write
    std::string text;     // what the user gets in its place
    TextSpan source;
    bool isPlural = false;
    bool wasForced = false;
    /// The source has no space there, though the model was given one.
    bool touchesBefore = false;
    bool touchesAfter = false;
};

/// A word that the model is given in another spelling.
struct Respelling {
    std::string given;
    std::string original;
};

/// Marks around a segment, which the model is given and which are taken off its answer.
struct Frame {
    std::string_view before;
    std::string_view after;
};

/// A segment as the model sees it, and what it takes to turn the model's answer into a translation. Spans and
/// origins are in the segment.
struct ModelInput {
    MappedText text;
    std::vector<OutputConstraint> constraints;  // in order
    std::vector<Respelling> respellings;
    std::vector<TextSpan> shouted;  // words in capitals that are given in their usual case
    std::vector<TextSpan> protectedSpans;
    std::vector<TextSpan> misfitTerms;  // of the glossary, which are left to the model
    Frame frame;
    int placeholders = 0;  // numbers that are used up
    bool isAllCapitals = false;
    bool hasWords = false;  // if not, there is nothing to translate
    bool hasForeignWords = false;
};

struct InputOptions {
    const Lexicon& source;
    const Lexicon& target;
    PlaceholderStyle placeholder;
    const Glossary* glossary = nullptr;
    /// Whether short spans that the model can read stay as they are. It copies most, and a sentence with no
    /// placeholder derails less often.
    bool showsSpans = false;
    /// The terms, by their spans, whose translation the model reads in their place. It then fits the words
    /// around it.
    std::span<const TextSpan> translatedTerms;
    std::span<const TextSpan> misfitTerms;
    /// Further spans that get a placeholder.
    std::span<const TextSpan> held;
    Frame frame;
};

ModelInput makeModelInput(std::string_view segment, const InputOptions& options);

}  // namespace dragoman
