#include "engine/model/calibration.h"

#include <fmt/format.h>

#include <cmath>

#include "engine/model/model.h"
#include "engine/model/samples.h"
#include "engine/quality/accounting.h"
#include "engine/search/searcher.h"
#include "engine/sentence/output_constraints.h"
#include "kernels/cpu/cpu_backend.h"

namespace dragoman {
namespace {

// Of the method. The sentences are a part of the key too.
constexpr int calibrationVersion = 2;
// docs/quality.md says how these five were chosen.
constexpr double minBeamGain = 0.01;
constexpr double doubtedShare = 0.7;
constexpr double minDoubtedGap = 0.12;
constexpr double shortTokens = 4;
constexpr double sentenceTokens = 14;
// A few tokens say little, so a text is judged as if it also had this many usual ones.
constexpr double priorTokens = 4;
constexpr std::size_t alignmentHeads = 4;
constexpr double minAccuracy = 0.8;
constexpr std::size_t minCopies = 8;
constexpr std::array fillers{"Tanaka", "4816",  "Okafor", "Lisbon", "275", "Bergman",
                             "93",     "Nokia", "Ravi",   "6052",   "Olga"};

/// A target token that is a copy of one source token.
struct Copy {
    const Hypothesis* hypothesis = nullptr;
    Attention::Shape shape;
    std::size_t target = 0;
    std::size_t source = 0;
    std::size_t textTokens = 0;

    std::span<const float> weightsOf(std::size_t head) const {
        return std::span(hypothesis->attention)
            .subspan((target * shape.heads + head) * shape.sourceTokens, shape.sourceTokens);
    }

    bool isTracedBy(std::span<const int> heads) const {
        std::vector<float> sum(shape.sourceTokens);
        for (const int head : heads) std::ranges::transform(sum, weightsOf(head), sum.begin(), std::plus());
        const auto text = std::span(sum).subspan(shape.firstOfText, textTokens);
        return &*std::ranges::max_element(text) == &sum[source];
    }
};

class Calibrator {
public:
    Calibrator(const Model& model, int threads, const Progress& progress)
        : model_(model),
          searcher_(model.weights(), makeCpuBackend({.threads = threads})),
          progress_(progress),
          texts_(calibrationTextsFor(model.direction().from, model.sourceTokenizer())) {}

    /// `like` is for another direction, whose heads and placeholder serve here too.
    PackedFile::Facts measure(const Calibration* like) {
        if (like != nullptr) {
            adopt(*like);
        } else {
            chooseHeads();
            choosePlaceholder();
        }
        const auto greedy = translate(texts_.sentences, {.watchedHeads = heads_}, 0.6);
        facts_["usual_score"] = medianScoreOf(greedy);
        if (!greedy.empty()) measureSupport(texts_.sentences, greedy);
        facts_["usual_short_score"] = medianScoreOf(translate(texts_.shortStrings, {}, 0.7));
        // A beam costs a language model too much to spend on mere doubt.
        const auto beam = translate(model_.weights().spec.isDecoderOnly ? Sentences() : texts_.sentences,
                                    {.beam = 4, .prune = true}, 0.75);
        double gain = 0;
        for (std::size_t i = 0; i < beam.size(); ++i)
            gain += beam[i].front().mean() - greedy[i].front().mean();
        facts_["beam_gain"] = beam.empty() ? 0 : gain / static_cast<double>(beam.size());
        return facts_;
    }

private:
    using Results = std::vector<std::vector<Hypothesis>>;

    static double quantileOf(std::vector<double> values, double share) {
        std::ranges::sort(values);
        return values.empty() ? 0
                              : values[static_cast<std::size_t>(share * static_cast<double>(values.size()))];
    }

    static double medianScoreOf(const Results& results) {
        std::vector<double> scores;
        for (const auto& each : results) scores.push_back(each.front().mean());
        return quantileOf(std::move(scores), 0.5);
    }

    void adopt(const Calibration& other) {
        heads_ = other.heads;
        const auto form = std::ranges::find(placeholderStyles, other.placeholder.spell(0),
                                            [](const PlaceholderStyle& each) { return each.spell(0); });
        facts_ = {{"accuracy", other.alignmentAccuracy},
                  {"heads", heads_.size()},
                  {"stand_in", form - placeholderStyles.begin()},
                  {"copied", other.placeholdersCopied},
                  {"min_support", other.minSupport}};
        for (std::size_t i = 0; i < heads_.size(); ++i) facts_[fmt::format("head {}", i)] = heads_[i];
    }

