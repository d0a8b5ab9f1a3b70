#pragma once

#include "app/gui/state/loaded_models.h"

namespace dragoman::gui {

/// Finds the route for the languages that are chosen or detected, and loads its models on another thread.
class ModelController : public QObject {
    Q_OBJECT

public:
    /// Ready models may have been unloaded since. Using them loads them again.
    enum class State { Loading, NoModel, NoRoute, Ready, Failed };

    ModelController(LibraryController& library, LoadedModels& loaded, SettingsStore& settings);

    State state() const { return state_; }
    LibraryController& library() const { return library_; }
    Engine& engine() const { return loaded_.engine(); }
    DeviceList& devices() const { return loaded_.devices(); }
    /// The usable ones.
    const std::vector<InstalledModel>& installed() const { return installed_; }
    /// With no route, the languages that were asked for.
    const Direction& chosenDirection() const { return direction_; }
    /// Empty unless there is a route.
    const Route& chosenRoute() const { return route_; }
    /// Differs between any two choices that could translate differently. Blank unless the state is Ready.
    const std::string& identity() const { return identity_; }
    /// For people: what the checks can do with these models.
    const std::string& calibrationSummary() const { return calibrationSummary_; }

    /// None unless the state is Ready.
    const PromptAbilities& abilities() const { return abilities_; }
    /// The small models that draft for a language model. Blank if there are none.
    const std::string& drafterName() const { return drafterName_; }

    /// Where the models are meant to run. Nowhere unless the state is Ready.
    const DevicesUsed& plannedDevices() const { return planned_; }
    /// A notice of a failure. Where a GPU was insisted on, the way out is to stop insisting, and else
    /// `retry`.
    Notice noticeOf(const QString& failure, std::function<void()> retry);
    /// Gives the route's models a device of their own, or has them follow the settings again.
    void moveTo(const std::optional<DeviceChoice>& device);

    /// The models, if they are in memory. If they were unloaded, it loads them and then calls `retry`.
    Translator use(const std::function<void()>& retry);

    /// Whether the source language is left to detection.
    bool detects() const { return settings_.current().direction.from.empty(); }
    /// Blank until a text has given a clue.
    const DetectedLanguage& detected() const { return detected_; }
    /// Whether the text is surely in a language that no model reads.
    bool lacksDetected() const;
    /// The language that the text is plainly in, if another one has been chosen. Otherwise blank.
    const std::string& actualLanguage() const { return actualLanguage_; }
    /// Chooses that language. If it was the target, the two change places.
    void adoptActualLanguage();
    /// If the source language is left to detection, moves to the model for that of `text`.
    void followLanguageOf(std::string_view text);

Q_SIGNALS:
    void changed();
    void detectionChanged();
    void progressed(const QString& activity, int percent);
    void noticed(const dragoman::gui::Notice& notice);

private:
    void adoptLibrary();
    Direction wantedDirection() const;
    void choose();
    void load(const std::function<void()>& then);
    void enter(State state);

    LibraryController& library_;
    LoadedModels& loaded_;
    SettingsStore& settings_;
    State state_ = State::Loading;
    std::vector<InstalledModel> installed_;
    SourceFinder finder_;
    DetectedLanguage detected_;
    std::string detectedSource_;  // the last that a model reads
    std::string actualLanguage_;
    Direction direction_;
    Route route_;
    std::vector<ModelRequest> requests_;
    std::vector<ModelRequest> drafterRequests_;
    std::string drafterName_;
    PromptAbilities abilities_;
    std::string identity_;
    std::string calibrationSummary_;
    DevicesUsed planned_;
    std::vector<std::function<void()>> afterWaking_;
    Worker worker_;
};

}  // namespace dragoman::gui
