#include "engine/pipeline/chat_task.h"

#include "engine/language/language_detection.h"
#include "engine/pipeline/sentence_task.h"
#include "engine/sentence/output_constraints.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

bool hasOneOf(std::string_view text, std::u32string_view signs) {
    return hasAny(text, [&](char32_t each) { return isOneOf(each, signs); });
}

/// The words of the answer that the instruction has in a row, and the source does not.
TextSpan echoIn(std::string_view answer, std::string_view instruction, std::string_view source,
                const std::string& language) {
    // Instructions are in English, so an English answer shares a few words by chance.
    const std::size_t minWords = baseLanguage(language) == "en" ? 6 : 3;
    const std::vector<TextSpan> words = wordsOf(answer);
    TextSpan echo;
    for (std::size_t i = 0; i + minWords <= words.size(); ++i)
        if (const TextSpan run = words[i].with(words[i + minWords - 1]);
            !findWord(instruction, run.in(answer)).empty() && findWord(source, run.in(answer)).empty())
            echo = echo.with(run);
    return echo;
}

/// A question that comes back as none, in a language that marks its questions.
bool answersQuestion(std::string_view source, std::string_view answer, const std::string& language) {
    constexpr std::array<std::string_view, 5> unmarked{"ja", "km", "lo", "my", "th"};
    return hasOneOf(source, U"?？؟") && !hasOneOf(answer, U"?？؟;\u037E՞፧") &&
           std::ranges::count(unmarked, baseLanguage(language)) == 0;
}

class ChatTask final : public SegmentTask {
public:
    ChatTask(std::string_view source, const Model& model, const TranslationOptions& options)
        : source_(source), model_(model), sentence_(source, model, options) {}

    std::vector<Search> searches() const override { return sentence_.searches(); }

    void take(std::vector<std::vector<Hypothesis>> results) override {
        sentence_.take(std::move(results));
        if (!sentence_.searches().empty() || translation().text == source_) return;
        const Tokenizer& tokenizer = model_.sourceTokenizer();
        const std::string instruction =
            tokenizer.decode(model_.prompt().before) + " " + tokenizer.decode(model_.prompt().after);
        for (const FlagSpan& span :
             checkChatAnswer(source_, translation().text, firstLine(), instruction, model_.direction()))
            translation().flag(span);
    }

    Translation& translation() override { return sentence_.translation(); }
    const Hypothesis& draft() const override { return sentence_.draft(); }

private:
    /// Decoding makes spaces of line breaks, so they are found among the tokens.
    std::optional<std::size_t> firstLine() {
        const Tokenizer& tokenizer = model_.targetTokenizer();
        const TokenizedText answer = tokenizer.decodeWithSpans(translation().hypothesis.tokens);
        for (std::size_t i = 0; i < answer.tokens.size(); ++i)
            if (const std::size_t end = answer.spans[i].end;
                tokenizer.breaksLine(answer.tokens[i]) && end > 0 && end < answer.text.size())
                // Mending may have moved the words, and then the place is not known.
                return translation().text.starts_with(answer.text.substr(0, end)) ? end : 0;
        return {};
    }

    std::string_view source_;
    const Model& model_;
    SentenceTask sentence_;
};

}  // namespace

FlagSpans checkChatAnswer(std::string_view source, std::string_view answer,
                          std::optional<std::size_t> firstLine, std::string_view instruction,
                          const Direction& direction) {
    FlagSpans flags;
    const auto add = [&](std::string_view part) {
        flags.push_back({Flag::Addition, {}, TextSpan::of(trimmed(part), answer)});
    };
    const std::size_t colon = std::min(answer.find(": "), answer.find("："));
    if (colon != std::string_view::npos && !hasOneOf(source, U":：;–—\"“„«「"))
        add(answer.substr(0, colon + utf8Of(characterAt(answer, colon)).size()));
    else if (firstLine)
        add(answer.substr(*firstLine));
    if (const TextSpan echo = echoIn(answer, instruction, source, direction.to); !echo.empty())
        add(echo.in(answer));
    if (flags.empty() && answersQuestion(source, answer, direction.to)) add(answer);
    if (!otherLanguageOf(answer, direction.to).empty()) flags.push_back({Flag::Untranslated});
    return flags;
}

std::unique_ptr<SegmentTask> makeChatTask(std::string_view source, const Model& model,
                                          const TranslationOptions& options) {
    return std::make_unique<ChatTask>(source, model, options);
}

}  // namespace dragoman
