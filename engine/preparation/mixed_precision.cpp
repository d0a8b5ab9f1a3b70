#include "engine/preparation/mixed_precision.h"

#include <cmath>

#include "engine/preparation/float_trial.h"
#include "engine/search/searcher.h"
#include "kernels/cpu/cpu_backend.h"
#include "kernels/packing.h"

namespace dragoman {
namespace {

// Of the method.
constexpr int mixingVersion = 2;
// Of the layers' weights. A float16 layer takes twice the memory, and about three times as long.
constexpr double maxFloat16Share = 0.25;
constexpr double maxFloat16Bytes = 1e9;
// Short of the aim, a mixture must at least take this share off the error.
constexpr double minGain = 0.25;
// The same for a KV cache in float16, which costs less.
constexpr double minCacheGain = 0.1;
constexpr double harmfulError = 4 * maxInt8Error;

Layout inFloat16(const Layout& layout) {
    return {Format::Float16, layout.rows, layout.columns};
}

class Mixer {
public:
    Mixer(const MixingRequest& request, const WeightResolver& int8, const Progress& progress)
        : spec_(request.checkpoint.spec),
          int8_(int8),
          threads_(request.threads),
          progress_(progress),
          requests_(request.sentences()) {
        const WeightSources sources = request.checkpoint.openWeights();
        weights_ = bindWeights(spec_, Precision::Int8, [&](const std::string& name, const Layout& layout) {
            Tensor tensor = int8(name, layout);
            if (layout.format == Format::Int8Panels && name != "output.weight")
                layers_[tensor.buffer.get()] = {name, inFloat16(layout), sources.at(name)};
            return tensor;
        });
    }

    void write(const fs::path& path, const std::string& key) {
        // Each sentence is then scored in one pass, which reads each published weight once.
        for (SearchRequest& request : requests_) request.maxTokens = std::min(request.maxTokens, forcedRows);
        const auto found = Searcher(weights_, cpu()).runAll(requests_, {});
        for (std::size_t i = 0; i < found.size(); ++i) {
            requests_[i].forced = found[i].front().tokens;
            requests_[i].maxTokens = static_cast<int>(requests_[i].forced.size());
        }
        published_ = scoreInFloat(nullptr);
        const double int8Error = errorWith(weights_, true);
        Mixture mixture{weights_, {}, errorOf(found)};
        if (mixture.error > maxInt8Error) mixture = improved(mixture);
        // The cache comes last, since a harmed layer would hide what the cache does.
        const double withInt8Cache = mixture.kept.empty() ? int8Error : errorWith(mixture.weights, true);
        const bool hasInt8KvCache =
            withInt8Cache <= maxInt8Error ||
            (mixture.error > maxInt8Error && mixture.error > (1 - minCacheGain) * withInt8Cache);
        const double error = hasInt8KvCache ? withInt8Cache : mixture.error;
        if (error > harmfulError)
            progress_.notice(
                fmt::format("int8 moves this model's log-probabilities by {:.2f} on average, which is "
                            "unusually much; float32 is more faithful",
                            error));
        PackedFile::write(
            path, key, mixture.kept,
            {{"int8_error", int8Error}, {"error", error}, {"int8_kv_cache", hasInt8KvCache ? 1 : 0}},
            {.stop = progress_.stop});
    }

private:
    using Results = std::vector<std::vector<Hypothesis>>;
    struct Mixture {
        Weights weights;
        std::vector<PackedFile::Entry> kept;  // in float16
        double error = 0;                     // with a KV cache in float16
    };

    std::unique_ptr<Backend> cpu() const { return makeCpuBackend({.threads = threads_}); }

    Results scoreInFloat(FloatTrial::Deviations* deviations) const {
        const auto inner = cpu();
        return Searcher(weights_, std::make_unique<FloatTrial>(*inner, layers_, deviations, progress_))
            .runAll(requests_, {});
    }

