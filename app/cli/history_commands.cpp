#include "app/cli/history_commands.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "app/cli/console.h"
#include "app/cli/switches.h"
#include "engine/storage/history.h"
#include "engine/text/replacing.h"

namespace dragoman::cli {
namespace {

void switchHistory(bool isOn) {
    storeSwitch(&Settings::keepsHistory, isOn);
    tell(isOn ? "the window keeps a history from its next start"
              : "the window keeps no history from its next start; 'dragoman-cli history clear' removes what "
                "it has");
}

std::string inOneCell(const std::string& text) {
    return replaced(replaced(text, "\n", " "), "\t", " ");
}

}  // namespace

void HistoryCommands::addTo(CLI::App& program) {
    CLI::App& history = *program.add_subcommand("history", "Manage the history of the window's translations")
                             ->require_subcommand(1);
    CLI::App& listing =
        *history.add_subcommand("list", "List it, newest first")->callback([this] { list(); });
    listing.add_option("WORD", words_, "Only entries with all of these words");
    listing.add_flag("--json", json_, "One JSON object a line");
    history.add_subcommand("clear", "Remove all entries")->callback([] {
        History(Folders::fromEnvironment()).clear();
    });
    history.add_subcommand("on", "Keep a history")->callback([] { switchHistory(true); });
    history.add_subcommand("off", "Add nothing more to it")->callback([] { switchHistory(false); });
}

void HistoryCommands::list() const {
    for (const History::Entry& entry :
         History(Folders::fromEnvironment()).search(fmt::format("{}", fmt::join(words_, " ")))) {
        const std::string time = fmt::format("{:%FT%TZ}", fmt::gmtime(entry.time.time_since_epoch().count()));
        const auto& [from, to] = entry.direction;
        print(json_ ? lineOf({{"time", time},
                              {"from", from},
                              {"to", to},
                              {"source", entry.source},
                              {"text", entry.translation}})
                    : fmt::format("{}\t{}\t{}\t{}\t{}\n", time, from, to, inOneCell(entry.source),
                                  inOneCell(entry.translation)));
    }
}

}  // namespace dragoman::cli
