#include "engine/preparation/state_sample.h"

#include <cmath>
#include <random>

namespace dragoman {
namespace {

constexpr int sentencesAtOnce = 64;
constexpr int minSourceLength = 4;
constexpr int maxSourceLength = 20;
// Stops a translation of nonsense before it fills the sample with one loop.
constexpr int maxTargetLength = 24;

SearchRequest randomRequest(const ModelSpec& spec, const SourceMaterial& material, std::mt19937& random) {
    const auto drawn =
        static_cast<Index>(minSourceLength + random() % (maxSourceLength - minSourceLength + 1));
    Tokens text(std::min(drawn, maxTextTokens(spec, material.prompt)));
    for (TokenId& token : text) {
        // Leans towards common pieces, as text does.
        const double rank = std::pow(static_cast<double>(random()) / 0x1p32, 3);
        token = material.pieces[static_cast<Index>(rank * static_cast<double>(material.pieces.size()))];
    }
    return promptedRequest(spec, material.prompt, text, maxTargetLength);
}

}  // namespace

void collectStates(Searcher& searcher, std::span<const SearchRequest> requests, StateSample& sample) {
    const ModelSpec& spec = searcher.weights().spec;
    std::vector<std::vector<float>> states(requests.size());
    std::vector<Search> searches;
    searches.reserve(requests.size());
    for (std::size_t i = 0; i < requests.size(); ++i)
        searches.push_back(
            {.request = requests[i], .onState = [&own = states[i]](std::span<const float> state) {
                 own.insert(own.end(), state.begin(), state.end());
             }});
    searcher.run(std::move(searches), {});
    for (std::size_t i = 0; i < requests.size(); ++i) {
        sample.sentences.push_back({consideredTokens(spec, requests[i]), std::ssize(states[i]) / spec.width});
        sample.values.insert(sample.values.end(), states[i].begin(), states[i].end());
    }
}

StateSample sampleStates(Searcher& searcher, const SourceMaterial& material, const SampleOptions& options) {
    const ModelSpec& spec = searcher.weights().spec;
    std::mt19937 random(options.seed);
    StateSample sample;
    for (Index count = 0; count < options.minStates; count = std::ssize(sample.values) / spec.width) {
        options.onProgress(static_cast<double>(count) / static_cast<double>(options.minStates));
        std::vector<SearchRequest> requests(sentencesAtOnce);
        for (SearchRequest& request : requests) request = randomRequest(spec, material, random);
        collectStates(searcher, requests, sample);
    }
    return sample;
}

}  // namespace dragoman
