#include "engine/library/model_names.h"

#include <re2/re2.h>

#include "engine/checkpoints/model_file_kinds.h"
#include "engine/library/archive.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

std::string plainName(std::string name) {
    RE2::GlobalReplace(&name, "[^A-Za-z0-9_.+-]+", "-");
    RE2::GlobalReplace(&name, "^[.-]+|-+$", "");
    return RE2::PartialMatch(name, "[A-Za-z]") ? name.substr(0, 100) : "";
}

/// These files are other programs' notes, so a value of another type is passed over.
std::string noteIn(const Checkpoint& checkpoint, const char* file, const char* key) {
    const auto found = checkpoint.files.find(file);
    const Json value =
        found == checkpoint.files.end() ? Json() : JsonFile(found->second).root().value(key, Json());
    return value.is_string() ? value.get<std::string>() : "";
}

}  // namespace

void requireModelName(const std::string& name) {
    if (!isPlainName(name))
        throw Error("\"{}\" cannot be a model's name: use a to z, digits, dots, dashes and underscores",
                    name);
}

std::string nameAfterPath(const fs::path& path) {
    const fs::path whole = fs::absolute(path).lexically_normal();
    const fs::path own = whole.has_filename() ? whole : whole.parent_path();
    std::string name = own.filename().string();
    if (!fs::is_directory(own)) name = modelFileStem(name);
    // The hub's cache keeps a model in models--OWNER--NAME/snapshots/COMMIT.
    if (own.parent_path().filename() == "snapshots")
        RE2::PartialMatch(own.parent_path().parent_path().string(), "models--[^/]*--([^/]*)$", &name);
    if (fs::is_regular_file(own) && !isArchive(own)) {
        RE2::Replace(&name, R"((\.intgemm.*|\.npz.*|\.json)$)", "");
        if (RE2::FullMatch(name, R"(model\d?|decoder|config.*|pytorch_model|checkpoint.*)"))
            name = own.parent_path().filename().string();
    }
    return plainName(name).empty() ? "model" : plainName(name);
}

std::string nameAfterMetadata(const Checkpoint& checkpoint, const std::string& pathName) {
    const Direction direction =
        checkpoint.languages.isBilingual() ? *checkpoint.languages.match({}) : Direction();
    const std::string pair = describe({direction});
    const std::string spaced = "-" + lowerCase(pathName) + "-";
    if (!direction.to.empty() &&
        RE2::PartialMatch(spaced,
                          fmt::format("[-_.]{}[-_2]{}[-_.]", RE2::QuoteMeta(baseLanguage(direction.from)),
                                      RE2::QuoteMeta(baseLanguage(direction.to)))))
        return {};
    for (const char* key : {"shortName", "shortname"})
        if (const std::string name = noteIn(checkpoint, "model_info.json", key); !name.empty())
            return plainName(name);
    if (!noteIn(checkpoint, "metadata.json", "from_code").empty()) return plainName("argos-" + pair);
    if (!noteIn(checkpoint, "metadata.json", "sourceLanguage").empty())
        return plainName(
            fmt::format("firefox-{}-{}", pair, noteIn(checkpoint, "metadata.json", "architecture")));
    // A model that was tuned still has the name of its base, so that counts only where the path says nothing.
    if (!RE2::FullMatch(
            lowerCase(pathName),
            R"((?:models?|downloads?|files|export(?:ed)?|archive|out(?:put)?|te?mp|new-folder|main|[\da-f]{16,})[-_\d]*)"))
        return {};
    const std::string base = noteIn(checkpoint, "config.json", "_name_or_path");
    if (const std::string name = plainName(base.substr(base.rfind('/') + 1)); !name.empty()) return name;
    return direction.from.empty() || direction.to.empty()
               ? ""
               : plainName(lowerCase(checkpoint.format.substr(checkpoint.format.rfind(' ') + 1)) + "-" +
                           pair);
}

}  // namespace dragoman