    void measureSupport(const Sentences& texts, const Results& results) {
        std::vector<double> supports;
        for (std::size_t i = 0; i < texts.size(); ++i) {
            const Hypothesis& result = results[i].front();
            std::vector<TextSpan> origins = model_.sourceTokenizer().encodeWithSpans(texts[i]).spans;
            origins.resize(std::min<std::size_t>(origins.size(), model_.maxTextTokens()));
            const Attention attention(
                result.attention,
                {heads_.size(), requests_[i].source.size(), model_.promptTokens(), result.tokens.size()},
                std::move(origins));
            const TokenizedText answer = model_.targetTokenizer().decodeWithSpans(result.tokens);
            const Accounting accounting(texts[i], answer.text, answer.spans, attention);
            supports.insert(supports.end(), accounting.supports().begin(), accounting.supports().end());
        }
        facts_["min_support"] = quantileOf(std::move(supports), 0.1);
    }

    Results translate(const Sentences& texts, const SearchOptions& options, double done) {
        progress_.step("Learning the model's habits", done);
        requests_.clear();
        for (const std::string& text : texts) {
            Tokens tokens = model_.sourceTokenizer().encode(text);
            tokens.resize(std::min<std::size_t>(tokens.size(), model_.maxTextTokens()));
            requests_.push_back(model_.requestFor(tokens));
            requests_.back().maxTokens =
                std::min(requests_.back().maxTokens, 2 * static_cast<int>(tokens.size()) + 8);
        }
        return searcher_.runAll(requests_, options);
    }

    /// Pieces of names and numbers that stand once in a source and once in its translation.
    void findCopies(const SearchRequest& request, const Hypothesis& hypothesis, std::size_t heads,
                    std::vector<Copy>& copies) const {
        const auto piecesOf = [](const Tokenizer& tokenizer, const Tokens& tokens) {
            Sentences pieces;
            for (const TokenId token : tokens) pieces.push_back(tokenizer.decode({&token, 1}));
            return pieces;
        };
        const Sentences source = piecesOf(model_.sourceTokenizer(), request.source);
        const Sentences target = piecesOf(model_.targetTokenizer(), hypothesis.tokens);
        const std::size_t end = source.size() - model_.prompt().after.size();
        for (std::size_t i = model_.promptTokens(); i < end; ++i) {
            const std::string& piece = source[i];
            const bool isFiller = std::ranges::any_of(fillers, [&](std::string_view each) {
                return each.starts_with(piece) || each.ends_with(piece);
            });
            if (piece.size() > 1 && isFiller && std::ranges::count(source, piece) == 1 &&
                std::ranges::count(target, piece) == 1)
                copies.push_back({&hypothesis,
                                  {heads, source.size(), model_.promptTokens()},
                                  static_cast<std::size_t>(std::ranges::find(target, piece) - target.begin()),
                                  i,
                                  end - model_.promptTokens()});
        }
    }

    void chooseHeads() {
        const StackSpec& decoder = model_.weights().spec.decoder;
        std::vector<int> heads(Index{decoder.layers} * decoder.heads);
        std::iota(heads.begin(), heads.end(), 0);
        Sentences texts;
        std::size_t next = 0;
        for (const std::string& frame : texts_.frames)
            texts.push_back(filled(frame, [&](int) { return fillers[next++ % fillers.size()]; }));
        const auto results = translate(texts, {.watchedHeads = heads}, 0);
        std::vector<Copy> copies;
        for (std::size_t i = 0; i < results.size(); ++i)
            findCopies(requests_[i], results[i].front(), heads.size(), copies);

        std::vector<double> onSource(heads.size());
        for (const Copy& copy : copies)
            for (const int head : heads) onSource[head] += copy.weightsOf(head)[copy.source];
        std::ranges::stable_sort(heads, std::greater(), [&](int head) { return onSource[head]; });
        heads.resize(std::min(heads.size(), alignmentHeads));
        const auto traced =
            std::ranges::count_if(copies, [&](const Copy& copy) { return copy.isTracedBy(heads); });
        facts_["accuracy"] =
            static_cast<double>(traced) / static_cast<double>(std::max(copies.size(), minCopies));
        facts_["heads"] = facts_["accuracy"] >= minAccuracy ? static_cast<double>(heads.size()) : 0;
        for (std::size_t i = 0; i < heads.size(); ++i) facts_[fmt::format("head {}", i)] = heads[i];
        heads_ = std::move(heads);
        if (texts_.sentences.empty()) measureSupport(texts, translate(texts, {.watchedHeads = heads_}, 0.05));
    }

