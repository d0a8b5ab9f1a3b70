#include "engine/pipeline/continuation_task.h"

#include <deque>
#include <set>

#include "engine/text/edit_distance.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// Some next words are dropped, because what follows them is faulty.
constexpr int spareChoices = 4;
// Of the whole sentence's log-probability. Beyond it, a word fits only by force.
constexpr double maxLag = 9;
// Forced letters make a model invent words.
constexpr double maxLagInWord = 5;

/// How much of `text` stands for `typed`. Restoring may have changed capitals, numbers and letters.
std::size_t endOfTyped(std::string_view typed, std::string_view text) {
    if (text.starts_with(typed)) return typed.size();
    const auto folded = [](std::string_view each) {
        std::u32string letters;
        for (const char32_t letter : charactersOf(each)) letters += characterAt(lowerCase(utf8Of(letter)), 0);
        return letters;
    };
    const std::vector<int> distances = editDistances(folded(typed), folded(text));
    std::size_t end = 0;
    for (auto count = distances.rend() - std::min_element(distances.rbegin(), distances.rend()) - 1;
         count > 0; --count)
        nextCharacter(text, end);
    return end;
}

/// Puts the person's own spelling in place of the model's copy of it.
void startWith(std::string_view typed, Translation& translation) {
    if (translation.text.starts_with(typed)) return;
    std::size_t end = endOfTyped(trimmed(typed), translation.text);
    if (isSpace(characterBefore(typed, typed.size()))) end = skipForward(translation.text, end, isSpace);
    translation.text.replace(0, end, typed);
    const auto moved = [&](TextSpan span) {
        return span.end <= end
                   ? TextSpan()
                   : TextSpan{std::max(span.begin, end) - end, span.end - end}.shifted(typed.size());
    };
    for (Link& link : translation.alignment) link.target = moved(link.target);
    std::erase_if(translation.alignment, [](const Link& link) { return link.target.empty(); });
    for (FlagSpan& span : translation.flagSpans) span.target = moved(span.target);
}

/// Spellings of longer words that start with these letters. The letters' own tokens seldom start such a word,
/// whose pieces are longer. Vocabularies list their commonest pieces first.
std::vector<Tokens> completionsOf(std::string_view letters, const Tokenizer& tokenizer) {
    constexpr int maxForEachSplit = 3;
    const Tokens own = tokenizer.encodeWord(letters);
    std::vector<Tokens> found;
    std::string end;
    for (std::size_t kept = own.size(); kept-- > 0;) {
        end.insert(0, tokenizer.piece(own[kept]));
        if (kept > 0 && kept + 1 < own.size()) continue;
        int count = 0;
        for (TokenId token = 0; token < tokenizer.size() && count < maxForEachSplit; ++token) {
            if (const std::string piece = tokenizer.piece(token);
                piece.size() <= end.size() || !piece.starts_with(end))
                continue;
            found.emplace_back(own.begin(), own.begin() + static_cast<std::ptrdiff_t>(kept)).push_back(token);
            ++count;
        }
    }
    return found;
}

class ContinuationTask final : public SegmentTask {
public:
    ContinuationTask(const SegmentInput& segment, Strategy strategy, const TranslationOptions& options)
        : source_(segment.text),
          typed_(*segment.typed),
          wholeWords_(typed_.substr(0, skipBack(typed_, typed_.size(), continuesWord))),
          strategy_(std::move(strategy)),
          options_(options),
          wanted_(std::exchange(options_.alternatives, 0) + 1) {
        const Attempt probe(source_, strategy_, options_, {.typed = wholeWords_});
        if (probe.isDone()) {
            begin({});
            return;
        }
        // A beam of one step ranks the next tokens.
        const int beam = endsInWord() ? maxBeamSize : std::min(2 * (wanted_ + spareChoices), maxBeamSize);
        SearchRequest& request = ranking_.emplace(Search{probe.requests().front(), beam, beam}).request;
        request.minTokens = request.maxTokens = static_cast<int>(request.forced.size()) + 1;
    }

    std::vector<Search> searches() const override {
        if (ranking_) return {*ranking_};
        std::vector<Search> all;
        for (const Attempt& attempt : attempts_)
            for (const SearchRequest& request : attempt.requests()) all.push_back({request});
        return all;
    }

