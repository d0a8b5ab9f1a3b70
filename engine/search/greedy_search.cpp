#include <algorithm>

#include "engine/search/search.h"

namespace dragoman {
namespace {

/// Where `draft` goes on after the longest run that it shares with the end of `tokens`.
std::span<const TokenId> continuation(std::span<const TokenId> draft, std::span<const TokenId> tokens) {
    Index bestEnd = tokens.empty() ? 0 : std::ssize(draft);
    Index bestRun = 0;
    for (Index end = 1; end < std::ssize(draft); ++end) {
        Index run = 0;
        while (run < std::min(end, std::ssize(tokens)) &&
               draft[end - 1 - run] == tokens[tokens.size() - 1 - run])
            ++run;
        if (run > bestRun) {
            bestRun = run;
            bestEnd = end;
        }
    }
    return draft.subspan(bestEnd);
}

/// Follows one hypothesis. A step feeds the last token and a guess at those after it, and keeps predictions
/// for as long as the guess was right. A forced target is a guess that always is.
class GreedySearch final : public Search {
public:
    explicit GreedySearch(const SearchContext& given)
        : Search(given), slots_(given.slots, given.request.mostTokens) {
        hypothesis_.tokens.reserve(given.request.mostTokens);
        hypothesis_.logProbabilities.reserve(given.request.mostTokens);
    }

    void addRows(Rows& rows) override {
        const SearchRequest& request = context().request;
        const auto done = static_cast<int>(hypothesis_.tokens.size());
        guess_ = request.forced.empty() ? continuation(request.draft, hypothesis_.tokens)
                                        : std::span(request.forced).subspan(done);
        const int count = std::min({static_cast<int>(guess_.size()) + 1,
                                    mostRowsFor(request, context().options), request.mostTokens - done});
        guess_ = guess_.first(count - 1);

        const auto slots = slots_.first(done + count);
        const int firstKey = rows.self.append(slots).first;
        const TokenId last = done == 0 ? context().spec.startToken : hypothesis_.tokens.back();
        for (int i = 0; i < count; ++i) {
            rows.add(i == 0 ? last : guess_[i - 1], done + i, slots[done + i], {firstKey, done + i + 1});
            rows.constraints.push_back(constraintAt(done + i));
        }
    }

    bool advance(std::span<const ScoredToken> predictions, int best) override {
        const SearchRequest& request = context().request;
        for (std::size_t i = 0;; ++i) {
            const auto [token, score] = predictions[i * best];
            hypothesis_.tokens.push_back(token);
            hypothesis_.logProbabilities.push_back(score);
            if (std::ssize(hypothesis_.tokens) == request.mostTokens) return true;
            if (token == context().spec.endToken && request.forced.empty()) return true;
            if (i == guess_.size() || token != guess_[i]) return false;
        }
    }

    std::vector<Hypothesis> results() override { return {hypothesis_}; }

private:
    SlotList slots_;
    Hypothesis hypothesis_;
    std::span<const TokenId> guess_;
};

}  // namespace

std::unique_ptr<Search> makeGreedySearch(const SearchContext& context) {
    return std::make_unique<GreedySearch>(context);
}

}  // namespace dragoman
