#pragma once

#include "app/cli/engine_options.h"

namespace dragoman::cli {

/// `serve`, with its flags.
class ServeCommand {
public:
    void addTo(CLI::App& program, EngineOptions& engine);

private:
    void run(const EngineOptions& flags) const;

    std::string config_;
    std::vector<std::string> models_;
    std::string address_;
    std::optional<std::string> urlRoot_;
    std::optional<int> port_;
    std::optional<int> memoryMegabytes_;
    std::vector<std::string> origins_;
};

}  // namespace dragoman::cli
