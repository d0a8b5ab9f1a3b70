#pragma once

#include <algorithm>

#include "kernels/search/search_view.h"

namespace dragoman {

/// Follows one hypothesis. A step feeds the last token and a guess at those after it, and keeps predictions
/// for as long as the guess was right. A forced target is a guess that always is.
///
/// Node i is the result's i-th token, counted from 1.
class GreedySearch : SearchView {
public:
    DRAGOMAN_ANY_DEVICE explicit GreedySearch(const SearchView& view) : SearchView(view) {}

    DRAGOMAN_ANY_DEVICE void plan() const {
        const int done = record.length;
        const int guessed = done < record.forced.count ? record.forced.count - done : continueDraft();
        const int count = std::min(std::min(guessed + 1, record.maxRows), record.maxTokens - done);
        if (!beginStep(count, done + count)) return;
        for (int i = 0; i < count; ++i)
            addRow(i, i == 0 ? node(done).token : guess(done, i - 1), done + i, record.slots.first, done + i);
    }

    /// Says whether the search is over.
    DRAGOMAN_ANY_DEVICE bool advance() const {
        const int done = record.length;
        for (int i = 0;; ++i) {
            const ScoredToken found = prediction(i, 0);
            const int last = record.fedCount = ++record.length;
            node(last) = {last - 1, found.token, found.score, 0, last};
            if (last == record.maxTokens || (record.isEnd(found.token) && !record.onlyScores)) {
                record.finished[record.finishedCount++] = last;
                return true;
            }
            if (i + 1 == record.status.rows || found.token != guess(done, i)) return false;
        }
    }

private:
    // A guessed token's row costs about this share of a step of its own.
    static constexpr float minChance = 0.5;

    DRAGOMAN_ANY_DEVICE TokenId guess(int done, int i) const {
        return done < record.forced.count ? record[record.forced][done + i]
                                          : record[record.drafts][record.guessStart + i].token;
    }

    /// Starts the guess after the longest run of draft tokens that equal the last ones found, and returns its
    /// length. The start of both counts as a token.
    DRAGOMAN_ANY_DEVICE int matchDraft() const {
        const std::span<const DraftToken> drafts = record[record.drafts];
        int longest = 0;
        for (int end = 0; end < record.drafts.count; ++end) {
            const int before = drafts[end].before;
            int run = 0;
            while (run < before && run < record.length &&
                   drafts[end - 1 - run].token == node(record.length - run).token)
                ++run;
            if (run == before && run == record.length) ++run;
            if (run <= longest) continue;
            longest = run;
            record.guessStart = end;
        }
        return longest;
    }

    /// How many tokens of a draft are likely to be right. That is likelier after a longer match, and where
    /// the model was sure of the draft.
    DRAGOMAN_ANY_DEVICE int continueDraft() const {
        const int run = matchDraft();
        if (run == 0) return 0;
        const std::span<const DraftToken> rest = record[record.drafts].subspan(record.guessStart);
        int count = 0;
        // The last token ends the sentence, so nothing is predicted after it.
        for (float chance = 1; rest[count].after > 0; ++count) {
            chance *= (run + count == 1 ? 0.8F : run + count == 2 ? 0.92F : 0.95F) * rest[count].trust;
            if (chance < minChance) break;
        }
        return count;
    }
};

}  // namespace dragoman
