#pragma once

#include "app/server/http_message.h"
#include "app/server/served_model.h"
#include "engine/library/routing.h"
#include "engine/service/model_pool.h"
#include "engine/service/translator.h"
#include "engine/support/folders.h"

namespace dragoman::server {

/// What the server works with, and may share with a window.
struct Engine {
    Translator& translator;
    ModelPool& pool;
    Folders folders;
    /// These come from any thread. A notice never holds a user's text.
    std::function<void(const std::string&)> onNotice;
    std::function<void()> onPoolChanged;
};

/// The served models: which one translates, and when each is in memory. Any thread may use it.
class ModelHost {
public:
    using Clock = std::chrono::steady_clock;

    struct Report {
        ServedModel served;
        const char* state = "";
        std::string device;  // blank if it is not loaded
        std::uint64_t bytes = 0;
    };

    /// While one exists, its models are not idle.
    struct Lease {
        ModelChain model;
        TranslationOptions options;
        std::string name;
        std::vector<std::shared_ptr<void>> holds;
    };

    explicit ModelHost(Engine engine) : engine_(std::move(engine)) {}

    /// Replaces the list. A model that is gone or changed is unloaded, and requests under way go on.
    void serve(const std::vector<ServedModel>& models);
    /// Serves all the models of the library from now on, each with the settings of `usual`.
    void serveLibrary(const ServedModel& usual);
    /// Finds what another program has installed, replaced or removed. Returns whether there was any.
    bool followLibrary();

    /// The usable ones, or else the one or two that `name` names. Throws Refusal if it names none.
    std::vector<InstalledModel> candidates(const std::string& name = {}) const;
    /// Loads what is not loaded. Throws Refusal if no model has the languages.
    Lease lease(const Direction& wanted, const std::string& name);

    std::vector<Report> reports() const;
    // These throw Refusal for a name that is not served.
    Report reportOf(const std::string& name) const;
    void load(const std::string& name);
    void unload(const std::string& name);
    /// It stays there until it is loaded or unloaded by name.
    void moveToCpu(const std::string& name);

    /// Unloads or moves what has been idle for its time, as if it were `now`.
    void retireIdle(Clock::time_point now);
    /// Ends the loading that is under way, and all later.
    void stopLoading() { stop_.request_stop(); }

private:
    struct Slot;
    using SharedSlot = std::shared_ptr<Slot>;

    SharedSlot slotNamed(const std::string& name) const;
    Route routeFor(const Direction& wanted, const std::string& name) const;
    Route preferred(const std::vector<Route>& routes) const;
    std::shared_ptr<void> hold(const SharedSlot& slot);
    std::shared_ptr<const Model> acquire(Slot& slot, const Direction& direction);
    std::shared_ptr<const Glossary> savedGlossaryFor(const Direction& direction);
    void warm(Slot& slot);
    void release(Slot& slot);
    Report reportOf(const Slot& slot) const;

    Engine engine_;
    std::stop_source stop_;
    mutable std::mutex mutex_;
    std::vector<SharedSlot> slots_;
    std::optional<ServedModel> usual_;  // if the whole library is served
    std::map<Direction, std::shared_ptr<const Glossary>> savedGlossaries_;
};

}  // namespace dragoman::server
