#pragma once

#include "engine/model/model.h"
#include "engine/sentence/model_input.h"

namespace dragoman {

/// Asks a model whether the terms that it did not write by itself fit where they now stand. It takes another
/// noun for "the claim" with some surprise, but "sinistro" for "they claim" with far more.
class TermRescorer {
public:
    struct PlacedTerm {
        const OutputConstraint* constraint = nullptr;
        TextSpan tokens;  // in the answer
    };

    TermRescorer() = default;
    /// `plainText` is the model's input with the terms still in the source language.
    TermRescorer(const Model& model, std::string_view source, const Tokens& plainText,
                 const Hypothesis& answer, std::span<const PlacedTerm> terms);

    const std::vector<SearchRequest>& requests() const { return requests_; }
    /// Takes the result of one of them, and returns whether it was the last.
    bool take(std::size_t request, const Hypothesis& scored);
    /// The terms, by their spans in the source, that have another sense there.
    std::vector<TextSpan> misfits() const;

private:
    struct Trial {
        TextSpan source;
        TextSpan tokens;
        bool isLikelyVerb = false;
    };

    std::vector<SearchRequest> requests_;  // the whole answer, and then each term alone
    std::vector<std::vector<float>> scores_;
    std::vector<Trial> trials_;
    std::size_t answers_ = 0;
};

}  // namespace dragoman
