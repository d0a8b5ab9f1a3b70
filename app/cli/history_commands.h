#pragma once

#include <CLI/CLI.hpp>

namespace dragoman::cli {

/// The command `history`, which manages what the window has translated.
class HistoryCommands {
public:
    void addTo(CLI::App& program);

private:
    void list() const;

    std::vector<std::string> words_;
    bool json_ = false;
};

}  // namespace dragoman::cli