    void take(std::vector<std::vector<Hypothesis>> results) override {
        if (std::exchange(ranking_, {})) return begin(results.front());
        giveResults(attempts_, std::move(results));
        finishIfDone();
    }

    Translation& translation() override { return translation_; }
    const Hypothesis& draft() const override { return noDraft_; }

private:
    bool endsInWord() const { return wholeWords_.size() < typed_.size(); }

    /// Whether the last of these tokens starts a word where one must start, with the letters typed so far.
    bool fits(std::span<const TokenId> tokens) const {
        const TokenizedText answer = strategy_.model.targetTokenizer().decodeWithSpans(tokens);
        const std::string_view piece = answer.spans.back().in(answer.text);
        const bool followsSpace =
            tokens.size() > 1 && isSpace(characterBefore(wholeWords_, wholeWords_.size()));
        return tokens.back() != strategy_.model.targetTokenizer().unknownToken() &&
               (!followsSpace || piece.empty() || piece.starts_with(' ')) &&
               lowerCase(trimmed(piece)).starts_with(lowerCase(typed_.substr(wholeWords_.size())));
    }

    void begin(const std::vector<Hypothesis>& ranked) {
        const int count = wanted_ == 1 ? 1 : wanted_ + spareChoices;
        for (const Hypothesis& each : ranked)
            if (std::ssize(attempts_) < count && fits(each.tokens))
                attempts_.emplace_back(source_, strategy_, options_,
                                       AttemptOptions{.typed = wholeWords_, .next = {each.tokens.back()}});
        // The person may mean a word that the model did not think of.
        if (endsInWord() && !ranked.empty())
            for (Tokens& word :
                 completionsOf(typed_.substr(wholeWords_.size()), strategy_.model.targetTokenizer()))
                attempts_.emplace_back(source_, strategy_, options_,
                                       AttemptOptions{.typed = wholeWords_, .next = std::move(word)});
        // Or the sentence may end here.
        if (attempts_.empty() || (!typed_.empty() && !isSpace(characterBefore(typed_, typed_.size()))))
            attempts_.emplace_back(source_, strategy_, options_, AttemptOptions{.typed = typed_});
        finishIfDone();
    }

    std::string_view nextWordOf(std::string_view text) const {
        const std::size_t start =
            skipForward(text, wholeWords_.size(), [](char32_t each) { return !isWordPart(each); });
        std::size_t end = skipForward(text, start, continuesWord);
        if (end == start && end < text.size()) nextCharacter(text, end);
        return TextSpan{start, end}.in(text);
    }

    void finishIfDone() {
        if (!std::ranges::all_of(attempts_, &Attempt::isDone)) return;
        std::vector<Candidate> found;
        for (Attempt& attempt : attempts_)
            startWith(typed_, found.emplace_back(std::move(attempt.result())).translation);
        std::ranges::stable_sort(found, {}, [](const Candidate& each) {
            return std::pair(each.faults(), -each.translation.hypothesis.total());
        });
        const Candidate& best = found.front();
        translation_ = best.translation;
        std::set<std::string> words{lowerCase(nextWordOf(best.translation.text))};
        for (const Candidate& other : found) {
            const Translation& own = other.translation;
            if (std::ssize(words) < wanted_ && other.faults() == best.faults() &&
                best.translation.hypothesis.total() - own.hypothesis.total() <
                    (endsInWord() ? maxLagInWord : maxLag) &&
                words.insert(lowerCase(nextWordOf(own.text))).second)
                translation_.alternatives.push_back({.text = own.text,
                                                     .score = own.hypothesis.mean(),
                                                     .whole = std::make_shared<Translation>(own)});
        }
    }

    std::string_view source_;
    std::string_view typed_;
    std::string_view wholeWords_;  // all of that but a word that may be unfinished
    Strategy strategy_;
    TranslationOptions options_;
    int wanted_;
    std::optional<Search> ranking_;
    std::deque<Attempt> attempts_;
    Translation translation_;
    Hypothesis noDraft_;
};

}  // namespace

std::unique_ptr<SegmentTask> makeContinuationTask(const SegmentInput& segment, Strategy strategy,
                                                  const TranslationOptions& options) {
    return std::make_unique<ContinuationTask>(segment, std::move(strategy), options);
}

}  // namespace dragoman
