#include "app/cli/console.h"

#include <array>
#include <cstdio>

#include "engine/support/json_file.h"
#include "engine/support/remedies.h"
#include "platform/error.h"
#include "platform/streams.h"

namespace dragoman::cli {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 12> remedies{
    {{remedy::listModels, "dragoman-cli models list"},
     {remedy::importArchive, "dragoman-cli models import"},
     {remedy::nameTokenizers, "--source-subwords and --target-subwords"},
     {remedy::nameDictionaries, "--source-dictionary and --target-dictionary"},
     {remedy::nameLanguages, "--from and --to"},
     {remedy::namePrompt, "--prompt"},
     {remedy::testGpus, "dragoman-cli devices --self-test"},
     {remedy::readAsText, "--format text"},
     {remedy::chooseColumns, "--columns"},
     {remedy::keepLayout, "--pdf-as pdf"},
     {remedy::nameSource, "--from"},
     {remedy::nameEncoding, "translate --encoding"}}};

std::string withCommands(std::string message) {
    for (const auto& [words, command] : remedies)
        if (const std::size_t at = message.rfind(words); at != std::string::npos)
            message.insert(at + words.size(), fmt::format(" ({})", command));
    return message;
}

}  // namespace

void print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
        throw Error("cannot write the output: {}", std::generic_category().message(errno));
}

std::string lineOf(const Record& record) {
    return jsonText(record) + "\n";
}

void tell(const std::string& message) {
    std::fputs(("dragoman-cli: " + withCommands(message) + "\n").c_str(), stderr);
}

ConsoleProgress::ConsoleProgress() : isTerminal_(errorsGoToTerminal()) {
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
