#pragma once

#include "engine/search/prompted_request.h"
#include "engine/search/searcher.h"
#include "engine/support/progress.h"

namespace dragoman {

/// What a model's sources are made of.
struct SourceMaterial {
    Prompt prompt;
    std::vector<TokenId> pieces;  // the commonest first
};

/// States that the output layer saw, sentence after sentence.
struct StateSample {
    struct Sentence {
        std::vector<TokenId> considered;  // what a search would have scored exactly
        Index states = 0;
    };

    std::vector<Sentence> sentences;
    std::vector<float> values;
};

struct SampleOptions {
    Index minStates = 0;
    unsigned seed = 0;
    std::function<void(double fraction)> onProgress;  // it may throw to stop the work
};

/// Adds the states of translating `requests` greedily to a sample.
void collectStates(Searcher& searcher, std::span<const SearchRequest> requests, StateSample& sample);

/// Translates random pieces, so that no corpus is needed. The same seed gives the same sample.
StateSample sampleStates(Searcher& searcher, const SourceMaterial& material, const SampleOptions& options);

}  // namespace dragoman
