#pragma once

#include <functional>
#include <stop_token>

#include "engine/types/tokens.h"
#include "kernels/ops.h"

namespace dragoman {

class Shortlist;

/// One sentence to decode.
struct SearchRequest {
    Tokens source;  // with its prompt and end token
    /// What the decoder is prefilled with after its start token (BOS), such as a language's tag. It is no
    /// part of the result.
    Tokens decoderPrefix;
    /// For constrained decoding: the result starts with these. If there are `maxTokens`, they are only
    /// scored.
    Tokens forced;
    /// For speculative decoding: translations of similar text, the likeliest first. They make greedy search
    /// faster, and never change what it finds.
    std::vector<Hypothesis> drafts;
    int minTokens = 0;  // the end token is banned before this many
    int maxTokens = 0;
    /// How many of the source's first tokens are the same in other requests. A decoder-only model feeds them
    /// once.
    int instructionTokens = 0;

    bool onlyScores() const { return std::ssize(forced) == maxTokens; }
};

/// What searches take of the things that are limited, at the most.
struct ResourceUsage {
    Index sentences = 0;
    Index hypotheses = 0;
    Index sourceTokens = 0;
    Index rows = 0;         // of a step
    Index prefillRows = 0;  // that the first step has as well
    Index slots = 0;        // of the KV cache
    Index usualSlots = 0;   // if the result is as long as the source, or as it is made to be
    Index recordUnits = 0;  // of records

    void add(const ResourceUsage& other, int sign = 1);
};

/// A request on its way through a batch. Greedy and beam searches share their steps.
struct Search {
    SearchRequest request;
    int beam = 1;
    int results = 1;  // at most `beam`
    std::stop_token stop;
    /// For whoever gets it back from a lane. There are no results if the model gave a score that is no
    /// number.
    std::function<void(std::vector<Hypothesis> results)> onResult;
    /// Optional, and slow: the state that the output layer saw, for each row of each step.
    std::function<void(std::span<const float> state)> onState;
    /// Optional, for a greedy search: its tokens so far, after each step. It is called on the lane's thread.
    std::function<void(const Tokens&)> onTokens;
    // RecordFormat::prepare() gives these.
    Tokens shortlist;
    ResourceUsage usage;
};

struct FinishedSearch {
    Search search;
    std::vector<Hypothesis> results;
};

/// What the searches of a batch have in common.
struct SearchOptions {
    // Of each request of Searcher::run().
    int beam = 1;
    int results = 1;
    /// Drop hypotheses that have fallen far behind.
    bool prune = false;
    const LowRankShortlist* lowRank = nullptr;
    const Shortlist* shortlist = nullptr;  // a lexical one; not with the other
    int batch = 0;                         // the most sentences in flight; 0 leaves it to the engine
    /// The heads whose attention to the source the results carry, counted through all layers.
    std::span<const int> watchedHeads;
};

class NotANumber : public std::runtime_error {
public:
    NotANumber()
        : std::runtime_error(
              "the model gave a score that is not a number, so its weights are probably damaged") {}
};

}  // namespace dragoman
