#pragma once

#include <set>

#include "app/cli/commands.h"
#include "platform/files.h"

namespace dragoman::cli {

struct Input {
    std::string path;                   // "-" is standard input
    std::optional<fs::path> subfolder;  // where it lies, if it was found in a folder
};

/// Where the results of one command go. None may replace an input or another result.
class Destinations {
public:
    /// Throws at once if --output cannot serve all the inputs.
    Destinations(const TranslateArguments& arguments, const std::vector<Input>& inputs);

    /// Whether --output names the one file, or standard output.
    bool isNamed() const { return !arguments_.output.empty() && !isFolder_; }
    /// "-" is standard output.
    fs::path take(const Input& input, const std::string& to, const DocumentFormat& resultFormat);

private:
    void claim(const fs::path& output);

    const TranslateArguments& arguments_;
    bool isFolder_;
    std::set<fs::path> taken_;
};

/// The documents in a folder, but for those in a folder of results within it.
std::vector<Input> inputsIn(const fs::path& folder, const TranslateArguments& arguments,
                            const std::string& to);

}  // namespace dragoman::cli
