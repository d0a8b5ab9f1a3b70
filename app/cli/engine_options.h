#pragma once

#include <CLI/CLI.hpp>

#include "app/cli/commands.h"

namespace dragoman::cli {

/// The flags that the translating commands share, and what they mean together.
class EngineOptions {
public:
    /// --model, and the run options.
    void addModelOptionsTo(CLI::App& command);
    void addRunOptionsTo(CLI::App& command);
    /// Those of the run options that say where and how a model works.
    void addDeviceOptionsTo(CLI::App& command);
    void addSearchOptionsTo(CLI::App& command);

    /// For a command's own flags to fill in.
    EngineArguments& given() { return engine_; }
    /// Throws UsageError for flags that cannot go together.
    EngineArguments resolved() const;
    /// The same for a model that may end in settings of its own, such as "t5-small@float32@beam4".
    EngineArguments resolvedFor(std::string model) const;

private:
    std::string adopt(const std::string& setting);

    EngineArguments engine_;
    std::string precision_;
    std::string device_ = "auto";
    std::string search_ = "auto";
    std::string formality_ = "any";
    int beam_ = 0;
    std::string project_;
};

}  // namespace dragoman::cli
