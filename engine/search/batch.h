#pragma once

#include "engine/search/search_memory.h"
#include "engine/search/search_queue.h"

namespace dragoman {

/// Continuous batching: the searches in flight on one network. As some finish, others are encoded and take
/// their places. It can be left alone between any two calls, and loses nothing.
class Batch {
public:
    /// All three must outlive it. What is still in flight when it ends goes back to the queue.
    Batch(SearchMemory& memory, SearchQueue& queue, const SearchOptions& options);
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;
    ~Batch();

    bool isEmpty() const { return sentences_.empty(); }
    /// Whether it has searches, and none of them is wanted any more.
    bool isCancelled() const;

    /// Runs one encoder layer or one decoding step, and gives the searches that have ended. First it may take
    /// in new ones, until it has `maxSentences`.
    std::vector<FinishedSearch> advance(Index maxSentences);

private:
    struct Sentence {
        Search search;
        Index start = 0;  // of its record
        Index size = 0;
        Index rows = 0;   // that its last step wanted
        Index slots = 0;  // that it holds
    };
    /// A stretch of the records' memory that is free.
    struct Gap {
        Index start = 0;
        Index size = 0;
    };

    std::vector<Gap> gaps() const;
    /// The most that a search which holds so many slots can have at the next look at its status.
    Index slotsAtNextSync(const ResourceUsage& usage, Index held) const;
    /// What is kept free for it when others ask to join.
    Index slotsPromisedTo(const ResourceUsage& usage, Index held) const;
    bool hasRoomFor(const ResourceUsage& usage, Index promisedSlots) const;
    void admit(Index maxSentences);
    /// Puts the newest searches back in the queue until the others have slots enough.
    void preempt();
    void requeueNewest();
    Index rowsForSteps() const;
    void takeSteps();
    void reportStates();
    void reportTokens();
    std::vector<FinishedSearch> collectFinished();

    SearchMemory& memory_;
    SearchQueue& queue_;
    const SearchOptions& options_;
    RecordFormat format_;
    BatchLimits limits_;
    Index maxUsualSlots_;
    double slotMargin_;  // what is promised for each usual slot
    ResourceUsage usage_;
    std::optional<Index> refillAt_;  // source tokens, if it was full
    Index encoderRows_ = 0;          // of the pass that is under way
    int encoderLayer_ = 0;
    Index freshPrefillRows_ = 0;  // of the sentences that have not had a step
    bool isListed_ = false;       // the backend has the starts of `sentences_`
    std::vector<Sentence> sentences_;
    std::vector<int> starts_;
    std::vector<SearchStatus> statuses_;
    std::vector<RecordUnit> units_;
};

}  // namespace dragoman
