
#include "app/cli/engine_options.h"
#include "app/cli/history_commands.h"
#include "app/cli/library_options.h"
#include "app/cli/memory_commands.h"
#include "app/cli/project_commands.h"
#include "app/cli/self_description.h"
#include "app/cli/serve_command.h"
#include "engine/compare/comparison.h"
#include "platform/system.h"

namespace dragoman::cli {
namespace {

class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag("--version", "Dragoman " DRAGOMAN_VERSION);
        app_.require_subcommand(1);
        addTranslate();
        addCompare();
        addScore();
        addBench();
        addModels();
        addDevices();
        memory_.addTo(app_);
        projects_.addTo(app_);
        history_.addTo(app_);
        serve_.addTo(app_, options_);
    }

    int run(int count, char** words) {
        if (describesItself({words + std::min(count, 1), words + count})) return Done;
        try {
            app_.parse(count, words);
        } catch (const CLI::ParseError& error) {
            refuseUnknownCommand();
            return app_.exit(error) == 0 ? Done : WrongUsage;
        }
        return status_;
    }

private:
    /// The parser would say only that a command is required.
    void refuseUnknownCommand() const {
        const CLI::App* last = &app_;
        std::string path;
        while (!last->get_subcommands().empty()) {
            last = last->get_subcommands().front();
            path += last->get_name() + " ";
        }
        const std::vector<std::string> rest = last->remaining();
        if (last->get_require_subcommand_min() > 0 && !rest.empty() && !rest.front().starts_with('-'))
            throw UsageError("there is no command \"{}{}\"; see {}--help", path, rest.front(), path);
    }

    /// For the build and for shells. Their words are not to be parsed as a command's.
    bool describesItself(const std::vector<std::string>& words) const {
        if (words.empty() || (words[0] != "--man-page" && words[0] != "--complete")) return false;
        if (words[0] == "--man-page")
            print(manPageOf(app_));
        else
            for (const std::string& word : completionsOf(app_, std::span(words).subspan(1)))
                print(word + "\n");
        return true;
    }

    void addTranslate() {
        CLI::App& command =
            *app_.add_subcommand("translate", "Translate standard input, or each FILE to NAME.<to>.<ext>");
        command.add_option("FILE", translate_.files, "Documents, or folders of them");
        command.add_option("-o,--output", translate_.output, "A file, a folder, or - for standard output");
        addDocumentOptionsTo(command);
        options_.addModelOptionsTo(command);
        options_.addSearchOptionsTo(command);
        command
            .add_option("--alternatives", options_.given().options.alternatives,
                        "Other translations to list with --json")
            ->check(CLI::Range(0, maxBeamSize - 1));
        command.add_option(
            "--draft-model,--draft", drafter_,
            "A small model that drafts for a language model, or none (default: an installed one)");
        command.add_flag("--json", translate_.json, "One JSON object a line for each sentence");
        command.add_flag("--strict", translate_.strict, "Exit with status 3 if a sentence is flagged");
        command.get_option("--strict")->excludes("--raw");
        command.get_option("--bilingual")->excludes("--raw", "--json");
        command.callback([this] {
            options_.given().drafter = drafter_;
            const EngineArguments engine = options_.resolved();
            if (translate_.output.empty() && !engine.project.outputFolder.empty() &&
                !translate_.files.empty() &&
                std::ranges::none_of(translate_.files,
                                     [](const std::string& each) { return isStream(each); })) {
                translate_.output = engine.project.outputFolder / "";
                translate_.sharesOutput = true;
            }
            status_ = translate(engine, translate_);
        });
    }

    void addDocumentOptionsTo(CLI::App& command) {
        std::vector<std::string> names;
        for (const DocumentFormat& format : formats())
            if (!format.extensions.empty()) names.emplace_back(format.name);
        command
            .add_option("--format", translate_.format,
                        "The format of the input (default: by its content and name)")
            ->check(CLI::IsMember(names));
        command
            .add_option("--encoding", translate_.encoding,
                        "The encoding of text that declares none and is not UTF-8 (default: detected)")
            ->check([](const std::string& name) {
                return isKnownEncoding(name) ? "" : "is no known encoding, such as windows-1252 or Shift_JIS";
            });
        command
            .add_option("--columns", translate_.columns,
                        "The columns of a CSV or TSV file to translate, by heading or number, as in name,3")
            ->delimiter(',')
            ->allow_extra_args(false);
        command
            .add_option("--pdf-as", translate_.pdfResult,
                        "What a PDF or a picture becomes (default: docx, and pdf for a picture)")
            ->check(CLI::IsMember({"pdf", "docx", "html", "text"}));
        command.add_flag("--bilingual", translate_.bilingual,
                         "Keep each paragraph's source above its translation");
        command.add_flag("--overwrite", translate_.overwrite, "Replace a result that is there already");
        command.add_flag("--no-store", translate_.noStore, "Neither use nor keep stored sentences");
        command.add_flag("--no-memory", translate_.noMemory, "Do not use the translation memory");
    }