    double errorOf(const Results& results) const {
        double sum = 0;
        double tokens = 0;
        for (std::size_t i = 0; i < results.size(); ++i)
            for (std::size_t at = 0; at < requests_[i].forced.size(); ++at, ++tokens)
                sum += std::abs(results[i].front().logProbabilities[at] -
                                published_[i].front().logProbabilities[at]);
        return sum / std::max(tokens, 1.0);
    }

    double errorWith(Weights weights, bool hasInt8KvCache) const {
        weights.hasInt8KvCache = hasInt8KvCache;
        return errorOf(Searcher(weights, cpu()).runAll(requests_, {}));
    }

    /// The layers whose own output int8 changes most, first.
    std::vector<PackedFile::Entry> ranked() const {
        FloatTrial::Deviations deviations;
        scoreInFloat(&deviations);
        std::map<std::pair<double, std::string>, const PackedFile::Entry*> byHarm;
        for (const auto& [layer, deviation] : deviations)
            byHarm[{-deviation, layers_.at(layer).name}] = &layers_.at(layer);
        double room = 0;
        for (const auto& [layer, entry] : layers_)
            room += maxFloat16Share * static_cast<double>(byteSize(entry.layout));
        room = std::min(room, maxFloat16Bytes);
        std::vector<PackedFile::Entry> entries;
        for (const auto& [harm, entry] : byHarm) {
            room -= static_cast<double>(byteSize(entry->layout));
            if (room >= 0) entries.push_back(*entry);
        }
        return entries;
    }

    /// Tries ever more of the worst layers.
    Mixture improved(Mixture best) const {
        const std::vector<PackedFile::Entry> worst = ranked();
        const auto backend = cpu();
        std::map<std::string, Tensor> float16;
        for (std::size_t count = 0; count < worst.size() && best.error > maxInt8Error;) {
            progress_.step("Choosing the layers to keep in float16",
                           static_cast<double>(count) / static_cast<double>(worst.size()));
            for (const std::size_t end = std::min(count + count / 2 + 1, worst.size()); count < end; ++count)
                float16[worst[count].name] = worst[count].adoptIn(*backend);
            const Weights mixed =
                bindWeights(spec_, Precision::Int8, [&](const std::string& name, const Layout& layout) {
                    return float16.contains(name) ? float16.at(name) : int8_(name, layout);
                });
            const double now = errorWith(mixed, false);
            if (now <= maxInt8Error || now <= (1 - minGain) * best.error)
                best = {mixed, {worst.data(), worst.data() + count}, now};
        }
        return best;
    }

    const ModelSpec& spec_;
    const WeightResolver& int8_;
    int threads_;
    const Progress& progress_;
    std::vector<SearchRequest> requests_;
    Weights weights_;
    FloatTrial::Layers layers_;
    Results published_;
};

}  // namespace

MixedWeights loadMixedWeights(const MixingRequest& request, const WeightCache& cache, Backend& backend,
                              const Progress& progress) {
    const WeightResolver int8 = cache.open(request.checkpoint, Precision::Int8, backend, progress);
    const fs::path path = cache.fileFor("float16-layers");
    const std::string key = fmt::format("{} {}", cache.key(), mixingVersion);
    const PackedFile kept =
        cache.openOrBuild(path, key, [&] { Mixer(request, int8, progress).write(path, key); });
    MixedWeights mixed{.int8Error = kept.fact("int8_error"), .error = kept.fact("error")};
    const auto resolve = [&](const std::string& name, const Layout& layout) {
        if (!kept.has(name, inFloat16(layout))) return mixed.tensors[name] = int8(name, layout);
        mixed.float16Layers.push_back(name.substr(0, name.rfind('.')));
        mixed.extraBytes += layout.rows * layout.columns;
        return mixed.tensors[name] = kept.adopt(backend, name, inFloat16(layout));
    };
    mixed.weights = bindWeights(request.checkpoint.spec, Precision::Int8, resolve);
    mixed.weights.hasInt8KvCache = kept.fact("int8_kv_cache") != 0;
    return mixed;
}

}  // namespace dragoman
