#include "app/server/server_config.h"

#include <fmt/format.h>

#include "app/server/opennmt_config.h"
#include "engine/bitext/glossary_files.h"
#include "engine/checkpoints/checkpoint.h"
#include "engine/devices/precision_choice.h"
#include "engine/library/given_model.h"
#include "engine/storage/settings.h"
#include "engine/support/json_file.h"
#include "engine/text/unicode.h"
#include "kernels/cpu/cpu_backend.h"

namespace dragoman::server {
namespace {

constexpr int formatVersion = 1;
constexpr int maxRequestBytes = 64'000'000;
constexpr int maxQueueLength = 400;  // under the limit of connections, so that the others can still be told
constexpr int maxIdleSeconds = 31'000'000;

using Names = std::vector<std::string>;

void requireKnownKeys(const JsonFile& object, const Names& known) {
    for (const auto& [key, value] : object.root().items()) {
        if (std::ranges::count(known, key) == 0)
            throw FileError(object.path(), "\"{}\" is not a key; the keys are {}", printable(key),
                            fmt::join(known, ", "));
        if (value.is_null())
            throw FileError(object.path(), "\"{}\" is null; give it a value, or leave it out", key);
    }
}

/// Blank if it is not there.
std::string choice(const JsonFile& object, const std::string& key, const Names& names) {
    auto name = object.get<std::string>(key, "");
    if (object.has(key) && std::ranges::count(names, name) == 0)
        throw FileError(object.path(), "\"{}\" is \"{}\", but must be one of {}", key, printable(name),
                        fmt::join(names, ", "));
    return name;
}

/// Puts the key before what `work` throws.
template <class Work>
auto underKey(const JsonFile& object, const std::string& key, const Work& work) {
    try {
        return work();
    } catch (const Error& error) {
        throw FileError(object.path(), "\"{}\": {}", key, error.what());
    }
}

/// Leaves the model only the directions that the entry names.
void narrowLanguages(const JsonFile& entry, InstalledModel& model) {
    const auto side = [&](const std::string& key) {
        const auto given = entry.get<std::string>(key, "");
        return underKey(entry, key, [&] { return directionMeant({given, ""}).from; });
    };
    const Direction wanted{side("from"), side("to")};
    if (wanted == Direction{} || !model.problem.empty()) return;
    LanguagePairs narrowed;
    for (const LanguagePairs::Block& block : model.languages.blocks) {
        const auto nearest = LanguagePairs{{block}}.match(wanted);
        if (!nearest) continue;
        const auto only = [](const Names& all, const std::string& given, const std::string& found) {
            return given.empty() ? all : Names{found.empty() ? given : found};
        };
        narrowed.blocks.push_back(
            {only(block.from, wanted.from, nearest->from), only(block.to, wanted.to, nearest->to)});
    }
    if (narrowed.blocks.empty())
        throw FileError(entry.path(), "\"{}\": {} does not translate {}; it has {}",
                        model.languages.serves({wanted.from, ""}) ? "to" : "from", model.name,
                        inWords(wanted), model.languages.summary());
    model.languages = std::move(narrowed);
}

void readDevice(const JsonFile& entry, ModelRequest& request) {
    const std::string precision = choice(entry, "precision", {"int8", "float16", "float32"});
    const auto device = DeviceChoice::parse(entry.get("device", request.device.text()));
    if (!device)
        throw FileError(entry.path(),
                        "\"device\" must be auto, cpu, cuda, or cuda: and the numbers of cards");
    const DeviceAndPrecision chosen =
        underKey(entry, "precision", [&] { return deviceAndPrecisionFor(*device, precision); });
    request.device = chosen.device;
    if (!precision.empty()) {
        request.precision = chosen.precision;
        request.gpuPrecision = chosen.gpuPrecision;
    }
    request.exact = entry.get("exact", request.exact);
}

void readSearch(const JsonFile& entry, TranslationOptions& options) {
    const std::string search = choice(entry, "search", {"auto", "greedy", "beam"});
    if (entry.has("beam") && search == "greedy")
        throw FileError(entry.path(), "\"beam\" cannot go with a greedy search");
    options.beam = entry.integer("beam", 1, maxBeamSize, options.beam);
    if (entry.has("beam")) options.search = SearchMode::Beam;
    if (!search.empty()) options.search = searchModesByName().at(search);
    options.lineBreaks =
        entry.get("lines", options.lineBreaks == LineBreaks::Keep) ? LineBreaks::Keep : LineBreaks::Rejoin;
}

std::shared_ptr<const Glossary> glossaryOf(const fs::path& file, const InstalledModel& model) {
    const std::vector<Direction> directions = model.languages.directions();
    if (directions.size() != 1)
        throw Error("it is for two languages, but {} has {}; add \"from\" and \"to\"", model.name,
                    model.languages.summary());
    std::vector<Term> terms = importTerms(file, directions.front());
    if (terms.empty()) throw FileError(file, "has no terms for {}", describe(directions));
    return std::make_shared<Glossary>(std::move(terms), directions.front().from);
}

ServedModel readModel(const JsonFile& entry, const ServedModel& usual, const Folders& folders,
                      const fs::path& base) {
    requireKnownKeys(entry, {"model", "name", "from", "to", "device", "precision", "search", "beam", "exact",
                             "lines", "glossary", "preload", "idle_seconds", "when_idle"});
    const auto name = entry.get<std::string>("model");
    ServedModel served =
        underKey(entry, "model", [&] { return servedModelNamed(name, usual, folders, base); });
    narrowLanguages(entry, served.model);
    served.isNarrowed = entry.has("from") || entry.has("to");
    served.model.name = entry.get("name", served.model.name);
    if (entry.has("name") && !isPlainName(served.model.name))
        throw FileError(entry.path(), "\"name\" must be of letters, digits, dots and dashes");
    readDevice(entry, served.request);
    readSearch(entry, served.options);
    if (const fs::path file = base / entry.get<std::string>("glossary", ""); entry.has("glossary"))
        served.options.glossary = underKey(entry, "glossary", [&] { return glossaryOf(file, served.model); });
    served.usesSavedGlossary = served.usesSavedGlossary && !entry.has("glossary");
    served.preloads = entry.get("preload", false);
    served.idleTime = std::chrono::seconds(entry.integer("idle_seconds", 0, maxIdleSeconds, 0));
    if (choice(entry, "when_idle", {"unload", "cpu"}) == "cpu")
        served.whenIdle = ServedModel::WhenIdle::MoveToCpu;
    return served;
}

void requireNoClash(const ServedModel& served, std::span<const ServedModel> earlier,
                    const std::string& place) {
    const ModelRequest& own = served.request;
    for (const ServedModel& other : earlier) {
        if (other.model.name == served.model.name)
            throw FileError(place, "{} is there already; give this one a \"name\"", served.model.name);
        if (other.request.folder != own.folder) continue;
        if (other.request.precision != own.precision ||
            other.request.precisionOnGpu() != own.precisionOnGpu() || other.request.device != own.device)
            throw FileError(place, "{} must be those of {}, whose weights it shares",
                            served.openNmt ? "its GPUs" : R"("device" and "precision")", other.model.name);
        if (other.request.hints != own.hints)
            throw FileError(place, "its tokenizers must be those of {}, whose weights it shares",
                            other.model.name);
    }
}

ServerConfig readOpenNmtConfig(const JsonFile& root, const ServedModel& usual) {
    ServerConfig config{.options = {.http = {.port = usualPort}, .openNmtRoot = "/translator"},
                        .models = readOpenNmtModels(root, usual)};
    for (std::size_t i = 0; i < config.models.size(); ++i)
        requireNoClash(config.models[i], std::span(config.models).first(i),
                       fmt::format("{}: models[{}]", root.path().string(), i));
    return config;
}

ServerOptions readOptions(const JsonFile& file) {
    ServerOptions options;
    options.http.address = addressMeant(file.get("host", options.http.address));
    if (options.http.address.empty())
        throw FileError(file.path(), "\"host\" must be an IP address, such as 127.0.0.1");
    options.http.port = file.integer("port", 0, maxPort, usualPort);
    options.http.maxBodyBytes =
        file.integer("max_request_bytes", 1, maxRequestBytes, static_cast<int>(options.http.maxBodyBytes));
    options.maxRequests = file.integer("max_queue", 1, maxQueueLength, options.maxRequests);
    options.gate.apiKey = file.get<std::string>("api_key", "");
    if (file.has("api_key") && options.gate.apiKey.empty())
        throw FileError(file.path(), "\"api_key\" is empty");
    for (const std::string& origin : file.get<Names>("allowed_origins", {}))
        options.gate.allowedOrigins.push_back(
            underKey(file, "allowed_origins", [&] { return originMeant(origin); }));
    for (const std::string& host : file.get<Names>("allowed_hosts", {})) {
        if (!isPlainName(host))
            throw FileError(file.path(), "\"allowed_hosts\" takes names without a port, not \"{}\"",
                            printable(host));
        options.gate.allowedHosts.push_back(lowerCase(host));
    }
    return options;
}

}  // namespace

std::string addressMeant(const std::string& host) {
    if (host == "localhost") return HttpOptions().address;
    return isAddress(host) ? host : "";
}

std::string urlRootMeant(std::string_view given) {
    given.remove_prefix(std::min(given.find_first_not_of('/'), given.size()));
    return given.empty() ? "" : "/" + std::string(given.substr(0, given.find_last_not_of('/') + 1));
}

ServedModel servedModelNamed(const std::string& name, ServedModel usual, const Folders& folders,
                             const fs::path& base) {
    if (auto installed = installedModelMeant(name, folders, base)) {
        usual.model = std::move(*installed);
        if (!usual.model.problem.empty()) throw Error("{}", usual.model.problem);
    } else {
        const fs::path path = fs::canonical(base / name);
        usual.model = {
            .name = path.filename().string(), .folder = path, .languages = openCheckpoint(path).languages};
    }
    usual.request.folder = usual.model.folder;
    return usual;
}

ServerConfig readServerConfig(const fs::path& file, const ServedModel& usual, const Folders& folders) {
    const JsonFile root(file);
    if (isOpenNmtConfig(root)) return readOpenNmtConfig(root, usual);
    if (root.has("version")) root.requireVersion(formatVersion);
    requireKnownKeys(root, {"version", "host", "port", "api_key", "allowed_origins", "allowed_hosts",
                            "threads", "memory_megabytes", "max_request_bytes", "max_queue", "models"});
    ServerConfig config{readOptions(root), root.integer("threads", 0, maxThreads, 0),
                        root.integer("memory_megabytes", 0, maxMemoryMegabytes, 0)};
    const auto entries = root.get<std::vector<Json>>("models", {});
    if (root.has("models") && entries.empty())
        throw FileError(file, "\"models\" is empty; leave it out to serve all");
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const std::string place = fmt::format("{}: models[{}]", file.string(), i);
        if (!entries[i].is_object()) throw FileError(place, "must be an object with a \"model\"");
        ServedModel served = readModel({place, entries[i]}, usual, folders, file.parent_path());
        requireNoClash(served, config.models, place);
        served.rank = static_cast<int>(i);
        config.models.push_back(std::move(served));
    }
    return config;
}

}  // namespace dragoman::server