    /// The form that comes back once most often. Among equals, the one that leaves the model surest.
    void choosePlaceholder() {
        Sentences texts;
        for (const PlaceholderStyle& form : placeholderStyles)
            for (const std::string& frame : texts_.frames)
                texts.push_back(filled(frame, [&](int i) { return form.spell(i); }));
        const auto results = translate(texts, {}, 0.1);
        std::vector<std::pair<double, double>> merits(placeholderStyles.size());
        for (std::size_t form = 0; form < placeholderStyles.size(); ++form) {
            const PlaceholderStyle& own = placeholderStyles[form];
            double slots = 0;
            for (std::size_t i = 0; i < texts_.frames.size(); ++i) {
                const Hypothesis& result = results[form * texts_.frames.size() + i].front();
                const std::string answer = model_.targetTokenizer().decode(result.tokens);
                filled(texts_.frames[i], [&](int index) {
                    merits[form].first += findWord(answer, own.spell(index)).size() == 1 ? 1 : 0;
                    ++slots;
                    return "";
                });
                merits[form].second += result.total();
            }
            merits[form].first /= std::max(slots, 1.0);
            if (!model_.sourceLexicon().knows(own.spell(0)) || !model_.targetLexicon().knows(own.spell(0)))
                merits[form].first = -1;
        }
        const auto best = std::ranges::max_element(merits);
        facts_["stand_in"] = static_cast<double>(best - merits.begin());
        facts_["copied"] = std::max(best->first, 0.0);
    }

    const Model& model_;
    Searcher searcher_;
    const Progress& progress_;
    CalibrationTexts texts_;
    std::vector<int> heads_;
    std::vector<SearchRequest> requests_;
    PackedFile::Facts facts_;
};

}  // namespace

bool Calibration::gainsByBeam() const {
    return beamGain >= minBeamGain;
}

double Calibration::doubtOf(double total, double tokens) const {
    if (!usualScore) return 0;
    const double shortness = std::clamp((sentenceTokens - tokens) / (sentenceTokens - shortTokens), 0.0, 1.0);
    const double usual = std::lerp(*usualScore, std::min(usualShortScore, *usualScore), shortness);
    const double mean = (total + priorTokens * *usualScore) / (tokens + priorTokens);
    // A distilled model is so sure of itself that a multiple of its usual score is still very sure.
    return (usual - mean) / std::max(-doubtedShare * *usualScore, minDoubtedGap);
}

std::string Calibration::summary() const {
    return fmt::format(
        "{}\n{}\nLinks and code are held by placeholders such as {}, of which it copied {:.0f}%.",
        aligns() ? fmt::format("Word alignment is good: {:.0f}% of copied names and numbers were traced.",
                               100 * alignmentAccuracy)
                 : "Word alignment is poor, so matching words are not shown, and omissions and additions are "
                   "not looked for.",
        usualScore
            ? "Sentences that the model is unsure of are flagged."
            : "There are no calibration sentences for its source language, so low confidence is not flagged.",
        placeholder.spell(0), 100 * placeholdersCopied);
}

Calibration loadCalibration(const Model& model, int threads, const Progress& progress,
                            const std::function<Calibration()>& usual) {
    const WeightCache& cache = model.prepared().cache();
    const std::hash<std::string_view> hash;
    const std::string variant =
        fmt::format("{} {}", nameOf(model.weights().precision), describe({model.direction()}));
    const fs::path path = cache.fileFor(fmt::format("calibration-{:016x}", hash(variant)));
    const std::string key = fmt::format("{} {} {} {:x}", cache.key(), variant, calibrationVersion,
                                        hash(calibrationFileFor(model.direction().from)));
    const PackedFile packed = cache.openOrBuild(path, key, [&] {
        const std::optional<Calibration> like = usual ? std::optional(usual()) : std::nullopt;
        PackedFile::write(path, key, {},
                          Calibrator(model, threads, progress).measure(like ? &*like : nullptr),
                          {.stop = progress.stop});
    });
    Calibration calibration{
        .alignmentAccuracy = packed.fact("accuracy"),
        .placeholder = placeholderStyles.at(static_cast<std::size_t>(packed.fact("stand_in"))),
        .placeholdersCopied = packed.fact("copied"),
        .usualShortScore = packed.fact("usual_short_score"),
        .beamGain = packed.fact("beam_gain"),
        .minSupport = packed.fact("min_support")};
    for (int i = 0; i < packed.fact("heads"); ++i)
        calibration.heads.push_back(static_cast<int>(packed.fact(fmt::format("head {}", i))));
    if (packed.fact("usual_score") < 0) calibration.usualScore = packed.fact("usual_score");
    return calibration;
}

}  // namespace dragoman
