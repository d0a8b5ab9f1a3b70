#include "engine/install/first_trial.h"

#include "engine/api/translator.h"
#include "engine/language/language_detection.h"
#include "engine/metrics/chrf.h"
#include "engine/model/samples.h"
#include "engine/scheduler/local_translator.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// Another fair wording passes; nonsense and a copy of the source do not.
constexpr double minKnownAnswerChrf = 50;
constexpr std::size_t maxQuotedBytes = 60;

SharedTranslation answerTo(const std::string& text, const std::shared_ptr<const Model>& model) {
    Scheduler scheduler;
    return Translator(localTranslator(scheduler, model)).translate(text, {{.raw = true}}).sentences.at(0);
}

std::string inQuotes(std::string_view text) {
    std::size_t end = 0;
    while (end < std::min(text.size(), maxQuotedBytes)) nextCharacter(text, end);
    return fmt::format("\"{}{}\"", text.substr(0, end), end < text.size() ? "…" : "");
}

/// Where there is no sentence in its language, a few of its commonest pieces.
std::string fewPiecesOf(const Tokenizer& tokenizer) {
    Tokens tokens = tokenizer.ordinaryTokens();
    std::erase_if(tokens, [&](TokenId token) { return !hasLetter(tokenizer.decode({&token, 1})); });
    tokens.resize(std::min<std::size_t>(tokens.size(), 3));
    return tokens.empty() ? "1" : tokenizer.decode(tokens);
}

}  // namespace

std::string suspicionOf(const std::shared_ptr<const Model>& model) {
    const auto& [from, to] = model->direction();
    const std::string sentence = sampleSentenceIn(from);
    const bool isSentence =
        !sentence.empty() && std::ssize(model->sourceTokenizer().encode(sentence)) <= model->maxTextTokens();
    const std::string sample = isSentence ? sentence : fewPiecesOf(model->sourceTokenizer());
    const SharedTranslation answer = answerTo(sample, model);
    if (answer->hypothesis.tokens.back() != model->weights().spec.endToken)
        return "its translation of a sample did not end by itself: " + inQuotes(answer->text);
    if (!isSentence) return {};
    if (!hasLetter(answer->text)) return "its translation of a sample had no words";
    if (answer->text == sample && baseLanguage(from) != baseLanguage(to))
        return "it copied a sample instead of translating it";
    if (const std::string other = otherLanguageOf(answer->text, to); !other.empty())
        return fmt::format("asked for {}, it translated a sample into {}: {}", languageName(to),
                           languageName(other), inQuotes(answer->text));
    return {};
}

void requireKnownAnswer(const std::shared_ptr<const Model>& model, const KnownAnswer& known) {
    const std::string answer = answerTo(known.source, model)->text;
    if (chrf({&answer, 1}, {&known.target, 1}) < minKnownAnswerChrf)
        throw ModelUnusable("it failed its check, translating \"{}\" as {} instead of \"{}\"", known.source,
                            inQuotes(answer), known.target);
}

}  // namespace dragoman
