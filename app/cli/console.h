#pragma once

#include <nlohmann/json.hpp>

#include "engine/support/progress.h"

namespace dragoman::cli {

using Record = nlohmann::ordered_json;

/// Writes and flushes standard output. Throws if that fails, as it does on a full disk.
void print(std::string_view text);

/// One line of JSON.
std::string lineOf(const Record& record);

/// A line on standard error.
void tell(const std::string& message);

/// Progress on standard error: a percentage on a terminal, and otherwise one line for each activity.
class ConsoleProgress {
public:
    ConsoleProgress();
    /// With a name before each activity, and none at all unless it is a terminal.
    explicit ConsoleProgress(const std::string& name);
    ConsoleProgress(const ConsoleProgress&) = delete;
    ConsoleProgress& operator=(const ConsoleProgress&) = delete;
    ~ConsoleProgress() { clearLine(); }

    const Progress& progress() const { return progress_; }

private:
    void show(const std::string& activity, double fraction);
    void clearLine();

    Progress progress_;
    bool isTerminal_;
    std::string shown_;
};

}  // namespace dragoman::cli
