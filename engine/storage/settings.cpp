#include "engine/storage/settings.h"

#include "engine/support/json_file.h"
#include "engine/support/stored_json.h"
#include "kernels/cpu/cpu_backend.h"
#include "platform/files.h"

namespace dragoman {
namespace {

constexpr int formatVersion = 1;

template <class Value>
std::string nameIn(const std::map<std::string, Value>& names, Value value) {
    return std::ranges::find_if(names, [&](const auto& each) { return each.second == value; })->first;
}

template <class Value>
Value choice(const JsonFile& file, const std::string& key, const std::map<std::string, Value>& names,
             Value fallback) {
    const auto name = file.get(key, nameIn(names, fallback));
    if (!names.contains(name)) throw FileError(file.path(), "\"{}\" cannot be \"{}\"", key, name);
    return names.at(name);
}

std::map<std::string, Theme> themesByName() {
    return {{"system", Theme::System}, {"light", Theme::Light}, {"dark", Theme::Dark}};
}

DeviceChoice deviceIn(const JsonFile& file, const std::string& text) {
    if (const auto device = DeviceChoice::parse(text)) return *device;
    throw FileError(file.path(), "a device cannot be \"{}\"", printable(text));
}

std::map<std::string, DeviceChoice> modelDevicesIn(const JsonFile& file) {
    std::map<std::string, DeviceChoice> devices;
    for (const auto& [model, text] : file.get<std::map<std::string, std::string>>("model_devices", {}))
        devices[model] = deviceIn(file, text);
    return devices;
}

Json asJson(const Settings& settings) {
    std::map<std::string, std::string> devices;
    for (const auto& [name, choice] : settings.modelDevices) devices[name] = choice.text();
    return {{"version", formatVersion},
            {"search", nameIn(searchModesByName(), settings.search)},
            {"beam", settings.beam},
            {"precision", nameIn(precisionsByName(), settings.precision)},
            {"threads", settings.threads},
            {"model", settings.model},
            {"from", settings.direction.from},
            {"to", settings.direction.to},
            {"memory_megabytes", settings.memoryMegabytes},
            {"idle_minutes", settings.idleMinutes},
            {"preloaded", settings.preloaded},
            {"device", settings.device.text()},
            {"model_devices", devices},
            {"store_sentences", settings.storesSentences},
            {"serve", settings.serves},
            {"server_port", settings.serverPort},
            {"allowed_origins", settings.allowedOrigins},
            {"keep_history", settings.keepsHistory},
            {"theme", nameIn(themesByName(), settings.theme)},
            {"text_zoom", settings.textZoom},
            {"int8_on_gpu", settings.int8OnGpu},
            {"formality", nameIn(formalitiesByName(), settings.formality)},
            {"project", settings.project},
            {"recent_languages", settings.recentLanguages}};
}

void write(const Folders& folders, const Json& values, const Json& before) {
    Settings::setAsideIfDamaged(folders);
    Json stored = JsonFile::optional(Settings::fileIn(folders)).root();
    for (const auto& [key, value] : values.items())
        if (!stored.contains(key) || value != before.value(key, Json())) stored[key] = value;
    writeFile(Settings::fileIn(folders), stored.dump(2) + "\n");
}

}  // namespace

const std::map<std::string, SearchMode>& searchModesByName() {
    static const std::map<std::string, SearchMode> names{
        {"auto", SearchMode::Auto}, {"greedy", SearchMode::Greedy}, {"beam", SearchMode::Beam}};
    return names;
}

const std::map<std::string, Formality>& formalitiesByName() {
    static const std::map<std::string, Formality> names{
        {"any", Formality::Any}, {"formal", Formality::Formal}, {"informal", Formality::Informal}};
    return names;
}

const std::map<std::string, Precision>& precisionsByName() {
    static const std::map<std::string, Precision> names{{"int8", Precision::Int8},
                                                        {"float32", Precision::Float32}};
    return names;
}

Settings Settings::load(const Folders& folders) {
    const Settings defaults;
    if (!fs::exists(fileIn(folders))) return {};
    const JsonFile file(fileIn(folders));
    file.requireVersion(formatVersion);
    return {
        .search = choice(file, "search", searchModesByName(), defaults.search),
        .beam = file.integer("beam", 2, maxBeamSize, defaults.beam),
        .precision = choice(file, "precision", precisionsByName(), defaults.precision),
        .threads = file.integer("threads", 0, maxThreads, defaults.threads),
        .model = file.get<std::string>("model", ""),
        .direction = canonicalDirection({file.get<std::string>("from", ""), file.get<std::string>("to", "")}),
        .memoryMegabytes = file.integer("memory_megabytes", 0, maxMemoryMegabytes, defaults.memoryMegabytes),
        .idleMinutes = file.integer("idle_minutes", 0, maxIdleMinutes, defaults.idleMinutes),
        .preloaded = file.get("preloaded", defaults.preloaded),
        .device = deviceIn(file, file.get("device", defaults.device.text())),
        .modelDevices = modelDevicesIn(file),
        .storesSentences = file.get("store_sentences", defaults.storesSentences),
        .serves = file.get("serve", defaults.serves),
        .serverPort = file.integer("server_port", 1, maxPort, defaults.serverPort),
        .allowedOrigins = file.get("allowed_origins", defaults.allowedOrigins),
        .keepsHistory = file.get("keep_history", defaults.keepsHistory),
        .theme = choice(file, "theme", themesByName(), defaults.theme),
        .textZoom = file.integer("text_zoom", minZoom, maxZoom, defaults.textZoom),
        .int8OnGpu = file.get("int8_on_gpu", defaults.int8OnGpu),
        .formality = choice(file, "formality", formalitiesByName(), defaults.formality),
        .project = file.get("project", defaults.project),
        .recentLanguages = file.get("recent_languages", defaults.recentLanguages)};
}

Settings Settings::salvage(const Folders& folders) {
    constexpr std::uint64_t maxBytes = 1'000'000;
    std::string text;
    try {
        text = readFile(fileIn(folders), maxBytes);
    } catch (const FileError&) {
        return {};
    }
    std::erase_if(text, [](unsigned char each) { return std::isspace(each) != 0; });
    return {.storesSentences = text.find(R"("store_sentences":false)") == std::string::npos,
            .keepsHistory = text.find(R"("keep_history":false)") == std::string::npos};
}

bool Settings::setAsideIfDamaged(const Folders& folders) {
    return dragoman::setAsideIfDamaged(fileIn(folders), formatVersion, [&] { load(folders); });
}

void Settings::noteLanguage(const std::string& code) {
    constexpr std::size_t maxRecent = 5;
    if (code.empty()) return;
    std::erase(recentLanguages, code);
    recentLanguages.insert(recentLanguages.begin(), code);
    recentLanguages.resize(std::min(recentLanguages.size(), maxRecent));
}

void Settings::followRenaming(const std::string& oldName, const std::string& newName) {
    if (model == oldName) model = newName;
    std::ranges::replace(preloaded, oldName, newName);
    if (auto own = modelDevices.extract(oldName)) modelDevices[newName] = own.mapped();
}

void Settings::save(const Folders& folders) const {
    write(folders, asJson(*this), Json::object());
}

void Settings::saveChanges(const Folders& folders, const Settings& before) const {
    write(folders, asJson(*this), asJson(before));
}

}  // namespace dragoman
