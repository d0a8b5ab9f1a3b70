#pragma once

#include "engine/quality/alignment.h"
#include "engine/quality/flags.h"
#include "engine/sentence/letter_guesser.h"
#include "engine/sentence/model_input.h"

namespace dragoman {

/// A model's tokens as text, in which each byte has the source that its token drew on.
MappedText mapAnswer(const TokenizedText& answer, const Attention& attention);

struct OutputOptions {
    const Lexicon& target;
    const LetterGuesser& letters;
    const ChosenLetters& chosenLetters;  // in place of the first guess
    PlaceholderStyle placeholder;
    bool aligns = false;  // whether the answer's origins can be trusted
};

struct RestoredText {
    MappedText text;
    FlagSpans flags;  // with their places in the source
};

/// Undoes what makeModelInput() did. The result holds each constraint once, and no unknown mark of the
/// model's.
RestoredText restoreAnswer(MappedText answer, std::string_view segment, const ModelInput& input,
                           const OutputOptions& options);

}  // namespace dragoman
