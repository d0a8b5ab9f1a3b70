#include "engine/devices/self_test.h"

#include "engine/preparation/float_trial.h"
#include "engine/search/searcher.h"
#include "engine/support/json_file.h"
#include "kernels/cpu/cpu_backend.h"
#include "kernels/op_table/op_cases.h"
#include "kernels/op_table/operands.h"
#include "kernels/reference/reference_backend.h"

namespace dragoman {
namespace {

using Results = std::vector<std::vector<Hypothesis>>;

constexpr int verdictVersion = 1;

/// The mean error in a token's log-probability that a precision may have. Float16 gets what int8 gets. The
/// seeded networks are shallow, and get a tenth.
double toleranceFor(Precision precision) {
    return precision == Precision::Float16 ? 0.05 : 0.002;
}

/// Forcing what was found on the CPU compares the same tokens, even where two were all but tied.
std::string compare(Searcher& card, Searcher& cpu, std::vector<SearchRequest> requests, int beam,
                    double tolerance) {
    Results found;
    try {
        found = card.runAll(requests, {.beam = beam});
    } catch (const NotANumber&) {
        return "a score was not a number";
    }
    for (std::size_t i = 0; i < requests.size(); ++i) {
        requests[i].forced = found[i].front().tokens;
        requests[i].maxTokens = static_cast<int>(requests[i].forced.size());
    }
    const Results scored = cpu.runAll(requests, {});
    for (std::size_t i = 0; i < requests.size(); ++i) {
        const std::vector<float>& expected = scored[i].front().logProbabilities;
        double error = 0;
        for (std::size_t token = 0; token < expected.size(); ++token)
            error += std::abs(found[i].front().logProbabilities[token] - expected[token]) /
                     static_cast<double>(expected.size());
        const Precision precision = card.weights().precision;
        if (error > tolerance)
            return fmt::format(
                "log-probabilities in {} are {:.2g} from the CPU's on average, and {:.2g} is allowed",
                nameOf(precision), error, tolerance);
    }
    return {};
}

/// Between them they use every op.
std::vector<ModelSpec> smallNetworks() {
    const StackSpec stack{.vocabulary = 601, .layers = 1, .heads = 3, .headSize = 8, .feedForward = 50};
    const ModelSpec plain{.width = 24,
                          .encoder = stack,
                          .decoder = stack,
                          .normEpsilon = 1e-5F,
                          .maxTokens = 32,
                          .endToken = 1};
    ModelSpec likeT5 = plain;
    likeT5.normKind = NormKind::RootMeanSquare;
    likeT5.normPlacement = NormPlacement::BeforeSublayer;
    likeT5.normalizesStacks = likeT5.gatedFeedForward = true;
    likeT5.distanceReach = 4;
    ModelSpec likeFirefox = plain;
    likeFirefox.decoderMemory = DecoderMemory::Recurrent;
    likeFirefox.hasBiases = likeFirefox.hasPositionTable = true;
    return {likeT5, likeFirefox};
}

Weights seededWeights(const ModelSpec& spec, Precision precision, Backend& backend) {
    Operands make(backend, Format::Float16);
    return bindWeights(spec, precision, [&](const std::string& /*name*/, const Layout& layout) {
        return make.tensor(layout, layout.columns == 1 ? 1 : 0.25F);
    });
}

/// The layers' matrices are only named here, and FloatTrial reads each when it is used.
Weights publishedWeights(const Checkpoint& checkpoint, Backend& cpu, FloatTrial::Layers& layers) {
    const WeightSources sources = checkpoint.openWeights();
    std::vector<std::pair<PackedFile::Entry, Tensor>> read;
    return bindWeights(checkpoint.spec, Precision::Float32,
                       [&](const std::string& name, const Layout& layout) {
                           const PackedFile::Entry entry{name, layout, sources.at(name)};
                           if (name.ends_with(".weight") && name != "output.weight" && layout.columns > 1) {
                               Tensor placeholder{layout, std::make_shared<Buffer>(DeviceSpan<std::byte>())};
                               layers[placeholder.buffer.get()] = entry;
                               return placeholder;
                           }
                           for (const auto& [earlier, tensor] : read)
                               if (earlier.holdsSameDataAs(entry)) return tensor;
                           return read.emplace_back(entry, entry.adoptIn(cpu)).second;
                       });
}

}  // namespace

std::string testOps(Backend& backend, Format compact, const Progress& progress) {
    const auto reference = makeReferenceBackend();
    const std::vector<OpCase> cases = opCases(compact);
    const std::string activity = "Testing " + backend.description();
    for (std::size_t i = 0; i < cases.size(); ++i) {
        progress.step(activity, static_cast<double>(i) / static_cast<double>(cases.size()));
        if (std::string fault = cases[i].faultOn(backend, cases[i].run(*reference)); !fault.empty())
            return fault;
    }
    return {};
}

std::string testCard(Gpus& gpus, const GpuCard& card, const Progress& progress) {
    const auto backend = gpus.open(card);
    if (std::string fault = testOps(*backend, Format::Float16, progress); !fault.empty()) return fault;
    const auto reference = makeReferenceBackend();
    const std::vector<SearchRequest> requests{
        {.source = {7, 600, 33, 1}, .decoderPrefix = {5}, .maxTokens = 7},
        {.source = {512, 1}, .maxTokens = 3}};
    for (const ModelSpec& spec : smallNetworks()) {
        const Weights expected = seededWeights(spec, Precision::Float32, *reference);
        Searcher cpu(expected, makeReferenceBackend());
        for (const auto& [precision, beam] : {std::pair{Precision::Float16, 3}, {Precision::Float32, 1}}) {
            const Weights weights = seededWeights(spec, precision, *backend);
            Searcher searcher(weights, gpus.open(card));
            if (std::string fault = compare(searcher, cpu, requests, beam, toleranceFor(precision) / 10);
                !fault.empty())
                return fault;
        }
    }
    return {};
}

std::string testModel(std::unique_ptr<Backend> card, const ModelTrial& trial, const Progress& progress) {
    const auto inner = makeCpuBackend({.threads = trial.threads});
    FloatTrial::Layers layers;
    const Weights published = publishedWeights(trial.checkpoint, *inner, layers);
    const Progress comparing = progress.as("Comparing the GPU with the CPU");
    Searcher cpu(published, std::make_unique<FloatTrial>(*inner, layers, nullptr, comparing));
    Searcher gpu(trial.weights, std::move(card));
    // The sentence is then scored in one pass, which reads each published weight once.
    SearchRequest sentence = trial.sentence;
    sentence.maxTokens = std::min(sentence.maxTokens, forcedRows);
    return compare(gpu, cpu, {sentence}, 1, toleranceFor(trial.weights.precision));
}

Verdicts::Verdicts(const fs::path& cacheFolder, const std::string& setup)
    : folder_(cacheFolder / "gpu-tests" / fmt::format("{:016x}", std::hash<std::string>()(setup))) {}

fs::path Verdicts::fileFor(const std::string& subject) const {
    return folder_ / ((subject.empty() ? "card" : subject) + ".json");
}

std::optional<std::string> Verdicts::find(const std::string& subject) const {
    try {
        const JsonFile file(fileFor(subject));
        file.requireVersion(verdictVersion);
        return file.get<std::string>("fault");
    } catch (const FileError&) {
        return {};
    }
}

std::string Verdicts::findOrReach(const std::string& subject,
                                  const std::function<std::string()>& test) const {
    if (auto known = find(subject)) return std::move(*known);
    std::string fault = test();
    store(subject, fault);
    return fault;
}

void Verdicts::store(const std::string& subject, const std::string& fault) const {
    try {
        const Json verdict{{"version", verdictVersion}, {"fault", fault}};
        writeFile(fileFor(subject), verdict.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n");
    } catch (const FileError&) {
        // The test is then run again next time.
    }
}

std::vector<std::string> Verdicts::modelFaults() const {
    std::vector<std::string> faults;
    std::error_code absent;
    for (const fs::path& file : fs::directory_iterator(folder_, absent))
        if (std::string fault = find(file.stem()).value_or(""); !fault.empty() && file != fileFor({}))
            faults.push_back(std::move(fault));
    return faults;
}

void Verdicts::forget() const {
    std::error_code disposable;
    fs::remove_all(folder_, disposable);
}

}  // namespace dragoman
