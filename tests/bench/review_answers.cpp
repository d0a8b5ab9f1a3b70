// review-answers MODEL CACHE FROM TO: for each line of a source, a tab and an answer, what the checks make of
// that answer if the model is made to give it. It prints the flags, a tab, and the text as it is mended.
#include <fmt/ranges.h>

#include <iostream>

#include "engine/pipeline/attempt.h"
#include "engine/search/searcher.h"
#include "kernels/cpu/cpu_backend.h"

namespace dragoman {
namespace {

void reviewAll(const Model& model) {
    Searcher searcher(model.weights(), makeCpuBackend());
    const TranslationOptions options{.search = SearchMode::Greedy};
    for (std::string line; std::getline(std::cin, line);) {
        const std::string source = line.substr(0, line.find('\t'));
        Tokens answer = model.targetTokenizer().encode(line.substr(source.size() + 1));
        answer.push_back(model.weights().spec.endToken);
        const Strategy strategy{model};
        Attempt attempt(source, strategy, options);
        while (!attempt.isDone()) {
            const std::vector<SearchRequest> asked(attempt.requests().begin(), attempt.requests().end());
            for (std::size_t i = 0; i < asked.size(); ++i) {
                SearchRequest request = asked[i];
                if (!request.onlyScores())
                    std::tie(request.forced, request.maxTokens) =
                        std::pair(answer, static_cast<int>(answer.size()));
                attempt.take(i,
                             searcher.runAll({&request, 1}, {.lowRank = model.lowRank(),
                                                             .shortlist = model.shortlist(),
                                                             .watchedHeads = model.calibration().heads})[0]);
            }
        }
        std::vector<std::string_view> names;
        for (const Flag flag : attempt.result().translation.flags) names.push_back(nameOf(flag));
        fmt::print("{}\t{}\n", fmt::join(names, " "), attempt.result().translation.text);
    }
}

}  // namespace
}  // namespace dragoman

int main(int count, char** words) try {
    if (count != 5) return 2;
    dragoman::reviewAll(*dragoman::Model::load({words[1], words[2], {words[3], words[4]}}));
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
