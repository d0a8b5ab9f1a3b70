#include "engine/support/json_file.h"

#include "platform/files.h"

namespace dragoman {
namespace {

constexpr std::uint64_t maxJsonBytes = 64'000'000;
constexpr int maxDepth = 64;

/// Copying and printing a value recurse, so depth is limited before there is one.
bool nestsTooDeeply(std::string_view text) {
    int depth = 0;
    bool inString = false;
    for (std::size_t i = 0; i < text.size() && depth <= maxDepth; ++i) {
        const char each = text[i];
        if (each == '"') inString = !inString;
        if (inString && each == '\\') ++i;
        if (!inString && (each == '[' || each == '{')) ++depth;
        if (!inString && (each == ']' || each == '}')) --depth;
    }
    return depth > maxDepth;
}

}  // namespace

Json parseJson(std::string_view text, const fs::path& origin) {
    if (nestsTooDeeply(text)) throw FileError(origin, "is nested more than {} deep", maxDepth);
    try {
        return Json::parse(text);
    } catch (const Json::parse_error& error) {
        if (error.byte > text.size()) throw FileError(origin, "is truncated: its JSON ends too early");
        throw FileError(origin, "is not valid JSON at byte {}", error.byte);
    } catch (const Json::out_of_range&) {
        throw FileError(origin, "holds a number that is too large");
    }
}

Json parseJsonObject(std::string_view text, const fs::path& origin) {
    Json root = parseJson(text, origin);
    if (!root.is_object()) throw FileError(origin, "is not a JSON object");
    return root;
}

Json parseJsonOrNull(std::string_view text) {
    Json value = nestsTooDeeply(text) ? Json() : Json::parse(text, nullptr, false);
    if (value.is_discarded()) value = nullptr;
    return value;
}

JsonFile::JsonFile(fs::path path)
    : path_(std::move(path)), root_(parseJsonObject(readFile(path_, maxJsonBytes), path_)) {}

JsonFile JsonFile::optional(const fs::path& path) {
    return fs::exists(path) ? JsonFile(path) : JsonFile(path, Json::object());
}

int JsonFile::integer(const std::string& key, int minimum, int maximum) const {
    const auto value = get<double>(key);
    if (value < minimum || value > maximum || value != static_cast<int>(value))
        throw FileError(path_, "\"{}\" is {}, but must be a whole number from {} to {}", key, value, minimum,
                        maximum);
    return static_cast<int>(value);
}

int JsonFile::integer(const std::string& key, int minimum, int maximum, int fallback) const {
    return has(key) ? integer(key, minimum, maximum) : fallback;
}

void JsonFile::requireVersion(int newestKnown) const {
    const int version = integer("version", 1, std::numeric_limits<int>::max());
    if (version > newestKnown)
        throw FileError(path_, "was written by a newer Dragoman (format {}; this one reads up to {})",
                        version, newestKnown);
}

}  // namespace dragoman
