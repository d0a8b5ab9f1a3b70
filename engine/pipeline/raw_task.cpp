#include "engine/api/errors.h"
#include "engine/pipeline/segment_task.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// No piece is this long, so a line over this many bytes a token is refused without being read.
constexpr std::size_t maxBytesPerToken = 256;

class RawTask final : public SegmentTask {
public:
    RawTask(const Job& job, const SegmentInput& segment, const Model& model) : model_(model) {
        if (!segment.target && trimmed(segment.text).empty()) return;
        const auto encode = [&](const Tokenizer& tokenizer, std::string_view text, const char* side) {
            const auto limit = static_cast<std::size_t>(model.maxTextTokens());
            if (text.size() <= limit * maxBytesPerToken)
                if (Tokens tokens = tokenizer.encode(text); tokens.size() <= limit) return tokens;
            throw BadInput(
                fmt::format("{}, line {}: the {} is longer than the {} tokens that the model takes at once",
                            job.origin, job.firstLine + segment.position, side, limit));
        };
        const TranslationOptions& options = job.options;
        const int results = options.alternatives + 1;
        SearchRequest request = model.requestFor(encode(model.sourceTokenizer(), segment.text, "source"));
        if (segment.target) {
            request.forced = encode(model.targetTokenizer(), *segment.target, "translation");
            request.forced.push_back(model.weights().spec.endToken);
            request.maxTokens = static_cast<int>(request.forced.size());
        } else if (options.fixedLength > 0) {
            request.minTokens = request.maxTokens = options.fixedLength;
        } else {
            limitLength(options.whenRaw, request);
            request.forced = model.targetTokenizer().find(segment.prefix)
                                 ? model.targetTokenizer().encodePrompt(segment.prefix)
                                 : encode(model.targetTokenizer(), segment.prefix, "prefix");
            request.forced.resize(std::min<std::size_t>(request.forced.size(), request.maxTokens - 1));
        }
        if (options.whenRaw.replacesUnknown) source_ = model.sourceTokenizer().encodeWithSpans(segment.text);
        translation_.sourceTokens = std::ssize(request.source);
        searches_.push_back(
            {std::move(request), options.startsWithBeam() ? std::max(options.beam, results) : 1, results});
    }

    std::vector<Search> searches() const override { return searches_; }

    void take(std::vector<std::vector<Hypothesis>> results) override {
        searches_.clear();
        translation_.hypothesis = std::move(results.front().front());
        translation_.text = textOf(translation_.hypothesis);
        translation_.hypothesis.attention = {};
        for (const Hypothesis& other : std::span(results.front()).subspan(1))
            translation_.alternatives.push_back({textOf(other), other.mean(), other.tokens.size()});
    }

    Translation& translation() override { return translation_; }
    const Hypothesis& draft() const override { return translation_.hypothesis; }

private:
    void limitLength(const RawOptions& options, SearchRequest& request) const {
        const int room = model_.weights().spec.maxTokens - static_cast<int>(request.decoderPrefix.size());
        const auto byRatio =
            static_cast<int>(options.maxLengthRatio * static_cast<double>(request.source.size())) + 5;
        if (options.maxLength > 0) request.maxTokens = options.maxLength;
        if (options.maxLengthRatio > 0) request.maxTokens = std::min(request.maxTokens, byRatio);
        request.maxTokens = std::min(std::max(request.maxTokens, options.minLength), room);
        request.minTokens = std::min(options.minLength, request.maxTokens);
    }

    std::string textOf(const Hypothesis& hypothesis) const {
        const Tokenizer& tokenizer = model_.targetTokenizer();
        TokenizedText answer = tokenizer.decodeWithSpans(hypothesis.tokens);
        if (source_.tokens.empty()) return std::move(answer.text);
        const Attention attention(
            hypothesis.attention,
            {model_.calibration().heads.size(), static_cast<std::size_t>(translation_.sourceTokens),
             model_.promptTokens(), hypothesis.tokens.size()},
            source_.spans);
        std::string text;
        for (std::size_t i = 0; i < answer.tokens.size(); ++i) {
            const std::string_view own = answer.spans[i].in(answer.text);
            text += answer.tokens[i] == tokenizer.unknownToken()
                        ? replaced(own, unknownMark, trimmed(attention.strongest(i).in(source_.text)))
                        : own;
        }
        return text;
    }

    const Model& model_;
    TokenizedText source_;  // only to replace unknown tokens from
    std::vector<Search> searches_;
    Translation translation_;
};

}  // namespace

std::unique_ptr<SegmentTask> makeRawTask(const Job& job, std::size_t index, const Model& model) try {
    return std::make_unique<RawTask>(job, job.segments[index], model);
} catch (const BadInput&) {
    // Long lines are begun first, but the user looks for the fault from the top.
    for (const SegmentInput& earlier : std::span(job.segments).first(index))
        const RawTask tried(job, earlier, model);
    throw;
}

}  // namespace dragoman
