#include "engine/quality/flags.h"

#include <array>

namespace dragoman {
namespace {

struct FlagText {
    std::string_view name;
    std::string_view explanation;
};

constexpr std::array<FlagText, 16> flagTexts{{
    {"cut-off", "The model did not end this sentence, so it was cut off."},
    {"empty", "The model gave nothing for this sentence."},
    {"unknown-in-source", "The model cannot read this sentence, so it was copied."},
    {"unknown-in-target", "The model could not write a character here, so it is missing."},
    {"wrong-language", "This sentence does not seem to be in the language that the model reads."},
    {"low-confidence", "The model was unsure of this sentence."},
    {"omission", "A part of the source seems to be left out."},
    {"repetition", "The translation repeats itself."},
    {"length", "The translation is much shorter or longer than its source."},
    {"number", "A number, unit, time or date is missing or changed, or may be misread."},
    {"protected-span", "A link, code or symbol was kept, but may be in the wrong place."},
    {"glossary", "A glossary term did not fit and was left out, or may be in the wrong place."},
    {"untranslated", "This sentence seems to be copied, or left in another language."},
    {"addition", "The translation has words that the source does not account for."},
    {"unsure-reading", "A word of the source was hard to read in its scan or picture."},
    {"shrunk", "This was set much smaller than its source, to fit. A shorter wording would help."},
}};

}  // namespace

std::string_view nameOf(Flag flag) {
    return flagTexts.at(static_cast<std::size_t>(flag)).name;
}

std::string listOf(const Flags& flags) {
    std::string names;
    for (const Flag flag : flags) names.append(names.empty() ? "" : ",").append(nameOf(flag));
    return names;
}

std::string_view explanationOf(Flag flag) {
    return flagTexts.at(static_cast<std::size_t>(flag)).explanation;
}

}  // namespace dragoman
