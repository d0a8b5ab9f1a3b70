#include "app/cli/engine_options.h"

#include <charconv>

#include "app/cli/project_commands.h"
#include "engine/devices/precision_choice.h"
#include "engine/storage/settings.h"
#include "kernels/cpu/cpu_backend.h"
#include "platform/files.h"

namespace dragoman::cli {

void EngineOptions::addModelOptionsTo(CLI::App& command) {
    command.add_option(
        "-m,--model", engine_.model,
        "An installed name, a folder, or triton://HOST:PORT/NAME (default: the best installed)");
    addRunOptionsTo(command);
    command.add_flag("--stats", engine_.stats, "Token counts and times on standard error");
}

void EngineOptions::addRunOptionsTo(CLI::App& command) {
    command.add_option("--from", engine_.direction.from, "Source language, such as en (default: detected)");
    command.add_option("--to", engine_.direction.to, "Target language, such as de");
    addDeviceOptionsTo(command);
    command.add_flag("--raw", engine_.options.raw,
                     "Each line goes to the model whole, with no splitting, checks or cache");
}

void EngineOptions::addDeviceOptionsTo(CLI::App& command) {
    command
        .add_option("--precision", precision_,
                    "Default: int8 on a CPU, float16 on a GPU. int8 alone chooses the CPU")
        ->check(CLI::IsMember({"int8", "float16", "float32"}));
    command.add_option("--device", device_, "auto, cpu, cuda, or cuda:N[,N...] (default: auto)");
    command.add_option("--threads", engine_.options.threads, "Default: one for each fast core")
        ->check(CLI::Range(1, maxThreads));
    command.add_option("--batch", engine_.options.batch, "The most sentences in flight")
        ->check(CLI::Range(1, 1000000));
    command.add_flag("--exact", engine_.exact, "No shortcuts in the search");
}

void EngineOptions::addSearchOptionsTo(CLI::App& command) {
    command.add_flag_callback(
        "--lines", [this] { engine_.options.lineBreaks = LineBreaks::Keep; },
        "One line out for each line in: wrapped lines are not rejoined");
    CLI::Option* file =
        command.add_option("--glossary", engine_.glossary, "CSV or TSV of terms and their translations");
    CLI::Option* saved = command.add_flag("--saved-glossary", engine_.savedGlossary,
                                          "Use the window's glossary for the languages");
    CLI::Option* project = command.add_option(
        "--project", project_, "Use this project's glossary, and for documents its memory and output folder");
    CLI::Option* context = command
                               .add_option("--context", engine_.options.context,
                                           "How many sentences before each a language model is told")
                               ->check(CLI::Range(0, maxContextSentences));
    CLI::Option* formality =
        command.add_option("--formality", formality_, "How a language model addresses the reader")
            ->check(CLI::IsMember(formalitiesByName()));
    if (CLI::Option* raw = command.get_option_no_throw("--raw"))
        raw->excludes(file, saved, project, context, formality);
    command.add_option("--search", search_, "Default: auto")->check(CLI::IsMember(searchModesByName()));
    command.add_option("--beam", beam_, "Beam width; implies --search beam")
        ->check(CLI::Range(1, maxBeamSize));
}

EngineArguments EngineOptions::resolved() const {
    EngineArguments engine = engine_;
    const auto device = DeviceChoice::parse(device_);
    if (!device)
        throw UsageError(
            "--device must be auto, cpu, cuda, or cuda: and the numbers of cards, such as cuda:0,1");
    try {
        const DeviceAndPrecision chosen = deviceAndPrecisionFor(*device, precision_);
        engine.device = chosen.device;
        engine.precision = chosen.precision;
        engine.gpuPrecision = chosen.gpuPrecision;
    } catch (const Error& error) {
        throw UsageError("{}", error.what());
    }
    if (beam_ > 1 && search_ == "greedy") throw UsageError("--beam cannot go with --search greedy");
    engine.options.search = beam_ > 0 ? SearchMode::Beam : searchModesByName().at(search_);
    engine.options.formality = formalitiesByName().at(formality_);
    if (beam_ > 0) engine.options.beam = beam_;
    engine.project = projectMeant(project_);
    engine.isProjectNamed = !project_.empty();
    return engine;
}

/// Returns the kind of setting that it is.
std::string EngineOptions::adopt(const std::string& setting) {
    if (setting == "int8" || setting == "float16" || setting == "float32") {
        precision_ = setting;
        return "precision";
    }
    if (setting == "exact") {
        engine_.exact = true;
        return setting;
    }
    if (setting != "auto" && DeviceChoice::parse(setting)) {
        device_ = setting;
        return "device";
    }
    beam_ = 0;
    search_ = setting.starts_with("beam") ? "beam" : setting;
    const char* end = std::to_address(setting.end());
    if (searchModesByName().contains(setting) ||
        (search_ == "beam" && std::from_chars(&setting[4], end, beam_).ptr == end && beam_ >= 1 &&
         beam_ <= maxBeamSize))
        return "search";
    throw UsageError(
        "\"{}\" is no setting: after @ comes a precision, a device, exact, auto, greedy, beam, or beam1 to "
        "beam{}",
        setting, maxBeamSize);
}

EngineArguments EngineOptions::resolvedFor(std::string model) const {
    EngineOptions own = *this;
    std::set<std::string> kinds;
    // A folder may have the sign in its name.
    std::error_code unknown;
    for (std::size_t at = 0; (at = model.rfind('@')) != std::string::npos && !fs::exists(model, unknown);
         model.erase(at))
        if (const auto [kind, isNew] = kinds.insert(own.adopt(model.substr(at + 1))); !isNew)
            throw UsageError("a model can have only one {} after @", *kind);
    // With no GPU, only this column then fails.
    if (own.precision_ == "float16" && own.device_ == "auto") own.device_ = "cuda";
    if (model.empty()) throw UsageError("--model needs a name or a folder");
    own.engine_.model = model;
    return own.resolved();
}

}  // namespace dragoman::cli
