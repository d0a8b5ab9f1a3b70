#include "engine/service/translation.h"

#include <array>

namespace dragoman {
namespace {

struct FlagText {
    std::string_view name;
    std::string_view explanation;
};

constexpr std::array<FlagText, 4> flagTexts{{
    {"cut-off", "The model did not end this sentence, so it was cut off."},
    {"empty", "The model gave nothing for this sentence."},
    {"unknown-in-source", "The model cannot read some characters of this sentence."},
    {"unknown-in-target", "The model cannot write a character here; \u2047 marks its place."},
}};

}  // namespace

std::string_view nameOf(Flag flag) {
    return flagTexts.at(static_cast<std::size_t>(flag)).name;
}

std::string_view explanationOf(Flag flag) {
    return flagTexts.at(static_cast<std::size_t>(flag)).explanation;
}

std::string assemble(std::string_view source, std::span<const TextSpan> spans,
                     std::span<const SharedTranslation> sentences) {
    std::string text;
    std::size_t copied = 0;
    for (std::size_t i = 0; i < spans.size(); ++i) {
        text.append(TextSpan{copied, spans[i].begin}.in(source)).append(sentences[i]->text);
        copied = spans[i].end;
    }
    return text.append(source.substr(copied));
}

}  // namespace dragoman
