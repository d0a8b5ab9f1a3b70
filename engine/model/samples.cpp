#include "engine/model/samples.h"

#include <random>

#include "engine/segmentation/layout.h"
#include "engine/support/resources.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

constexpr std::string_view nameSlot = "{name}";
constexpr double maxShortStringLength = 26;  // by weight

Sentences inventedFrames(const Tokenizer& tokenizer) {
    Sentences words;
    for (const TokenId token : tokenizer.ordinaryTokens()) {
        if (words.size() == 300) break;
        const std::string word = tokenizer.decode({&token, 1});
        if (hasLetter(word) && !hasAny(word, isUpper) && tokenizer.encode(word).size() == 1)
            words.push_back(word);
    }
    std::mt19937 random(5);
    Sentences frames(words.empty() ? 0 : 10);
    for (std::string& frame : frames)
        for (int i = 0; i < 9; ++i)
            frame.append(i % 4 == 3 ? frameSlot : words[random() % words.size()]).append(i < 8 ? " " : ".");
    return frames;
}

CalibrationTexts storedTextsFor(const std::string& language) {
    CalibrationTexts texts;
    const std::string_view file = calibrationFileFor(language);
    for (const TextSpan& span : splitLines(file)) {
        const std::string_view line = span.in(file);
        if (contains(line, nameSlot)) continue;
        const bool isShort = weightedLength(line) <= maxShortStringLength;
        (contains(line, frameSlot) ? texts.frames
         : isShort                 ? texts.shortStrings
                                   : texts.sentences)
            .emplace_back(line);
    }
    return texts;
}

}  // namespace

std::string_view calibrationFileFor(const std::string& language) {
    return resource("resources/calibration/" + baseLanguage(language) + ".txt");
}

Sentences calibrationSentencesIn(const std::string& language) {
    return storedTextsFor(language).sentences;
}

CalibrationTexts calibrationTextsFor(const std::string& language, const Tokenizer& tokenizer) {
    CalibrationTexts texts = storedTextsFor(language);
    if (texts.frames.empty()) texts.frames = inventedFrames(tokenizer);
    return texts;
}

std::string sentenceAbout(std::string_view name, const std::string& language) {
    const std::string_view file = calibrationFileFor(language);
    for (const TextSpan& line : splitLines(file))
        if (contains(line.in(file), nameSlot)) return replaced(line.in(file), nameSlot, name);
    return std::string("\"").append(name).append("\"");
}

std::string sampleSentenceIn(const std::string& language) {
    const std::string_view file = resource("resources/samples/sentences.txt");
    const std::string start = baseLanguage(language) + " ";
    for (const TextSpan& line : splitLines(file))
        if (line.in(file).starts_with(start)) return std::string(line.in(file).substr(start.size()));
    return {};
}

Direction trialDirectionOf(const LanguagePairs& languages) {
    if (languages.names({"en", "de"})) return *languages.match({"en", "de"});
    for (const std::string& from : languages.sources())
        if (!sampleSentenceIn(from).empty() && languages.serves({from, ""}))
            return *languages.match({from, ""});
    return languages.match({}).value();
}

}  // namespace dragoman
