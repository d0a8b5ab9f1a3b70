#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>

namespace dragoman {

/// Where Dragoman keeps things.
struct Folders {
    std::filesystem::path settings;
    std::filesystem::path models;
    std::filesystem::path cache;
    /// The id of the project in use. Blank for the default one.
    std::string project;

    /// Where that project has its glossaries and its memory.
    std::filesystem::path projectFolder() const {
        return project.empty() ? settings : settings / "projects" / project;
    }
    Folders inProject(std::string id) const { return {settings, models, cache, std::move(id)}; }

    static Folders under(const std::filesystem::path& home);
    /// Under DRAGOMAN_HOME if that is set, and otherwise in the XDG folders.
    static Folders fromEnvironment();
};

/// The value of the first of these variables that is set and not empty, or else `fallback`.
std::string environment(std::initializer_list<const char*> names, const std::string& fallback = {});

std::filesystem::path userCacheFolder();

}  // namespace dragoman
