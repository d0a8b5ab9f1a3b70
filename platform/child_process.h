#pragma once

#include <chrono>
#include <stop_token>
#include <string>
#include <vector>

namespace dragoman {

struct ChildLimits {
    std::chrono::milliseconds time{};
    std::size_t outputBytes = 0;
    std::size_t memoryBytes = 0;
};

/// A file of two parts. The first is freed before the child starts.
struct ChildInput {
    std::string header;
    std::string_view body;
};

struct ChildResult {
    enum class End { Succeeded, Failed, NotInstalled, TooSlow, TooMuchOutput, Stopped };

    End end = End::Failed;
    std::string output;
    std::string complaints;  // the start of its standard error
};

/// Runs a program from the PATH, with no shell. It finds `input` as a seekable file on its standard input.
/// A stop kills it. `variables`, each as NAME=VALUE, are added to its environment.
ChildResult runChild(std::vector<std::string> command, ChildInput input, const ChildLimits& limits,
                     const std::stop_token& stop, std::vector<std::string> variables = {});

}  // namespace dragoman
