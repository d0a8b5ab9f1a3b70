#include "app/cli/console.h"

#include <unistd.h>

#include <cstdio>

namespace dragoman::cli {

void print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
        throw Error("cannot write the output: {}", std::generic_category().message(errno));
}

std::string lineOf(const Record& record) {
    return record.dump(-1, ' ', false, Record::error_handler_t::replace) + "\n";
}

void tell(const std::string& message) {
    std::fputs(("dragoman-cli: " + message + "\n").c_str(), stderr);
}

ConsoleProgress::ConsoleProgress() : isTerminal_(isatty(STDERR_FILENO) != 0) {
    progress_.onStep = [this](const std::string& activity, double fraction) { show(activity, fraction); };
    progress_.onNotice = [this](const std::string& message) {
        clearLine();
        tell(message);
    };
}

ConsoleProgress::ConsoleProgress(const std::string& name) : ConsoleProgress() {
    progress_.onStep = [this, name](const std::string& activity, double fraction) {
        if (isTerminal_) show(std::filesystem::path(name).filename().string() + ": " + activity, fraction);
    };
}

void ConsoleProgress::show(const std::string& activity, double fraction) {
    const std::string line =
        isTerminal_ ? fmt::format("\r\33[K{} {:3.0f}%", activity, 100 * fraction) : activity + "\n";
    if (line != shown_) std::fputs(line.c_str(), stderr);
    shown_ = line;
}

void ConsoleProgress::clearLine() {
    if (isTerminal_ && !shown_.empty()) std::fputs("\r\33[K", stderr);
    shown_.clear();
}

}  // namespace dragoman::cli
