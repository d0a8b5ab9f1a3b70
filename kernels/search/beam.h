#pragma once

#include "kernels/search/search_view.h"

namespace dragoman {

/// Follows CTranslate2's rules: rank 2k extensions by their sum; one that ends within the first k is
/// finished, and its place goes to the next that does not; stop at k finished. A beam that shrinks follows
/// Marian's, and never gives a place to another.
class BeamSearch : SearchView {
public:
    DRAGOMAN_ANY_DEVICE explicit BeamSearch(const SearchView& view) : SearchView(view) {}

    DRAGOMAN_ANY_DEVICE void plan() const {
        if (!beginStep(record.liveCount, record.fedCount + record.liveCount)) return;
        const int prefix = record.prefixLength();
        const int keys = prefix + record.length + 1;
        const std::span<const KvSlot> slots = record[record.slots];
        for (int row = 0; row < record.liveCount; ++row) {
            SearchNode& leaf = node(record.live[row]);
            leaf.fed = record.fedCount++;
            const std::span<KvSlot> path = record[record.paths].subspan(row * keys, keys);
            for (int i = 0; i < prefix; ++i) path[i] = slots[i];
            for (int at = record.live[row], i = keys - 1; i >= prefix; at = node(at).parent, --i)
                path[i] = slots[prefix + node(at).fed];
            addRow(row, leaf.token, record.length, record.paths.first + row * keys, leaf.fed);
        }
    }

    /// Says whether the search is over.
    DRAGOMAN_ANY_DEVICE bool advance() const {
        for (int row = 0; row < record.liveCount; ++row) {
            record.parents[row] = record.live[row];
            record.taken[row] = 0;
        }
        record.liveCount = 0;
        const bool atLimit = ++record.length == record.maxTokens;
        int places = record.beam - (record.shrinksBeam ? record.finishedCount : 0);
        float bestSum = 0;
        for (int rank = 0; places > 0 && (rank < record.beam || !atLimit); ++rank) {
            const SearchNode extension = nextExtension();
            if (extension.token == noToken) break;
            if (rank == 0) bestSum = extension.sum;
            const bool ends = atLimit || record.isEnd(extension.token);
            if (ends && rank >= record.beam) continue;
            if (!ends || record.shrinksBeam) --places;
            if (!ends && record.prunes && isHopeless(extension, bestSum)) continue;
            if (ends && extension.sum > record.bestFinished) record.bestFinished = extension.sum;
            (ends ? record.finished[record.finishedCount++] : record.live[record.liveCount++]) =
                record.nodeCount;
            node(record.nodeCount++) = extension;
        }
        return record.liveCount == 0 || record.finishedCount >= record.beam;
    }

private:
    // A hypothesis this far behind the best, in log-probability, seldom wins, and then barely.
    static constexpr float pruningMargin = 1.75;

    /// The best that has not been taken, or one with noToken. Each row's predictions are in order already.
    DRAGOMAN_ANY_DEVICE SearchNode nextExtension() const {
        SearchNode best;
        int bestRow = -1;
        for (int row = 0; row < record.status.rows; ++row) {
            if (record.taken[row] == op.best) continue;
            const ScoredToken next = prediction(row, record.taken[row]);
            const float sum = node(record.parents[row]).sum + next.score;
            if (next.token == noToken || (bestRow >= 0 && sum <= best.sum)) continue;
            best = {record.parents[row], next.token, next.score, sum};
            bestRow = row;
        }
        if (bestRow >= 0) ++record.taken[bestRow];
        return best;
    }

    DRAGOMAN_ANY_DEVICE bool isHopeless(const SearchNode& extension, float bestSum) const {
        if (extension.sum < bestSum - pruningMargin ||
            extension.sum < record.bestFinished - 2 * pruningMargin)
            return true;
        // After the same last tokens two hypotheses go on alike, so the one behind stays behind.
        for (int i = 0; i < record.liveCount; ++i) {
            const SearchNode& better = node(record.live[i]);
            if (better.token == extension.token && node(better.parent).token == node(extension.parent).token)
                return true;
        }
        return false;
    }
};

}  // namespace dragoman
