#pragma once

#include <set>

#include "app/cli/console.h"
#include "engine/api/engine.h"
#include "engine/document_jobs/document_translation.h"
#include "engine/storage/projects.h"

namespace dragoman::cli {

/// The options that the translating commands share.
struct EngineArguments {
    std::string model;
    std::string drafter = "none";  // blank: an installed one, if any suits
    Direction direction;
    Precision precision = Precision::Int8;
    std::optional<Precision> gpuPrecision;
    DeviceChoice device;
    bool exact = false;
    bool stats = false;
    std::string glossary;
    bool savedGlossary = false;
    TranslationOptions options;
    Project project;
    bool isProjectNamed = false;  // its glossary is then used, though it may have none

    Folders folders() const { return Folders::fromEnvironment().inProject(project.id); }
};

/// As directionMeant(), but a side may also be a model's own code, which is no language's.
Direction directionOrCodes(const Direction& given);

/// The models that the arguments ask for, loaded, and the totals of the work done with them.
class Session {
public:
    explicit Session(const EngineArguments& arguments);

    /// Whether no source language was given, and the models offer several.
    bool dependsOnText() const { return finder_.sources().size() > 1; }
    /// Takes the model for the language of `text`, unless one was given. Returns what the user should know of
    /// that.
    std::string followLanguageOf(std::string_view text);
    /// The same, but the languages that a document declares count where none were given.
    std::string followLanguageOf(const Document& document);

    /// If it depends on the text, followLanguageOf() must come first.
    const Translator& translator() const { return translator_; }
    /// What that was loaded with.
    const std::vector<ModelRequest>& requests() const { return requests_; }
    const EngineArguments& arguments() const { return arguments_; }
    double loadSeconds() const { return loadSeconds_; }

    ModelRequest requestFor(const InstalledModel& model) const;

    /// With this session's model and options. A job that has its segments needs no text.
    TranslatedText translate(std::string_view text, Job job = {});

    /// The same for a document.
    void run(DocumentTranslation& translation, DocumentSetup setup, const Progress& progress);

    /// How many devices the work has been on, one after another.
    std::size_t deviceCount() const { return devices_.size(); }

    /// Each token with its log-probability.
    Record tokensOf(const Translation& translation) const;

    /// The last line on standard error, if --stats asked for it.
    void printStats() const;

private:
    std::string adviceFor(const Direction& lacked) const;
    Route routeFor(const Direction& wanted) const;
    Translator loadDrafter(const Route& route);
    void load(const Direction& wanted);
    void count(const JobReport& report);
    void tellOf(const Route& route) const;
    void tellOfUnusedOptions() const;

    EngineArguments arguments_;
    Folders folders_ = arguments_.folders();
    Engine engine_{{.log = tell}};
    bool isInstalled_ = true;
    std::vector<InstalledModel> candidates_;  // the named model, or else all
    SourceFinder finder_;                     // with no sources if one was given
    std::set<Direction> loaded_;
    Direction usual_;          // unless it depends on the text
    bool isDiverted_ = false;  // from that, by what a document declared
    std::vector<ModelRequest> requests_;
    Translator translator_;
    double loadSeconds_ = 0;
    JobReport totals_;
    std::vector<std::string> devices_;  // with their precisions
};

}  // namespace dragoman::cli
