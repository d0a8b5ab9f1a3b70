#pragma once

#include "engine/checkpoints/checkpoint.h"

namespace dragoman {

// The texts that models are tried on.

using Sentences = std::vector<std::string>;

/// Where a frame takes a name, a number or a placeholder.
inline constexpr std::string_view frameSlot = "{}";

struct CalibrationTexts {
    Sentences sentences;  // none if the language has no file in resources/calibration
    Sentences frames;     // then runs of the model's common words, with slots among them
    Sentences shortStrings;
};

std::string_view calibrationFileFor(const std::string& language);
CalibrationTexts calibrationTextsFor(const std::string& language, const Tokenizer& tokenizer);

/// The whole sentences among those texts.
Sentences calibrationSentencesIn(const std::string& language);

/// A sentence about a name. In a language that has none, the name in quotation marks.
std::string sentenceAbout(std::string_view name, const std::string& language);

/// One plain sentence, or blank if there is none in the language.
std::string sampleSentenceIn(const std::string& language);

/// The direction to try a model in: one from a language that has samples, if it has any.
Direction trialDirectionOf(const LanguagePairs& languages);

/// Fills the slots of a frame in turn.
template <class Fill>
std::string filled(std::string frame, const Fill& fill) {
    for (int i = 0; frame.find(frameSlot) != std::string::npos; ++i)
        frame.replace(frame.find(frameSlot), frameSlot.size(), fill(i));
    return frame;
}

}  // namespace dragoman
