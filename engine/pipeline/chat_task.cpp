#include "engine/pipeline/chat_task.h"

#include "engine/language/language_detection.h"
#include "engine/pipeline/sentence_task.h"
#include "engine/sentence/output_constraints.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// docs/language-models.md says how these were chosen. Lengths are by weight.
constexpr double maxReadBackLength = 200;
constexpr double maxShrinking = 0.8;
constexpr double maxCommandLength = 60;
constexpr double minReadBackScore = -2;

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

/// Decoding makes spaces of line breaks, so they are found among the tokens.
std::optional<std::size_t> firstLineOf(const Translation& translation, const Tokenizer& tokenizer) {
    const TokenizedText answer = tokenizer.decodeWithSpans(translation.hypothesis.tokens);
    for (std::size_t i = 0; i < answer.tokens.size(); ++i)
        if (const std::size_t end = answer.spans[i].end;
            tokenizer.breaksLine(answer.tokens[i]) && end > 0 && end < answer.text.size())
            // Mending may have moved the words, and then the place is not known.
            return translation.text.starts_with(answer.text.substr(0, end)) ? end : 0;
    return {};
}

PromptExtras extrasFor(const SegmentInput& segment, const TranslationOptions& options) {
    PromptExtras extras{.context = segment.context, .formality = options.formality};
    if (!options.glossary) return extras;
    for (const TermMatch& match : options.glossary->find(composed(segment.text)))
        // What is not to be translated gets a placeholder.
        if (const std::pair term{match.term->source, match.term->target};
            !term.second.empty() && std::ranges::count(extras.terms, term) == 0)
            extras.terms.push_back(term);
    return extras;
}

Strategy strategyFor(const Model& model, PromptExtras extras) {
    const auto promptNow = [&] {
        return model.prepared().checkpoint().promptWith(model.direction(), extras);
    };
    Prompt prompt = promptNow();
    extras.terms.clear();
    const Prompt withoutTerms = promptNow();
    // A text may take half of the room.
    const auto fits = [&](const Prompt& each) {
        return 4 * maxTextTokens(model.weights().spec, each) >= 3 * model.maxTextTokens();
    };
    if (!fits(prompt)) {
        extras.context.clear();
        prompt = fits(withoutTerms) ? withoutTerms : promptNow();
    }
    const Tokenizer& tokenizer = model.sourceTokenizer();
    return {model, std::move(prompt),
            [&model, instruction =
                         tokenizer.decode(withoutTerms.before) + " " + tokenizer.decode(withoutTerms.after)](
                std::string_view source, const Translation& answer) {
                return answer.text == source ? FlagSpans()
                                             : checkChatAnswer(source, answer.text,
                                                               firstLineOf(answer, model.targetTokenizer()),
                                                               instruction, model.direction());
            }};
}

/// A model that obeys "Say hello" writes a short and fluent answer, which does not give the source back. So
/// an answer that has shrunk, or is to a few words, is scored in the other direction.
std::optional<SearchRequest> readingBack(std::string_view source, const Translation& answer,
                                         const Model& model) {
    const double length = weightedLength(source);
    if (!answer.flags.empty() || length > maxReadBackLength ||
        (length > maxCommandLength && weightedLength(answer.text) >= maxShrinking * length))
        return {};
    const Prompt prompt =
        model.prepared().checkpoint().promptWith({model.direction().to, model.direction().from}, {});
    SearchRequest request = model.requestFor(model.sourceTokenizer().encode(answer.text), prompt);
    request.forced = model.targetTokenizer().encode(source);
    request.maxTokens = static_cast<int>(request.forced.size());
    if (std::max<Index>(std::ssize(request.source), request.maxTokens) > model.weights().spec.maxTokens)
        return {};
    return request;
}

/// A model may translate the context too, or in the text's place. So a faulty answer is tried without.
class ChatTask final : public SegmentTask {
public:
    ChatTask(const SegmentInput& segment, const Model& model, const TranslationOptions& options)
        : source_(segment.text), model_(model), options_(options), extras_(extrasFor(segment, options)) {
        begin();
    }

    std::vector<Search> searches() const override {
        return readingBack_ ? std::vector<Search>{{*readingBack_}} : tries_.back().searches();
    }

    void take(std::vector<std::vector<Hypothesis>> results) override {
        if (std::exchange(readingBack_, {})) {
            if (results.front().front().mean() < minReadBackScore) translation().flag({Flag::Omission});
            return;
        }
        tries_.back().take(std::move(results));
        if (!searches().empty()) return;
        if (options_.search == SearchMode::Auto && !extras_.context.empty() && tries_.back().faults() > 0) {
            extras_.context.clear();
            begin();
        } else if (options_.fixedLength == 0) {
            readingBack_ = readingBack(source_, translation(), model_);
        }
    }

    Translation& translation() override {
        return std::ranges::min_element(tries_, {}, &SentenceTask::faults)->translation();
    }
    const Hypothesis& draft() const override { return tries_.front().draft(); }

private:
    void begin() { tries_.emplace_back(source_, strategyFor(model_, extras_), options_); }

    std::string_view source_;
    const Model& model_;
    TranslationOptions options_;
    PromptExtras extras_;
    std::deque<SentenceTask> tries_;
    std::optional<SearchRequest> readingBack_;
};

}  // namespace

FlagSpans checkChatAnswer(std::string_view source, std::string_view answer,
                          std::optional<std::size_t> firstLine, std::string_view instruction,
                          const Direction& direction) {
    FlagSpans flags;
    const auto add = [&](std::string_view part) {
        flags.push_back({Flag::Addition, {}, TextSpan::of(trimmed(part), answer)});
    };
    const std::size_t colon = std::min({answer.find(": "), answer.find("："),
                                        answer.ends_with(':') ? answer.size() - 1 : std::string_view::npos});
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

std::unique_ptr<SegmentTask> makeChatTask(const SegmentInput& segment, const Model& model,
                                          const TranslationOptions& options) {
    return std::make_unique<ChatTask>(segment, model, options);
}

Strategy chatStrategyFor(const SegmentInput& segment, const Model& model, const TranslationOptions& options) {
    return strategyFor(model, extrasFor(segment, options));
}

}  // namespace dragoman
