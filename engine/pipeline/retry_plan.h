#pragma once

#include <optional>

#include "engine/pipeline/candidate.h"

namespace dragoman {

/// The ways to translate a segment, in the order in which they are tried.
enum class TaskStage {
    Greedy,
    Name,    // inside a sentence, to see whether the model copies it there
    Framed,  // in quotation marks, and after a dash, so that it is not taken for a web page's start
    Beam,
    Choices,  // a beam that keeps all its results, for the checks to choose among
    Held,     // with placeholders for its numbers
    Clauses
};

inline bool usesBeam(TaskStage stage) {
    return stage == TaskStage::Beam || stage == TaskStage::Choices || stage == TaskStage::Clauses;
}

/// What decides which retries could help a segment.
struct RetryFacts {
    bool isShort = false;
    bool gainsByBeam = false;  // the model does, on whole sentences
};

/// The next way to try after `last`, given the best answer so far. Nothing if that is to be kept.
std::optional<TaskStage> nextStage(TaskStage last, const Candidate& best, const RetryFacts& facts);

/// A retry replaces the best answer only if it removes a fault or a likely omission, or if the model finds it
/// clearly likelier. `usualScore` is the model's.
bool earnsItsPlace(const Candidate& retry, TaskStage stage, const Candidate& best, double usualScore);

}  // namespace dragoman
