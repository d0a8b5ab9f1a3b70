#pragma once

#include "engine/model/model.h"
#include "engine/numbers/number_pairs.h"
#include "engine/pipeline/candidate.h"
#include "engine/sentence/model_input.h"

namespace dragoman {

/// What a model was asked, for its answers to be held against.
struct Question {
    const Model& model;
    const SourceNumbers& numbers;  // and with them the source
    const ModelInput& input;
    const ChosenLetters& letters;
    std::span<const TextSpan> forcedRuns;  // of tokens
};

/// Restores a model's answer, mends its numbers and checks it.
Candidate reviewAnswer(const Question& question, const Hypothesis& answer, const Attention& attention);

/// The translation of a source that has no words for a model: a copy, with its numbers in the target's
/// notation.
Candidate copyOf(const SourceNumbers& numbers);

}  // namespace dragoman
