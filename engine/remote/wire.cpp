#include "engine/remote/wire.h"

#include "engine/api/errors.h"
#include "engine/text/unicode.h"
#include "kernels/ops.h"

namespace dragoman::wire {
namespace {

constexpr int maxLength = 100'000;

template <class Value>
Json nullable(const std::optional<Value>& value) {
    return value ? Json(*value) : Json();
}

template <class Value>
std::optional<Value> optionalIn(const Json& message, const char* key) {
    return message.at(key).is_null() ? std::nullopt : std::optional(message.at(key).get<Value>());
}

template <class Value>
Value bounded(const Json& message, const char* key, Value max, int min = 0) {
    const double value = message.at(key);
    if (!(value >= min && value <= static_cast<int>(max)))
        throw BadInput(fmt::format("\"{}\" is out of range", key));
    return static_cast<Value>(message.at(key).get<std::conditional_t<std::is_enum_v<Value>, int, Value>>());
}

}  // namespace

Json describe(const std::vector<Term>& terms) {
    Json pairs = Json::array();
    for (const Term& term : terms) pairs.push_back(Json::array({term.source, term.target}));
    return pairs;
}

std::vector<Term> termsIn(const Json& pairs) {
    std::vector<Term> terms;
    for (const Json& pair : pairs) terms.push_back(tidied({pair.at(0), pair.at(1)}));
    return terms;
}

std::string textOf(const Json& message) {
    return jsonText(message);
}

Json describe(const InstalledModel& model) {
    Json message{{"licence", model.licence}, {"languages", Json::array()}};
    for (const LanguagePairs::Block& block : model.languages.blocks)
        message["languages"].push_back({{"from", block.from}, {"to", block.to}});
    return message;
}

InstalledModel modelIn(const Json& message) {
    InstalledModel model{.format = "Triton", .licence = printable(message.at("licence").get<std::string>())};
    for (const Json& block : message.at("languages"))
        model.languages.blocks.push_back({block.at("from"), block.at("to")});
    return model;
}

Json describe(const TranslatorInfo& info, const ModelFacts& facts) {
    return {{"from", info.direction.from},
            {"to", info.direction.to},
            {"aligns", info.aligns},
            {"precision", info.precision},
            {"usual_context", nullable(info.abilities.usualContext)},
            {"takes_formality", info.abilities.takesFormality},
            {"format", facts.format},
            {"memory_bytes", facts.memoryBytes},
            {"alignment_heads", facts.alignmentHeads},
            {"alignment_accuracy", facts.alignmentAccuracy},
            {"placeholder", facts.placeholder},
            {"placeholders_copied", facts.placeholdersCopied},
            {"usual_score", nullable(facts.usualScore)},
            {"calibration", facts.calibrationSummary}};
}

std::pair<TranslatorInfo, ModelFacts> translatorIn(const Json& message) {
    const Direction direction{message.at("from"), message.at("to")};
    TranslatorInfo info{.direction = direction,
                        .aligns = message.at("aligns"),
                        .precision = bounded(message, "precision", Precision::Float16)};
    info.abilities = {optionalIn<int>(message, "usual_context"), message.at("takes_formality")};
    return {info,
            {.direction = direction,
             .format = message.at("format"),
             .memoryBytes = message.at("memory_bytes"),
             .alignmentHeads = message.at("alignment_heads"),
             .alignmentAccuracy = message.at("alignment_accuracy"),
             .placeholder = message.at("placeholder"),
             .placeholdersCopied = message.at("placeholders_copied"),
             .usualScore = optionalIn<double>(message, "usual_score"),
             .calibrationSummary = message.at("calibration")}};
}

Json describe(const Job& job, std::span<const SegmentInput> segments) {
    const TranslationOptions& options = job.options;
    Json message{{"search", options.search},
                 {"beam", options.beam},
                 {"alternatives", options.alternatives},
                 {"raw", options.raw},
                 {"fixed_length", options.fixedLength},
                 {"formality", options.formality},
                 {"swaps_marks", options.numberStyle.swapsMarks},
                 {"has_outline", options.numberStyle.hasOutline},
                 {"day_first", nullable(options.numberStyle.isDayFirst)},
                 {"min_length", options.whenRaw.minLength},
                 {"max_length", options.whenRaw.maxLength},
                 {"max_length_ratio", options.whenRaw.maxLengthRatio},
                 {"replaces_unknown", options.whenRaw.replacesUnknown},
                 {"priority", job.priority},
                 {"cache", job.useCache},
                 {"segments", Json::array()}};
    for (const SegmentInput& segment : segments) {
        message["segments"].push_back({{"text", segment.text},
                                       {"context", segment.context},
                                       {"terms", describe(segment.terms)},
                                       {"target", nullable(segment.target)},
                                       {"prefix", segment.prefix},
                                       {"position", segment.position}});
        if (segment.typed) message["segments"].back()["typed"] = *segment.typed;
    }
    return message;
}

Job jobIn(const Json& message) {
    Job job{.priority = bounded(message, "priority", Priority::Typed),
            .isExcerpt = true,
            .useCache = message.at("cache")};
    TranslationOptions& options = job.options;
    options.search = bounded(message, "search", SearchMode::Beam);
    options.beam = bounded(message, "beam", maxBeamSize, 1);
    options.alternatives = bounded(message, "alternatives", maxBeamSize - 1);
    options.raw = message.at("raw");
    options.fixedLength = bounded(message, "fixed_length", maxLength);
    options.formality = bounded(message, "formality", Formality::Informal);
    options.numberStyle = {message.at("swaps_marks"), message.at("has_outline"),
                           optionalIn<bool>(message, "day_first")};
    options.whenRaw = {bounded(message, "min_length", maxLength), bounded(message, "max_length", maxLength),
                       bounded<double>(message, "max_length_ratio", maxLength),
                       message.at("replaces_unknown")};
    for (const Json& each : message.at("segments"))
        job.segments.push_back(
            {.text = each.at("text"),
             .context = each.at("context"),
             .terms = termsIn(each.at("terms")),
             .target = optionalIn<std::string>(each, "target"),
             .prefix = each.at("prefix"),
             .position = each.at("position"),
             .typed = each.contains("typed") ? optionalIn<std::string>(each, "typed") : std::nullopt});
    return job;
}

Json describe(const JobReport& report) {
    return {{"precision", report.precision},
            {"sentences", report.sentences},
            {"source_tokens", report.sourceTokens},
            {"target_tokens", report.targetTokens}};
}

JobReport reportIn(const Json& message) {
    return {.precision = bounded(message, "precision", Precision::Float16),
            .sentences = message.at("sentences"),
            .sourceTokens = message.at("source_tokens"),
            .targetTokens = message.at("target_tokens")};
}

}  // namespace dragoman::wire
