#pragma once

#include "engine/api/translator.h"
#include "engine/model/model.h"
#include "engine/scheduler/local_translator.h"
#include "kernels/cpu/cpu_backend.h"
#include "tests/support/fixtures.h"
#include "tests/support/tiny_model.h"

namespace dragoman::testing {

inline std::shared_ptr<const Model> loadRealModel(const std::string& to = "de",
                                                  const std::string& name = "t5-small") {
    const Folders folders = realModelFolders();
    return Model::load({folders.models / name, folders.cache, {"en", to}});
}

/// With its cache beside it.
inline std::shared_ptr<const Model> loadModel(const fs::path& folder, Precision precision = Precision::Int8,
                                              const Direction& direction = {}) {
    return Model::load({.folder = folder,
                        .cacheFolder = folder.parent_path() / "cache",
                        .direction = direction,
                        .precision = precision});
}

struct TextJob {
    std::shared_ptr<const Model> model;
    std::string text;
    TranslationOptions options;
    Priority priority = Priority::Document;
    bool useCache = true;
};

/// A scheduler for models that a test has loaded itself.
class ModelRunner : public Scheduler {
public:
    explicit ModelRunner(std::size_t cachedSentences = 1000) : Scheduler(cachedSentences) {}

    Translator of(std::shared_ptr<const Model> model) {
        return Translator(localTranslator(*this, std::move(model)));
    }
    TranslatedText translate(const TextJob& job) {
        return of(job.model).translate(
            job.text, {.options = job.options, .priority = job.priority, .useCache = job.useCache});
    }
};

inline SearchRequest requestFor(const Model& model, std::string_view text) {
    return model.requestFor(model.sourceTokenizer().encode(text));
}

/// The total log-probability of one fixed pair of sentences, in float32: a fingerprint of the whole network.
inline double fingerprintOf(const fs::path& folder) {
    const auto model = loadModel(folder, Precision::Float32, {"en", "de"});
    SearchRequest request = requestFor(*model, "A quick brown fox, again.");
    request.forced = model->targetTokenizer().encode("Ein flinker Fuchs, schon wieder!");
    request.forced.push_back(model->weights().spec.endToken);
    request.maxTokens = static_cast<int>(request.forced.size());
    return Searcher(model->weights(), makeCpuBackend()).runAll({&request, 1}, {})[0][0].total();
}

}  // namespace dragoman::testing
