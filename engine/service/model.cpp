#include "engine/service/model.h"

#include <algorithm>

#include "engine/network/weight_cache.h"
#include "kernels/cpu/cpu_backend.h"

namespace dragoman {

std::shared_ptr<const Model> Model::load(const ModelRequest& request, const Progress& progress) {
    auto model = std::make_shared<Model>();
    model->checkpoint_ = openCheckpoint(request.folder);
    const auto place = findDirection(model->directions(), request.direction);
    if (!place)
        throw Error("{} does not translate {}; it has {}", model->name(), describe({request.direction}),
                    describe(model->directions()));
    const PromptedDirection& chosen = model->checkpoint_.directions[*place];
    model->direction_ = chosen.direction;
    model->prompt_ = model->sourceTokenizer().encodePrompt(chosen.prompt);
    if (model->mostTextTokens() < 4)
        throw FileError(request.folder, "the model's prompt leaves no room for text");
    model->exact_ = request.exact;

    const WeightCache cache(request.cacheFolder, request.folder);
    const auto backend = makeCpuBackend({.threads = 1});
    model->weights_ = cache.load(model->checkpoint_, request.precision, *backend, progress);
    if (!request.exact) {
        const auto pieces = [&] { return model->sourceTokenizer().ordinaryTokens(); };
        model->screen_ =
            loadScreen({model->weights_, model->prompt_, pieces, request.threads}, cache, *backend, progress);
    }
    model->sourceLexicon_.emplace(model->sourceTokenizer(), chosen.direction.from);
    model->letters_.emplace(model->targetLexicon_.emplace(model->targetTokenizer(), chosen.direction.to));
    if (!request.onlyRaw) model->calibration_ = loadCalibration(*model, cache, request.threads, progress);
    model->identity_ =
        fmt::format("{} {} {} {}", cache.key(), nameOf(request.precision), request.exact, chosen.prompt);
    return model;
}

std::string Model::name() const {
    const fs::path path = fs::absolute(checkpoint_.folder).lexically_normal();
    return (path.has_filename() ? path : path.parent_path()).filename().string();
}

std::vector<Direction> Model::directions() const {
    std::vector<Direction> all;
    all.reserve(checkpoint_.directions.size());
    for (const PromptedDirection& each : checkpoint_.directions) all.push_back(each.direction);
    return all;
}

SearchRequest Model::requestFor(const Tokens& text) const {
    SearchRequest request{.source = prompt_};
    request.source.insert(request.source.end(), text.begin(), text.end());
    request.source.push_back(weights_.spec.endToken);
    request.mostTokens = std::min(weights_.spec.mostTokens, 3 * static_cast<int>(text.size()) + 24);
    return request;
}

std::string_view nameOf(Precision precision) {
    return precision == Precision::Int8 ? "int8" : "float32";
}

}  // namespace dragoman
