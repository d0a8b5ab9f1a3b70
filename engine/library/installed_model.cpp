#include "engine/library/installed_model.h"

#include "engine/checkpoints/checkpoint.h"
#include "engine/support/json_file.h"
#include "engine/text/unicode.h"
#include "platform/files.h"

namespace dragoman {
namespace {

constexpr int formatVersion = 2;
// It adds the connection. Earlier releases would take such a model for a local one.
constexpr int remoteVersion = 3;

using Codes = std::vector<std::string>;

/// It had a list of pairs, and a size for each file.
void readVersionOne(const JsonFile& manifest, InstalledModel& model) {
    for (const auto& [from, to] : manifest.get<std::vector<std::array<std::string, 2>>>("directions")) {
        auto& blocks = model.languages.blocks;
        // Its sources could be a list with plus signs, or "mul".
        Codes sources;
        for (std::size_t begin = 0, end = 0; begin <= from.size(); begin = end + 1) {
            end = std::min(from.find('+', begin), from.size());
            sources.push_back(from == "mul" ? "" : canonicalLanguage(from.substr(begin, end - begin)));
        }
        if (blocks.empty() || blocks.back().from != sources) blocks.push_back({sources});
        blocks.back().to.push_back(canonicalLanguage(to));
    }
    for (const auto& [name, size] : manifest.get<std::map<std::string, std::uint64_t>>("files"))
        model.files[name] = {size};
}

void readVersionTwo(const JsonFile& manifest, InstalledModel& model) {
    try {
        for (const Json& block : manifest.get<std::vector<Json>>("languages"))
            model.languages.blocks.push_back({block.at("from"), block.at("to")});
        for (const auto& [name, file] : manifest.get<std::map<std::string, Json>>("files"))
            model.files[name] = {file.at("size"), file.at("checksum")};
    } catch (const Json::exception&) {
        throw FileError(manifest.path(), "is damaged; install the model again");
    }
    model.alias = manifest.get<std::string>("alias", "");
    model.format = manifest.get<std::string>("format", "");
    model.licence = manifest.get<std::string>("licence", "");
    model.suspicion = manifest.get<std::string>("suspicion", "");
    model.damagedFile = manifest.get<std::string>("damaged_file", "");
}

Connection connectionIn(const JsonFile& manifest) {
    Connection connection = Connection::of(manifest.get<std::vector<std::string>>("addresses"));
    connection.tokenFile = manifest.get<std::string>("token_file", "");
    connection.timeoutSeconds = manifest.integer("timeout_seconds", 1, maxTimeoutSeconds);
    return connection;
}

void readManifest(InstalledModel& model) {
    const JsonFile manifest(model.folder / manifestName);
    manifest.requireVersion(remoteVersion);
    if (manifest.get<int>("version") == remoteVersion) model.connection = connectionIn(manifest);
    model.source = manifest.get<std::string>("source");
    model.revision = manifest.get<std::string>("revision");
    manifest.get<int>("version") == 1 ? readVersionOne(manifest, model) : readVersionTwo(manifest, model);
    const char* remedy = model.source.empty() ? "import the model again" : "install the model again";
    if (!model.languages.serves({})) throw FileError(manifest.path(), "lists no languages; {}", remedy);
    for (const auto& [name, stored] : model.files) {
        if (!staysInside(name)) throw FileError(manifest.path(), "lists a file outside its folder");
        const fs::path file = model.folder / name;
        if (!fs::exists(file)) throw FileError(file, "is missing; {}", remedy);
        if (const auto actual = fs::file_size(file); actual != stored.size)
            throw FileError(file, "{}: it has {} bytes, not {}; {}",
                            actual < stored.size ? "is truncated" : "has changed", actual, stored.size,
                            remedy);
        if (name == model.damagedFile)
            throw FileError(file, "has changed: its checksum is wrong; {}", remedy);
    }
}

}  // namespace

InstalledModel InstalledModel::inspect(const fs::path& folder) {
    InstalledModel model{.name = folder.filename().string(), .folder = folder};
    try {
        readManifest(model);
    } catch (const OutOfDescriptors&) {
        throw;
    } catch (const std::exception& error) {
        model.problem = messageOf(error);
    }
    return model;
}

void InstalledModel::writeManifest() const {
    Json manifest{{"version", formatVersion},    {"source", source},
                  {"revision", revision},        {"format", format},
                  {"licence", licence},          {"suspicion", suspicion},
                  {"damaged_file", damagedFile}, {"files", Json::object()}};
    if (!alias.empty()) manifest["alias"] = alias;
    if (isRemote())
        manifest.update({{"version", remoteVersion},
                         {"token_file", connection.tokenFile.string()},
                         {"timeout_seconds", connection.timeoutSeconds}});
    for (const TritonAddress& address : connection.addresses) manifest["addresses"].push_back(address.text());
    for (const LanguagePairs::Block& block : languages.blocks)
        manifest["languages"].push_back({{"from", block.from}, {"to", block.to}});
    for (const auto& [file, stored] : files)
        manifest["files"][file] = {{"size", stored.size}, {"checksum", stored.checksum}};
    writeFile(folder / manifestName, jsonText(manifest, 1) + "\n");
}

bool InstalledModel::isDecoderOnly() const {
    return format.ends_with(decoderOnlyMark);
}

std::uint64_t InstalledModel::bytes() const {
    std::uint64_t sum = 0;
    for (const auto& [file, stored] : files) sum += stored.size;
    return sum;
}

const char* InstalledModel::verdict() const {
    if (isRemote()) return "it is a remote model, and has no files here";
    const bool hasChecksums =
        std::ranges::none_of(files, [](const auto& file) { return file.second.checksum.empty(); });
    return hasChecksums ? "every file is whole"
                        : "every file has its size; an earlier release installed it, and kept no checksums";
}

bool isNonCommercial(const std::string& licence) {
    return lowerCase(licence).find("-nc") != std::string::npos;
}

std::string describeLicence(const std::string& licence) {
    return licence.empty()            ? "licence not known"
           : isNonCommercial(licence) ? licence + " (non-commercial)"
                                      : licence;
}

}  // namespace dragoman
