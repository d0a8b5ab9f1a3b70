#include "engine/pipeline/unknown_token_rescorer.h"

#include <cmath>

namespace dragoman {
namespace {

constexpr std::size_t maxRequests = 16;

/// The answer up to an unknown span's word, that word in another spelling, and the token after it.
Tokens withWord(const TokenizedText& answer, const UnknownSpan& unknown, const std::string& word,
                const Tokenizer& tokenizer) {
    const auto isBefore = [&](const TextSpan& span) { return span.end <= unknown.word.begin; };
    auto first = std::ranges::partition_point(answer.spans, isBefore) - answer.spans.begin();
    // A token that is only a space belongs to the word.
    if (first > 0 && answer.spans[first - 1].in(answer.text).find_first_not_of(' ') == std::string_view::npos)
        --first;
    Tokens tokens(answer.tokens.begin(), answer.tokens.begin() + first);
    std::ranges::copy(tokenizer.encode(word), std::back_inserter(tokens));
    const auto next = std::ranges::find_if(
        answer.spans, [&](const TextSpan& span) { return span.begin >= unknown.word.end; });
    if (next != answer.spans.end()) tokens.push_back(answer.tokens[next - answer.spans.begin()]);
    return tokens;
}

}  // namespace

UnknownTokenRescorer::UnknownTokenRescorer(const Model& model, const SearchRequest& request,
                                           const std::vector<Hypothesis>& results) {
    const Tokenizer& tokenizer = model.targetTokenizer();
    for (const Hypothesis& hypothesis : results) {
        if (std::ranges::count(hypothesis.tokens, tokenizer.unknownToken()) == 0) continue;
        const TokenizedText answer = tokenizer.decodeWithSpans(hypothesis.tokens);
        for (auto unknown = UnknownSpan::find(answer.text); unknown && requests_.size() < maxRequests;
             unknown = UnknownSpan::find(answer.text, unknown->span.end)) {
            const ChosenLetters::key_type key(unknown->before, unknown->after);
            if (std::ranges::count(options_, key, &Option::unknown) > 0) continue;
            const std::vector<LetterGuess> guesses = model.letters().guessesFor(*unknown);
            if (guesses.size() == 1) continue;
            for (const LetterGuess& guess : guesses) {
                Tokens forced = withWord(answer, *unknown, guess.word, tokenizer);
                const auto length = static_cast<int>(forced.size());
                if (length == 0 || length > model.maxTextTokens()) continue;
                requests_.push_back({.source = request.source,
                                     .decoderPrefix = request.decoderPrefix,
                                     .forced = std::move(forced),
                                     .maxTokens = length});
                options_.push_back({key, guess.letter, std::log(guess.share)});
            }
        }
    }
}

bool UnknownTokenRescorer::take(std::size_t request, const Hypothesis& scored) {
    options_[request].score += scored.total();
    return ++answers_ == options_.size();
}

ChosenLetters UnknownTokenRescorer::letters() const {
    std::vector<Option> ranked = options_;
    std::ranges::stable_sort(ranked, std::greater(), &Option::score);
    ChosenLetters letters;
    for (const Option& option : ranked) letters.emplace(option.unknown, option.letter);
    return letters;
}

}  // namespace dragoman
