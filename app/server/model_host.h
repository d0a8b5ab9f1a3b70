#pragma once

#include <mutex>

#include "app/server/http_message.h"
#include "app/server/served_model.h"
#include "engine/api/engine.h"

namespace dragoman::server {

/// The served models, by the names that clients know, on an engine that may also be a window's. Any thread
/// may use it.
class ModelHost {
public:
    struct Report {
        ServedModel served;
        LoadedModel loaded;
    };

    /// What a request is translated with.
    struct Lease {
        Translator translator;
        TranslationOptions options;
        std::string name;
    };

    /// A guest leaves it to the engine's owner what becomes of idle models.
    ModelHost(Engine& engine, Folders folders, bool isGuest = false)
        : engine_(engine), folders_(std::move(folders)), isGuest_(isGuest) {}

    /// Replaces the list. A model that is gone or changed is unloaded, and requests under way go on.
    void serve(const std::vector<ServedModel>& models);
    /// Serves all the models of the library from now on, each with the settings of `usual`.
    void serveLibrary(const ServedModel& usual);
    /// Finds what another program has installed, replaced or removed. Returns whether there was any.
    bool followLibrary();

    /// The usable ones, or else the one or two that `name` names. Throws Refusal if it names none.
    std::vector<InstalledModel> candidates(const std::string& name = {}) const;
    /// Loads what is not loaded. Throws NoRoute if no model has the languages.
    Lease lease(const Direction& wanted, const std::string& name);

    std::vector<Report> reports() const;
    // These throw Refusal for a name that is not served.
    Report reportOf(const std::string& name) const;
    void load(const std::string& name) { warm(name, false); }
    /// It stays there until it is loaded or unloaded by name.
    void moveToCpu(const std::string& name) { warm(name, true); }
    void unload(const std::string& name);

    /// Ends the loading that is under way, and all later.
    void stopLoading() { stop_.request_stop(); }

private:
    ServedModel named(const std::string& name) const;
    std::vector<std::string> preferred() const;
    ModelRequest requestFor(const InstalledModel& model);
    Translator load(const Route& route);
    void warm(const std::string& name, bool onCpu);
    void release(const ServedModel& served);

    Engine& engine_;
    Folders folders_;
    bool isGuest_;
    std::stop_source stop_;
    mutable std::mutex mutex_;
    std::vector<ServedModel> served_;
    std::optional<ServedModel> usual_;  // if the whole library is served
    std::set<std::string> onCpu_;
    std::map<std::filesystem::path, std::set<std::string>> users_;  // the names that loaded weights stay for
};

}  // namespace dragoman::server
