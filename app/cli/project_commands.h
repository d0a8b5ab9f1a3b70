#pragma once

#include <CLI/CLI.hpp>

#include "engine/storage/projects.h"

namespace dragoman::cli {

/// The command `projects`.
class ProjectCommands {
public:
    void addTo(CLI::App& program);

private:
    void list() const;
    void remove() const;

    std::string name_;
    std::optional<std::string> newName_;
    std::optional<std::string> outputFolder_;
    bool json_ = false;
    bool isSure_ = false;
};

/// What --project names, or for a blank name the default project's glossaries and memory with no output
/// folder. Throws UsageError if there is none.
Project projectMeant(const std::string& name);

}  // namespace dragoman::cli
