#pragma once

#include "app/gui/notice_bar.h"
#include "app/gui/settings_store.h"
#include "engine/service/installer.h"
#include "engine/text/language_detection.h"

namespace dragoman::gui {

/// Keeps the model that the settings ask for loaded. Listing, downloading and preparing happen on another
/// thread.
class ModelController : public QObject {
    Q_OBJECT

public:
    enum class State { Loading, NoModel, Installing, Ready, Failed };

    ModelController(Folders folders, HubOptions hub, SettingsStore& settings);
    ~ModelController() override;

    State state() const { return state_; }
    /// The usable ones.
    const std::vector<InstalledModel>& installed() const { return installed_; }
    const std::string& chosenName() const { return chosenName_; }
    const Direction& chosenDirection() const { return request_.direction; }
    /// Null unless the state is Ready.
    const std::shared_ptr<const Model>& model() const { return model_; }

    /// Whether the source language is left to detection.
    bool detects() const { return settings_.current().direction.from.empty(); }
    /// Blank until a text has given a clue.
    const DetectedLanguage& detected() const { return detected_; }
    /// Whether the text is surely in a language that no model reads.
    bool lacksDetected() const;
    /// If the source language is left to detection, moves to the model for that of `text`.
    void followLanguageOf(std::string_view text);

    /// Reads the library again, to find what another program has installed.
    void refresh();
    /// Goes online. With no id it gets the starter.
    void install(const std::string& id = {});
    void cancelInstall();

Q_SIGNALS:
    void changed();
    void detectionChanged();
    void progressed(const QString& activity, int percent);
    void noticed(const dragoman::gui::Notice& notice);

private:
    /// What a piece of work leaves for the window's thread to do.
    using Sequel = std::function<void()>;

    /// Stops the work in hand, whose sequel then never runs.
    void start(std::function<Sequel(const Progress&)> work, std::function<void(const QString&)> onFailure);
    void adopt(std::vector<InstalledModel> models);
    void loadChosen();
    void enter(State state);
    void fail(const QString& message);

    Folders folders_;
    HubOptions hub_;
    SettingsStore& settings_;
    State state_ = State::Loading;
    std::vector<InstalledModel> installed_;
    DetectedLanguage detected_;
    std::string detectedSource_;  // the last that a model reads
    std::string chosenName_;
    ModelRequest request_;
    std::shared_ptr<const Model> model_;
    QStringList reportedProblems_;
    std::stop_source stop_;
    QThreadPool worker_;
};

}  // namespace dragoman::gui
