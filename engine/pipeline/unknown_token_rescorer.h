#pragma once

#include "engine/model/model.h"

namespace dragoman {

/// Asks a model which letter it meant by each unknown token, by having it score the word with each guess. It
/// cannot write Öl, but it knows that "oil" is öl and not äl.
class UnknownTokenRescorer {
public:
    UnknownTokenRescorer() = default;
    /// `results` are those of `request`.
    UnknownTokenRescorer(const Model& model, const SearchRequest& request,
                         const std::vector<Hypothesis>& results);

    const std::vector<SearchRequest>& requests() const { return requests_; }
    /// Takes the result of one of them, and returns whether it was the last.
    bool take(std::size_t request, const Hypothesis& scored);
    ChosenLetters letters() const;

private:
    struct Option {
        ChosenLetters::key_type unknown;
        std::string letter;
        double score = 0;
    };

    std::vector<SearchRequest> requests_;
    std::vector<Option> options_;
    std::size_t answers_ = 0;
};

}  // namespace dragoman
