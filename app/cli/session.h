#pragma once

#include "app/cli/console.h"
#include "engine/service/translator.h"

namespace dragoman::cli {

/// The options that the translating commands share.
struct EngineArguments {
    std::string model;
    Direction direction;
    Precision precision = Precision::Int8;
    bool exact = false;
    bool stats = false;
    TranslationOptions options;
};

/// The model that the arguments ask for, loaded, and the totals of the work done with it.
class Session {
public:
    explicit Session(const EngineArguments& arguments);

    const Model& model() const { return *model_; }
    const EngineArguments& arguments() const { return arguments_; }
    double loadSeconds() const { return loadSeconds_; }

    /// Runs a job with this session's model and options.
    TranslatedText run(Job job);

    /// Each token with its log-probability.
    Record tokensOf(const Translation& translation) const;

    /// The last line on standard error, if --stats asked for it.
    void printStats() const;

private:
    EngineArguments arguments_;
    std::shared_ptr<const Model> model_;
    double loadSeconds_ = 0;
    JobReport totals_;
    Translator translator_;
};

}  // namespace dragoman::cli
