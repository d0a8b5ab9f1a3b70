#include "app/server/opennmt_config.h"

#include <cmath>
#include <set>

#include "engine/checkpoints/checkpoint.h"

namespace dragoman::server {
namespace {

using Keys = std::set<std::string>;

constexpr int maxModelId = 1'000'000'000;
constexpr int maxTokensAsked = 100'000;

JsonFile sectionOf(const JsonFile& object, const std::string& key) {
    return {object.path().string() + "." + key, object.get<Json::object_t>(key, {})};
}

[[noreturn]] void cannotHonour(const JsonFile& object, const std::string& key,
                               std::string_view reason = "Dragoman does not implement it") {
    throw FileError(object.path(), "\"{}\" cannot be honoured: {}", printable(key), reason);
}

/// OpenNMT makes a command line of them, so a number may be a text, and a flag is on even if it is false.
JsonFile searchOptionsOf(const JsonFile& entry) {
    static const Keys honoured{"beam_size",        "n_best",          "min_length", "max_length",
                               "max_length_ratio", "length_penalty",  "alpha",      "replace_unk",
                               "tgt_prefix",       "tgt_file_prefix", "gpu"};
    static const Keys changesNoResult{
        "batch_size",  "batch_type", "verbose",    "log_file",       "log_file_level",
        "report_time", "seed",       "fp32",       "int8",           "precision",
        "data_type",   "output",     "shard_size", "self_attn_type", "models",
        "model",       "src"};
    static const Json doNothing{{"beta", 0},
                                {"coverage_penalty", "none"},
                                {"block_ngram_repeat", 0},
                                {"ratio", 0},
                                {"random_sampling_topk", 0},
                                {"random_sampling_topp", 0},
                                {"random_sampling_temp", 1},
                                {"phrase_table", ""},
                                {"dump_beam", ""},
                                {"ignore_when_blocking", Json::array()},
                                {"world_size", 1}};
    const JsonFile given = sectionOf(entry, "opt");
    Json options = Json::object();
    for (const auto& [key, value] : given.root().items()) {
        const Json number =
            value.is_string() ? Json::parse(value.get<std::string>(), nullptr, false) : Json();
        options[key] = number.is_number() ? number : value;
        const bool takesBest = key == "random_sampling_topk" && options[key] == 1;
        if (!honoured.contains(key) && !changesNoResult.contains(key) && !takesBest &&
            (!doNothing.contains(key) || doNothing[key] != options[key]))
            cannotHonour(given, key);
    }
    return {given.path(), std::move(options)};
}

void checkCTranslate2Arguments(const JsonFile& entry, const JsonFile& search) {
    static const Keys changesNoResult{"device",       "device_index",   "inter_threads", "intra_threads",
                                      "compute_type", "max_batch_size", "batch_type"};
    static const std::map<std::string, std::pair<const char*, int>> repeats{
        {"beam_size", {"beam_size", 5}},
        {"num_hypotheses", {"n_best", 1}},
        {"min_decoding_length", {"min_length", 0}},
        {"max_decoding_length", {"max_length", 250}}};
    for (const char* name : {"ct2_translator_args", "ct2_translate_batch_args"})
        for (const JsonFile arguments = sectionOf(entry, name);
             const auto& [key, value] : arguments.root().items()) {
            if (changesNoResult.contains(key)) continue;
            if (!repeats.contains(key)) cannotHonour(arguments, key);
            if (const auto& [own, usual] = repeats.at(key); value != search.root().value(own, Json(usual)))
                cannotHonour(arguments, key, fmt::format("\"{}\" in \"opt\" differs from it", own));
        }
}

Hints::Side tokenizerOf(const JsonFile& tokenizer, const fs::path& root) {
    if (tokenizer.root().empty()) return {.words = "none"};
    const auto type = tokenizer.get<std::string>("type");
    if (type == "sentencepiece")
        return {.subwords = root / tokenizer.get<std::string>("model"), .words = "none"};
    if (type != "pyonmttok") throw FileError(tokenizer.path(), "\"type\" must be sentencepiece or pyonmttok");
    const JsonFile parameters = sectionOf(tokenizer, "params");
    Json options = parameters.root();
    options["mode"] = tokenizer.get<std::string>("mode");
    const auto file = parameters.get("bpe_model_path", parameters.get<std::string>("sp_model_path", ""));
    return {.subwords = file.empty() ? "" : root / file, .words = options.dump()};
}

Hints hintsOf(const JsonFile& entry, const fs::path& root) {
    const JsonFile tokenizer = sectionOf(entry, "tokenizer");
    const bool hasSides = tokenizer.has("src") && tokenizer.has("tgt");
    return {.source = tokenizerOf(hasSides ? sectionOf(tokenizer, "src") : tokenizer, root),
            .target = tokenizerOf(hasSides ? sectionOf(tokenizer, "tgt") : tokenizer, root),
            .isComplete = true};
}

/// The defaults are those of the version that wrote the model.
OpenNmtEntry searchOf(const JsonFile& search, const std::string& format) {
    const bool isOld = format == "OpenNMT-py 2";
    const bool isCTranslate2 = !format.starts_with("OpenNMT-py");
    const auto penalty = search.get<std::string>("length_penalty", isOld ? "none" : "avg");
    const double alpha = search.get("alpha", isOld ? 0.0 : 1.0);
    if (penalty != "none" && alpha != 0 && (penalty != "avg" || alpha != 1))
        cannotHonour(search, penalty == "avg" ? "alpha" : "length_penalty");
    using Penalty = OpenNmtEntry::Penalty;
    OpenNmtEntry entry{.results = search.integer("n_best", 1, maxBeamSize, 1),
                       .penalty = isCTranslate2                               ? Penalty::Tokens
                                  : penalty == "avg" && (alpha == 1 || isOld) ? Penalty::TokensWithStart
                                                                              : Penalty::None,
                       .takesPrefix = search.has("tgt_prefix") || search.has("tgt_file_prefix")};
    TranslationOptions& options = entry.options;
    options.raw = true;
    options.beam = search.integer("beam_size", 1, maxBeamSize, 5);
    if (entry.results > options.beam) cannotHonour(search, "n_best", "it is more than \"beam_size\"");
    options.search = options.beam > 1 ? SearchMode::Beam : SearchMode::Greedy;
    // The engine ranks by the mean, so any other order needs all that the beam has finished.
    options.alternatives = (entry.penalty == Penalty::None ? options.beam : entry.results) - 1;
    options.whenRaw = {search.integer("min_length", 0, maxTokensAsked, 0),
                       search.integer("max_length", 1, maxTokensAsked, isOld ? 100 : 250),
                       std::clamp(search.get("max_length_ratio", 0.0), 0.0, 100.0),
                       search.has("replace_unk")};
    if (options.whenRaw.minLength > options.whenRaw.maxLength)
        cannotHonour(search, "min_length", "it is more than \"max_length\"");
    if (options.beam > 1 && search.get("random_sampling_topk", 0) == 1)
        cannotHonour(search, "random_sampling_topk");
    return entry;
}

std::vector<std::string> modelNamesOf(const JsonFile& entry) {
    if (!entry.has("models")) return {entry.get<std::string>("model")};
    if (entry.root()["models"].is_string()) return {entry.get<std::string>("models")};
    auto names = entry.get<std::vector<std::string>>("models");
    if (names.size() != 1)
        cannotHonour(entry, "models", "Dragoman does not run ensembles, so name one model");
    return names;
}

void readIdleTime(const JsonFile& entry, ServedModel& served) {
    constexpr double maxSeconds = 31e6;
    if (const double seconds = entry.get("timeout", -1.0); seconds >= 0)
        served.idleTime =
            std::chrono::milliseconds(std::max(std::lround(1000 * std::min(seconds, maxSeconds)), 1L));
    const auto then = entry.get<std::string>("on_timeout", "to_cpu");
    if (then != "to_cpu" && then != "unload")
        throw FileError(entry.path(), "\"on_timeout\" must be to_cpu or unload");
    served.whenIdle = then == "unload" ? ServedModel::WhenIdle::Unload : ServedModel::WhenIdle::MoveToCpu;
}

/// OpenNMT passes over any other key, which is harmless only for a label.
void checkSections(const JsonFile& entry) {
    static const Keys honoured{"models", "opt", "tokenizer", "ct2_translator_args",
                               "ct2_translate_batch_args"};
    for (const auto& [key, value] : entry.root().items()) {
        if (!value.is_structured() || value.empty() || honoured.contains(key)) continue;
        if (key.ends_with("process"))
            cannotHonour(entry, key, "it names Python functions, and Dragoman runs no Python");
        cannotHonour(entry, key);
    }
}

DeviceChoice deviceOf(const JsonFile& search) {
    const int card = search.integer("gpu", -1, 1000, -1);
    return card < 0 ? DeviceChoice{DeviceChoice::Kind::Cpu} : DeviceChoice{DeviceChoice::Kind::Gpu, {card}};
}

ServedModel readEntry(const JsonFile& entry, int id, const std::string& usualRoot, ServedModel served) {
    checkSections(entry);
    const fs::path root = entry.get("model_root", usualRoot);
    const JsonFile search = searchOptionsOf(entry);
    checkCTranslate2Arguments(entry, search);
    const fs::path file = root / modelNamesOf(entry).front();
    ModelRequest& request = served.request;
    request.folder = fs::weakly_canonical(
        fs::absolute(entry.has("ct2_model") ? root / entry.get<std::string>("ct2_model") : file));
    request.hints = hintsOf(entry, root);
    if (request.device.kind == DeviceChoice::Kind::Auto) request.device = deviceOf(search);
    const Checkpoint checkpoint = [&] {
        try {
            return openCheckpoint(request.folder, request.hints);
        } catch (const Error& error) {
            throw FileError(entry.path(), "{}", error.what());
        }
    }();
    served.model = {.name = std::to_string(id), .folder = request.folder, .languages = checkpoint.languages};
    served.preloads = entry.get("load", false);
    readIdleTime(entry, served);

    OpenNmtEntry own = searchOf(search, checkpoint.format);
    own.description = {{"model_id", id},
                       {"models", {file.string()}},
                       {"opt", entry.root().value("opt", Json::object())},
                       {"timeout", entry.root().value("timeout", Json(-1))}};
    if (const Json tokenizer = entry.root().value("tokenizer", Json()); !tokenizer.is_null())
        own.description["tokenizer"] =
            tokenizer.contains("src") ? tokenizer : Json{{"src", tokenizer}, {"tgt", tokenizer}};
    served.openNmt = std::make_shared<OpenNmtEntry>(std::move(own));
    return served;
}

}  // namespace

bool isOpenNmtConfig(const JsonFile& root) {
    const Json models = root.root().value("models", Json());
    return root.has("models_root") ||
           (models.is_array() && std::any_of(models.begin(), models.end(), [](const Json& each) {
                return each.contains("id") || each.contains("opt");
            }));
}

std::vector<ServedModel> readOpenNmtModels(const JsonFile& root, const ServedModel& usual) {
    const auto entries = root.get<std::vector<Json>>("models");
    if (entries.empty()) throw FileError(root.path(), "\"models\" is empty");
    std::vector<ServedModel> models;
    std::set<int> ids;
    int nextId = 0;
    for (const Json& each : entries) {
        const JsonFile entry(fmt::format("{}: models[{}]", root.path().string(), models.size()), each);
        if (!each.is_object()) throw FileError(entry.path(), "must be an object with a \"model\"");
        while (!entry.has("id") && ids.contains(nextId)) ++nextId;
        const int id = entry.integer("id", 0, maxModelId, nextId);
        if (!ids.insert(id).second) throw FileError(entry.path(), "the id {} is there already", id);
        models.push_back(
            readEntry(entry, id, root.get<std::string>("models_root", "./available_models"), usual));
    }
    return models;
}

}  // namespace dragoman::server
