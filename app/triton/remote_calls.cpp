// A served model's side of the calls that engine/remote makes.
#include "app/triton/served_model.h"
#include "engine/library/checksum.h"
#include "engine/remote/translation_json.h"
#include "engine/remote/wire.h"

namespace dragoman::triton {
namespace {

void answerWith(const Reply& reply, const std::string& revision, Json message) {
    message["revision"] = revision;
    reply({{wire::textOf(message)}}, nullptr);
}

Json piecesOf(const SegmentTranslator& model, std::int64_t page) {
    Json pieces = Json::array();
    const std::int64_t end =
        std::min<std::int64_t>((page + 1) * wire::piecesInPage, model.facts().back().targetPieces);
    for (std::int64_t each = page * wire::piecesInPage; each >= 0 && each < end; ++each) {
        const auto token = static_cast<std::int32_t>(each);
        pieces.push_back(Json::array({model.pieceOf(token), model.spell({token}).text}));
    }
    return pieces;
}

/// The segments of a call. One with too many tokens is translated in parts, since its sender could not count
/// them, unless it has typed words: those belong to the whole.
class CalledSegments {
public:
    CalledSegments(const Translator& translator, Job& job) {
        for (SegmentInput& segment : std::exchange(job.segments, {})) {
            Whole& whole = wholes_.emplace_back(Whole{segment.text, job.segments.size()});
            if (!job.options.raw && !segment.typed && !translator.model().fits(segment.text))
                whole.parts = translator.split(segment.text, job);
            if (whole.parts.empty()) job.segments.push_back(segment);
            for (const Segment& part : whole.parts)
                job.segments.emplace_back(segment).text = part.in(segment.text);
        }
        results_.resize(job.segments.size());
    }

    void take(std::size_t index, const SharedTranslation& translation) { results_[index] = *translation; }

    Json translations() const {
        Json all = Json::array();
        for (const auto& [text, first, parts] : wholes_)
            all.push_back(jsonOf(
                parts.empty() ? results_[first]
                              : combine(text, parts, std::span(results_).subspan(first, parts.size()))));
        return all;
    }

private:
    struct Whole {
        std::string text;
        std::size_t first = 0;  // of the job's segments
        std::vector<Segment> parts;
    };

    std::vector<Whole> wholes_;
    std::vector<Translation> results_;
};

}  // namespace

void ServedModel::startCall(const std::string& name, const Json& message, const std::stop_token& stop,
                            const Reply& reply) {
    if (message.at("version") != wire::version)
        throw BadInput("the server has Dragoman " DRAGOMAN_VERSION
                       ", which does not know this release's calls");
    const auto answer = std::bind_front(answerWith, reply, model_.revision);
    if (name == "describe") return answer(wire::describe(model_));
    if (message.value("revision", model_.revision) != model_.revision) return answer(Json::object());
    const Translator translator = translatorFor(
        {printable(message.at("from").get<std::string>()), printable(message.at("to").get<std::string>())});
    if (name == "open") return answer(wire::describe(translator.info(), translator.model().facts().back()));
    if (name == "pieces")
        return answer(Json{{"pieces", piecesOf(translator.model(), message.at("page").get<int>())}});
    if (name != "translate") throw BadInput(fmt::format("there is no call \"{}\"", printable(name)));
    startSegments(message, translator, stop, reply);
}

void ServedModel::startSegments(const Json& message, const Translator& translator,
                                const std::stop_token& stop, const Reply& reply) {
    Job job = wire::jobIn(message);
    job.options.threads = options_.threads;
    job.useCache &= usesCache_;
    job.stop = stop;
    if (message.contains("glossary")) {
        // Terms are kept under their own checksum, whatever their sender says.
        const bool hasTerms = message.contains("terms");
        job.options.glossary = glossaryFor(
            hasTerms ? sha256OfBytes(wire::textOf(message["terms"])) : message["glossary"].get<std::string>(),
            translator.direction().from,
            [&] { return hasTerms ? std::optional(wire::termsIn(message["terms"])) : std::nullopt; });
        if (!job.options.glossary) return answerWith(reply, model_.revision, {{"lacks_terms", true}});
    }
    const auto segments = std::make_shared<CalledSegments>(translator, job);
    const auto end = [segments, reply, revision = model_.revision](const JobReport& report,
                                                                   const std::exception_ptr& failure) {
        if (failure) return reply({}, failure);
        answerWith(reply, revision,
                   {{"translations", segments->translations()}, {"report", wire::describe(report)}});
    };
    translator.start(std::move(job), {std::bind_front(&CalledSegments::take, segments), end});
}

}  // namespace dragoman::triton
