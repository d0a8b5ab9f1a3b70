#pragma once

#include <CLI/CLI.hpp>
#include <span>

namespace dragoman::cli {

// Both are made from the commands themselves, so they cannot fall behind them.

/// In roff.
std::string manPageOf(const CLI::App& program);

/// What the last of `words`, which follow the program's name, may become. Nothing where a file's name would
/// do.
std::vector<std::string> completionsOf(const CLI::App& program, std::span<const std::string> words);

}  // namespace dragoman::cli
