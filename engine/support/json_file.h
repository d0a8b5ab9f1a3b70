#pragma once

#include <nlohmann/json.hpp>

#include "platform/error.h"

namespace dragoman {

using Json = nlohmann::json;

/// Errors name `origin`.
Json parseJson(std::string_view text, const std::filesystem::path& origin);
Json parseJsonObject(std::string_view text, const std::filesystem::path& origin);
/// For what comes over a network: null where parseJson() would throw.
Json parseJsonOrNull(std::string_view text);

/// A path or a message may have bytes that are not UTF-8, which become U+FFFD. With no indent, it is one
/// line.
template <class AnyJson>
std::string jsonText(const AnyJson& value, int indent = -1) {
    return value.dump(indent, ' ', false, AnyJson::error_handler_t::replace);
}

/// A JSON object from a file, whose accessors name the file and the key when a value is missing or wrong.
class JsonFile {
public:
    explicit JsonFile(std::filesystem::path path);
    JsonFile(std::filesystem::path path, Json root) : path_(std::move(path)), root_(std::move(root)) {}
    /// An empty object if there is no such file.
    static JsonFile optional(const std::filesystem::path& path);

    const std::filesystem::path& path() const { return path_; }
    const Json& root() const { return root_; }
    bool has(const std::string& key) const { return root_.contains(key) && !root_[key].is_null(); }

    template <class T>
    T get(const std::string& key) const {
        if (!has(key)) throw FileError(path_, "\"{}\" is missing", key);
        try {
            return root_[key].get<T>();
        } catch (const Json::exception&) {
            throw FileError(path_, "\"{}\" has the wrong type", key);
        }
    }

    template <class T>
    T get(const std::string& key, T fallback) const {
        return has(key) ? get<T>(key) : std::move(fallback);
    }

    /// A whole number from `least` to `most`.
    int integer(const std::string& key, int minimum, int maximum) const;
    int integer(const std::string& key, int minimum, int maximum, int fallback) const;

    /// Refuses a stored format that a later release wrote.
    void requireVersion(int newestKnown) const;

private:
    std::filesystem::path path_;
    Json root_;
};

}  // namespace dragoman
