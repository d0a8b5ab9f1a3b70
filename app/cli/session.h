#pragma once

#include <set>

#include "app/cli/console.h"
#include "engine/library/routing.h"
#include "engine/library/source_finder.h"
#include "engine/service/documents/document_translation.h"
#include "engine/service/model_pool.h"
#include "engine/service/translator.h"
#include "engine/support/folders.h"

namespace dragoman::cli {

/// The options that the translating commands share.
struct EngineArguments {
    std::string model;
    Direction direction;
    Precision precision = Precision::Int8;
    DeviceChoice device;
    bool exact = false;
    bool stats = false;
    std::string glossary;
    bool savedGlossary = false;
    TranslationOptions options;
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
    const ModelChain& model() const { return model_; }
    /// What that was loaded with.
    const std::vector<ModelRequest>& requests() const { return requests_; }
    const EngineArguments& arguments() const { return arguments_; }
    double loadSeconds() const { return loadSeconds_; }

    ModelRequest requestFor(const fs::path& folder, const Direction& direction) const;

    /// Runs a job with this session's model and options.
    TranslatedText run(Job job);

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
    void load(const Direction& wanted);
    void count(const JobReport& report);
    void tellOf(const Route& route) const;

    EngineArguments arguments_;
    Folders folders_ = Folders::fromEnvironment();
    ModelPool pool_;
    bool isInstalled_ = true;
    std::vector<InstalledModel> candidates_;  // the named model, or else all
    SourceFinder finder_;                     // with no sources if one was given
    std::map<Direction, std::shared_ptr<const Glossary>>
        glossaries_;           // for each direction that has been loaded
    Direction usual_;          // unless it depends on the text
    bool isDiverted_ = false;  // from that, by what a document declared
    std::vector<ModelRequest> requests_;
    ModelChain model_;
    double loadSeconds_ = 0;
    JobReport totals_;
    std::set<std::string> told_;
    std::vector<std::string> devices_;  // with their precisions
    Translator translator_;
};

}  // namespace dragoman::cli
