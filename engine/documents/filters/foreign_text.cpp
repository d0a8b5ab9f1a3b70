#include "engine/documents/filters/foreign_text.h"

#include <fmt/core.h>

#include "engine/documents/markup/references.h"
#include "engine/language/language_detection.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

constexpr std::size_t sampleBytes = 2000;
// Of the text. A language that styles more, and that its text does not bear out, is a template's.
constexpr double maxUnprovenShare = 0.35;

}  // namespace

std::string ForeignText::languageOf(const std::string& tag) {
    return lowerCase(tag.substr(0, tag.find_first_of("-_")));
}

void ForeignText::add(const std::string& tag, std::string_view text) {
    if (!hasLetter(text)) return;
    Sample& sample = samples_[languageOf(tag)];
    sample.bytes += text.size();
    if (sample.text.size() < sampleBytes) sample.text.append(trimmed(text)).append(" ");
}

void ForeignText::settle(const std::string& declared, Pass& pass) {
    if (samples_.empty()) return;
    const auto meant = [](const std::string& tag) { return baseLanguage(languageMeant(tag)); };
    std::size_t total = 0;
    for (const auto& [tag, sample] : samples_) total += sample.bytes;
    const auto& [mainTag, main] =
        *std::ranges::max_element(samples_, {}, [](const auto& each) { return each.second.bytes; });
    std::string source = meant(pass.givenLanguage);
    for (const auto& [tag, sample] : samples_) {
        const std::string language = meant(tag);
        if (language.empty() || language == meant(declared) || (tag == mainTag && source.empty())) continue;
        if (source.empty()) source = meant(detectLanguage(main.text, {}).code);
        if (language == source) continue;
        const DetectedLanguage found = detectLanguage(sample.text, {});
        const bool isSmall =
            static_cast<double>(sample.bytes) <= maxUnprovenShare * static_cast<double>(total);
        if (found.isSure ? meant(found.code) == source || (!isSmall && meant(found.code) != language)
                         : !isSmall)
            continue;
        foreign_.insert(tag);
        pass.notice(fmt::format("its text that is marked as {} stays as it is", languageName(language)));
    }
}

void addKeptWords(std::string_view text, PassageBuilder& builder) {
    const std::string_view words = trimmed(text);
    if (words.empty()) return builder.addText(text);
    const TextSpan span = TextSpan::of(words, text);
    builder.addText(text.substr(0, span.begin));
    builder.add({.markup = escapedContent(words), .shown = std::string(words), .isText = true});
    builder.addText(text.substr(span.end));
}

}  // namespace dragoman
