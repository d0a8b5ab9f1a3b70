#pragma once

#include <functional>

#include "engine/search/request_queue.h"
#include "engine/search/search_memory.h"
#include "engine/support/error.h"

namespace dragoman {

/// For each request that a run starts with, it has room for so many that join it.
inline constexpr int latecomersPerRequest = 5;

struct SearchListener {
    /// Gives a request the run's next index. False if the run has no room for it.
    using Join = std::function<bool(const SearchRequest&)>;

    std::function<void(std::size_t request, std::vector<Hypothesis> results)> onResult;
    /// Optional, and slow: the state that the output layer saw, for each row of each step.
    std::function<void(std::size_t request, std::span<const float> state)> onState;
    /// Optional. It follows each result, and may fill the place that came free.
    std::function<void(const Join& join)> onRoom;
};

class NotANumber : public Error {
public:
    NotANumber()
        : Error("the model gave a score that is not a number, so its weights are probably damaged") {}
};

/// What the lanes of one run share.
struct SearchRun {
    RequestQueue& queue;
    const SearchOptions& options;  // with the `batch` of one lane
    const SearchListener& listener;
    Load total;    // of all requests
    Load largest;  // of any one, by each measure
};

/// The sentences in flight on one network. As some finish, others are encoded and take their places.
class Batch {
public:
    /// `memory` must have the room for any one request.
    Batch(SearchMemory& memory, const SearchRun& run);

    /// Works until the queue is empty or a stop is requested.
    void run(const std::stop_token& stop);

private:
    struct Sentence {
        std::size_t request = 0;
        Load load;
        Index start = 0;  // of its record
    };
    /// Words that no record has.
    struct Gap {
        Index start = 0;
        Index size = 0;
    };

    std::vector<Gap> gaps() const;
    bool hasRoomFor(const Load& load) const;
    bool admit(const std::stop_token& stop);
    void takeSteps();
    void reportStates();
    void collectFinished();

    SearchMemory& memory_;
    const SearchRun& run_;
    RecordFormat format_;
    Appetite appetite_;
    Index sourceTokenBudget_;
    Load load_;
    Index freshLeadRows_ = 0;  // of the sentences that have not had a step
    bool isListed_ = false;    // the backend has the starts of `sentences_`
    std::vector<Sentence> sentences_;
    std::vector<int> starts_;
    std::vector<SearchStatus> statuses_;
    std::vector<RecordWord> words_;
};

}  // namespace dragoman
