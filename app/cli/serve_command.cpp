#include "app/cli/serve_command.h"

#include <future>

#include "app/server/server_config.h"
#include "engine/devices/gpus.h"
#include "engine/library/library.h"
#include "engine/storage/settings.h"
#include "platform/system.h"

namespace dragoman::cli {
namespace {

using server::ServedModel;

constexpr std::chrono::milliseconds tick(100);
constexpr std::chrono::seconds libraryInterval(2);
constexpr std::size_t cachedSentences = 2000;

ServedModel usualModel(const EngineArguments& engine, const Folders& folders) {
    return {.request = {.cacheFolder = folders.cache,
                        .precision = engine.precision,
                        .exact = engine.exact,
                        .device = engine.device,
                        .gpuPrecision = engine.gpuPrecision},
            .options = engine.options,
            .usesSavedGlossary = engine.savedGlossary || engine.isProjectNamed};
}

/// Loads the models that ask for it, while the server already answers.
class Preloading {
public:
    Preloading(server::Server& server, const std::vector<ServedModel>& models)
        : host_(server.host()),
          done_(std::async(std::launch::async, [this, &models, url = server.http().url()] {
              for (const ServedModel& served : models)
                  if (served.preloads) host_.load(served.model.name);
              tell("listening on " + url);
          })) {}
    ~Preloading() { host_.stopLoading(); }

    void throwAnyFailure() {
        if (done_.valid() && done_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
            done_.get();
    }

private:
    server::ModelHost& host_;
    std::future<void> done_;
};

/// These come before those of the config, where they may have their settings.
void preferModels(const std::vector<std::string>& names, const ServedModel& usual, const Folders& folders,
                  std::vector<ServedModel>& models) {
    int rank = -static_cast<int>(names.size());
    for (const std::string& name : names) {
        const auto named = [&](const std::string& wanted) {
            return std::ranges::find_if(models,
                                        [&](const ServedModel& each) { return each.model.name == wanted; });
        };
        auto found = named(name);
        if (found == models.end()) {
            ServedModel served = server::servedModelNamed(name, usual, folders);
            if (named(served.model.name) != models.end())
                throw UsageError("a model named {} is served already", served.model.name);
            found = models.insert(found, std::move(served));
        }
        found->preloads = true;
        found->rank = rank++;
    }
}

/// Without this, a server that preloads nothing would look well and fail each request.
void requireGpuIfAsked(const ServedModel& served) {
    if (served.request.device.kind != DeviceChoice::Kind::Gpu) return;
    if (const std::string problem = gpusOfThisComputer()->survey().problem; !problem.empty())
        throw Error("no GPU can be used: {}", problem);
}

/// Returns when a signal has come.
void serveUntil(const StopSignals& signals, server::Server& server, Preloading& preloading) {
    std::string lastFailure;
    auto followed = std::chrono::steady_clock::now();
    while (!signals.comeWithin(tick)) {
        preloading.throwAnyFailure();
        try {
            const auto now = std::chrono::steady_clock::now();
            if (now < followed + libraryInterval) continue;
            followed = now;
            server.host().followLibrary();
        } catch (const std::exception& error) {
            if (std::exchange(lastFailure, messageOf(error)) != messageOf(error)) tell(lastFailure);
        }
    }
}

}  // namespace

void ServeCommand::addTo(CLI::App& program, EngineOptions& engine) {
    CLI::App& command = *program.add_subcommand(
        "serve", "Answer LibreTranslate, Microsoft Translator and OpenNMT clients over local HTTP");
    command.add_option("--port", port_, "Default: 5000. 0 takes a free one")->check(CLI::Range(0, maxPort));
    command.add_option("--host", address_,
                       "The address to listen on (default: 127.0.0.1). Any but loopback needs an API key");
    command.add_option("--config", config_,
                       "A JSON file of models, limits and access, or OpenNMT-py's conf.json");
    command.add_option("--url-root,--url_root", urlRoot_,
                       "What OpenNMT's routes start with (default: /translator)");
    command
        .add_option(
            "-m,--model", models_,
            "Serve these, before those of a config, and load them at the start (default: all installed)")
        ->allow_extra_args(false);
    command.add_option("--allow-origin", origins_, "Let the web pages of this origin call the server")
        ->allow_extra_args(false);
    command
        .add_option("--memory", memoryMegabytes_,
                    "Megabytes for loaded models (default: half of the computer's)")
        ->check(CLI::Range(0, maxMemoryMegabytes));
    engine.addDeviceOptionsTo(command);
    engine.addSearchOptionsTo(command);
    command.remove_option(command.get_option("--glossary"));
    command.callback([this, &engine] { run(engine); });
}

void ServeCommand::run(const EngineOptions& flags) const {
    const StopSignals signals;
    const EngineArguments engine = flags.resolved();
    const Folders folders = engine.folders();
    ServedModel usual = usualModel(engine, folders);
    server::ServerConfig config{.options = {.http = {.port = usualPort}}};
    if (!config_.empty()) config = server::readServerConfig(config_, usual, folders);
    server::ServerOptions& options = config.options;
    if (!address_.empty()) options.http.address = server::addressMeant(address_);
    if (options.http.address.empty()) throw UsageError("--host must be an IP address, such as 127.0.0.1");
    if (urlRoot_ && !options.openNmtRoot) throw UsageError("--url-root needs a --config in OpenNMT's form");
    if (urlRoot_) options.openNmtRoot = server::urlRootMeant(*urlRoot_);
    options.http.port = port_.value_or(options.http.port);
    options.gate.apiKey = environment({"DRAGOMAN_API_KEY"}, options.gate.apiKey);
    std::ranges::transform(origins_, std::back_inserter(options.gate.allowedOrigins), server::originMeant);
    preferModels(models_, usual, folders, config.models);
    const int threads = engine.options.threads > 0 ? engine.options.threads : config.threads;
    usual.options.threads = usual.request.threads = threads;
    for (ServedModel& served : config.models) served.options.threads = served.request.threads = threads;
    const bool servesAll = config.models.empty();
    usual.idleTime = std::chrono::minutes(Settings().idleMinutes);
    if (servesAll && Library(folders).list().empty())
        tell("no model is installed yet; get one with 'dragoman-cli models install'");
    if (servesAll) requireGpuIfAsked(usual);
    std::ranges::for_each(config.models, requireGpuIfAsked);

    Engine served({.cachedSentences = cachedSentences, .log = tell});
    served.setMemoryBudget(static_cast<std::uint64_t>(memoryMegabytes_.value_or(config.memoryMegabytes)) *
                           1'000'000);
    server::Server server(options, served, folders, config.models);
    if (servesAll) server.host().serveLibrary(usual);
    Preloading preloading(server, config.models);
    serveUntil(signals, server, preloading);
    server.http().close();
    tell("finishing the requests under way; a second signal drops them");
    while (!server.http().isFinished())
        if (signals.comeWithin(tick / 10)) throw Error("requests were dropped");
}

}  // namespace dragoman::cli
