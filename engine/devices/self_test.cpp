#include "engine/devices/self_test.h"

#include "engine/preparation/float_trial.h"
#include "engine/search/searcher.h"
#include "engine/support/json_file.h"
#include "kernels/cpu/cpu_backend.h"
#include "kernels/op_table/operands.h"
#include "kernels/reference/reference_backend.h"

namespace dragoman {
namespace {

using Results = std::vector<std::vector<Hypothesis>>;

constexpr int verdictVersion = 1;
// In the place of a measured error, which weights in blocks do not have.
constexpr double usualBlockError = 0.1;

/// The mean error in a token's log-probability that a precision may have. Float16 gets what the CPU's int8
/// aims at. The seeded networks are shallow, and get a tenth.
double toleranceFor(Precision precision) {
    return precision == Precision::Float32 ? 0.002 : 0.05;
}

double meanDifference(const Hypothesis& a, const Hypothesis& b) {
    double sum = 0;
    for (std::size_t i = 0; i < a.tokens.size(); ++i)
        sum += std::abs(a.logProbabilities[i] - b.logProbabilities[i]);
    return sum / static_cast<double>(a.tokens.size());
}

/// Forcing what the card found compares the same tokens, even where two were all but tied. The card scores
/// them too, since a few rows and many take different kernels.
std::string compare(Searcher& card, Searcher& cpu, std::vector<SearchRequest> requests,
                    const SearchOptions& options, double tolerance) {
    std::array<Results, 2> found;
    try {
        found[0] = card.runAll(requests, options);
        for (std::size_t i = 0; i < requests.size(); ++i) {
            requests[i].forced = found[0][i].front().tokens;
            requests[i].maxTokens = static_cast<int>(requests[i].forced.size());
        }
        found[1] = card.runAll(requests, {});
    } catch (const NotANumber&) {
        return "a score was not a number";
    }
    const Results expected = cpu.runAll(requests, {});
    double error = 0;
    for (const Results& each : found)
        for (std::size_t i = 0; i < requests.size(); ++i)
            error = std::max(error, meanDifference(each[i].front(), expected[i].front()));
    if (error <= tolerance) return {};
    return fmt::format("log-probabilities in {} are {:.2g} from the CPU's on average, and {:.2g} is allowed",
                       nameOf(card.weights().precision), error, tolerance);
}

/// More than two lanes take at once, so that they run side by side and use their slots again.
std::vector<SearchRequest> manyRequests() {
    std::vector<SearchRequest> requests(100);
    for (int i = 0; i < std::ssize(requests); ++i) {
        requests[i] = {.source = Tokens(i % 3, 2 + 5 * i), .maxTokens = 1 + i % 6};
        requests[i].source.insert(requests[i].source.end(), {600 - i, 1});
    }
    return requests;
}

/// Between them they use every op.
std::vector<ModelSpec> smallNetworks() {
    const StackSpec stack{.vocabulary = 601, .layers = 1, .heads = 3, .headSize = 8, .feedForward = 56};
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
    ModelSpec likeGemma = likeT5;
    likeGemma.isDecoderOnly = likeGemma.normalizesOutputs = true;
    likeGemma.distanceReach = 0;
    likeGemma.decoder.groupSize = 3;
    likeGemma.qkNorm = QkNorm::BeforeRope;
    likeGemma.attentionScale = 0.3F;
    return {likeT5, likeFirefox, likeGemma};
}

Weights seededWeights(const ModelSpec& spec, Precision precision, Backend& backend) {
    Operands make(backend, Format::Float16);
    return bindWeights(spec, precision, [&](const std::string& name, const Layout& layout) {
        // A table that only turns, and does not stretch.
        if (name.ends_with("rope")) {
            Operands::Values table(layout.rows * layout.columns);
            for (Index i = 0; i < std::ssize(table); ++i)
                table[i] =
                    (i % layout.columns < layout.columns / 2) == (i / layout.columns % 2 == 0) ? 0.6F : 0.8F;
            return make.packed(layout, table);
        }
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

std::string testOps(Backend& backend, OpTable table, const Progress& progress) {
    const auto reference = makeReferenceBackend();
    const std::vector<OpCase> cases = opCases(table);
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
    if (std::string fault = testOps(*backend, OpTable::Gpu, progress); !fault.empty()) return fault;
    const auto reference = makeReferenceBackend();
    const std::vector<SearchRequest> few{{.source = {7, 600, 33, 1}, .decoderPrefix = {5}, .maxTokens = 7},
                                         {.source = {512, 1}, .maxTokens = 3}};
    struct Trial {
        Precision precision;
        std::vector<SearchRequest> requests;
        SearchOptions options;
    };
    const std::array<Trial, 4> trials{{{Precision::Float16, few, {.beam = 3}},
                                       {Precision::Int8, few, {.beam = 3}},
                                       {Precision::Float32, few, {}},
                                       {Precision::Float16, manyRequests(), {.beam = 2, .batch = 40}}}};
    for (const ModelSpec& spec : smallNetworks()) {
        for (const auto& [precision, requests, options] : trials) {
            progress.step("Testing " + backend->description(), 1);
            // In int8 a last-place difference can move a byte by one level, on either side.
            const bool isInt8 = precision == Precision::Int8;
            const Weights expected = seededWeights(spec, isInt8 ? precision : Precision::Float32, *reference);
            const Weights weights = seededWeights(spec, precision, *backend);
            Searcher cpu(expected, makeReferenceBackend());
            Searcher searcher(weights, gpus.open(card));
            if (std::string fault =
                    compare(searcher, cpu, requests, options, toleranceFor(precision) / (isInt8 ? 2 : 10));
                !fault.empty())
                return fault;
        }
    }
    return {};
}

std::string retestCard(Gpus& gpus, const GpuCard& card, const fs::path& cacheFolder,
                       const Progress& progress) {
    const Verdicts verdicts(cacheFolder, gpus.setupOf(card));
    verdicts.forget();
    try {
        return verdicts.findOrReach({}, [&] { return testCard(gpus, card, progress); });
    } catch (const DeviceError& error) {
        return reportFailure(gpus, error);
    }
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
    // One sentence can be well off the mean that the CPU has measured.
    const Precision precision = trial.weights.precision;
    const double int8Error = trial.weights.spec.isDecoderOnly ? usualBlockError : trial.int8Error;
    return compare(gpu, cpu, {sentence}, {},
                   toleranceFor(precision) + (precision == Precision::Int8 ? 3 * int8Error : 0));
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
    try {
        const Json verdict{{"version", verdictVersion}, {"fault", fault}};
        writeFile(fileFor(subject), jsonText(verdict) + "\n");
    } catch (const FileError&) {
        // The test is then run again next time.
    }
    return fault;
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