    void addCompare() {
        CLI::App& command =
            *app_.add_subcommand("compare", "Compare models side by side, with timing and quality");
        command.add_option("FILE", compare_.file,
                           "Sentences, one a line; or TSV or TMX, with their references");
        command
            .add_option(
                "-m,--model", comparedModels_,
                "Two to four times. Each may end in settings of its own, as in t5-small@float32@beam4@cpu")
            ->required()
            ->allow_extra_args(false);
        command.add_option("--reference", compare_.reference, "Their translations: one a line, TSV or TMX")
            ->check([](const std::string& path) { return path.empty() ? "it needs a file's name" : ""; });
        command.add_option("-o,--output", compare_.output,
                           "Also write a report: NAME.html, NAME.csv or NAME.json");
        options_.addRunOptionsTo(command);
        options_.addSearchOptionsTo(command);
        command.add_option("--singles", compare_.singles, "Lines to time one at a time (default: 50)")
            ->check(CLI::NonNegativeNumber);
        command
            .add_option("--rows", compare_.rows, "How many of the most different rows to show (default: 5)")
            ->check(CLI::NonNegativeNumber);
        command.add_flag("--json", compare_.json, "One JSON object");
        command.callback([this] {
            if (comparedModels_.size() < 2 || comparedModels_.size() > maxSystems)
                throw UsageError("compare takes --model from 2 to {} times", maxSystems);
            std::vector<EngineArguments> engines;
            engines.reserve(comparedModels_.size());
            for (const std::string& model : comparedModels_) engines.push_back(options_.resolvedFor(model));
            status_ = compareModels(engines, compare_);
        });
    }

    void addScore() {
        CLI::App& command = *app_.add_subcommand("score", "Log-probabilities of given translations");
        command.add_option("SOURCE", score_.source, "Sentences, one a line")->required();
        command.add_option("TARGET", score_.target, "Their translations")->required();
        options_.addModelOptionsTo(command);
        command.add_flag("--json", score_.json, "One JSON object a line");
        command.callback([this] { status_ = score(options_.resolved(), score_); });
    }

    void addBench() {
        CLI::App& command = *app_.add_subcommand("bench", "Measure speed, latency, memory and quality");
        command.add_option("FILE", bench_.file, "Sentences, one a line")->required();
        command.add_option("--reference", bench_.reference, "Their translations, for chrF");
        options_.addModelOptionsTo(command);
        options_.addSearchOptionsTo(command);
        command.add_option("--singles", bench_.singles, "Lines to time one at a time (default: 50)")
            ->check(CLI::NonNegativeNumber);
        command.add_option("--typed", bench_.typed, "Lines to type word by word, with and without drafts")
            ->check(CLI::NonNegativeNumber);
        command
            .add_option("--fixed-length", options_.given().options.fixedLength,
                        "Give every sentence this many tokens")
            ->check(CLI::PositiveNumber);
        command.add_flag("--json", bench_.json, "One JSON object");
        CLI::Option* sweep =
            command.add_flag("--sweep", bench_.sweep,
                             "Try the installed models, or --model, with several searches and precisions");
        for (const char* swept :
             {"--search", "--beam", "--precision", "--singles", "--typed", "--fixed-length"})
            sweep->excludes(swept);
        command
            .add_option("-o,--output", bench_.output,
                        "Also write the sweep as NAME.html, NAME.csv or NAME.json")
            ->needs(sweep);
        command.callback(
            [this] { status_ = (bench_.sweep ? sweepModels : bench)(options_.resolved(), bench_); });
    }

    void addModels() {
        CLI::App& command =
            *app_.add_subcommand("models", "Find, get and manage models")->require_subcommand(1);
        library_.addTo(command, status_);
        CLI::App& show = *command.add_subcommand("show", "Show what preparing a model found out about it");
        show.add_option("NAME", options_.given().model, "An installed name or a folder")->required();
        show.add_option("--from", options_.given().direction.from, "Source language");
        show.add_option("--to", options_.given().direction.to, "Target language");
        show.add_flag("--json", showAsJson_, "One JSON object");
        show.callback([this] { status_ = showModel(options_.given(), showAsJson_); });
    }

    void addDevices() {
        CLI::App& command =
            *app_.add_subcommand("devices", "List the processor and the GPUs, and why one cannot be used");
        command.add_flag("--self-test", devices_.selfTest,
                         "Check each device against plain arithmetic, even if that was done before");
        command.add_flag("--json", devices_.json, "One JSON object a line for each device");
        command.callback([this] { status_ = listDevices(devices_); });
    }

    CLI::App app_{"Dragoman translates text and documents offline.", "dragoman-cli"};
    EngineOptions options_;
    std::vector<std::string> comparedModels_;
    CompareArguments compare_;
    TranslateArguments translate_;
    std::string drafter_;
    ScoreArguments score_;
    BenchArguments bench_;
    DevicesArguments devices_;
    bool showAsJson_ = false;
    LibraryOptions library_;
    MemoryCommands memory_;
    ProjectCommands projects_;
    HistoryCommands history_;
    ServeCommand serve_;
    ExitStatus status_ = Done;
};

}  // namespace
}  // namespace dragoman::cli

int main(int count, char** words) {
    using namespace dragoman::cli;
    dragoman::prepareProcess();
    try {
        return CommandLine().run(count, words);
    } catch (const UsageError& error) {
        tell(error.what());
        return WrongUsage;
    } catch (const std::exception& error) {
        tell(dragoman::messageOf(error));
        return Failed;
    }
}
