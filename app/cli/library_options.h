#pragma once

#include <CLI/CLI.hpp>

#include "app/cli/library_commands.h"

namespace dragoman::cli {

/// The subcommands of `models` that manage the library. The one that runs leaves its result in `status`.
class LibraryOptions {
public:
    void addTo(CLI::App& models, ExitStatus& status);

private:
    void addImport(CLI::App& models, ExitStatus& status);
    void addConnect(CLI::App& models, ExitStatus& status);

    bool json_ = false;
    std::string name_;
    std::vector<std::string> names_;
    std::string place_;
    Direction direction_;
    ImportRequest import_;
    ExportArguments export_;
    ConnectArguments connect_;
};

}  // namespace dragoman::cli
