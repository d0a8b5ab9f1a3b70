#include "app/server/dialect.h"
#include "app/server/opennmt_config.h"
#include "engine/text/unicode.h"

namespace dragoman::server {
namespace {

Record errorRecord(const std::string& message) {
    return {{"status", "error"}, {"error", message}};
}

std::optional<ServedModel> modelWithId(const Call& call, const std::string& id) {
    for (const ModelHost::Report& report : call.host.reports())
        if (report.served.openNmt && report.served.model.name == id) return report.served;
    return {};
}

/// OpenNMT answers this with status 200.
Record noSuchModel(const std::string& id) {
    return errorRecord(fmt::format("No such model '{}'", printable(id)));
}

Record listOpenNmtModels(Call& call) {
    call.gate.requireKey(call.request);
    Record all = Record::array();
    for (const auto& [served, loaded] : call.host.reports())
        if (served.openNmt) all.emplace_back(served.openNmt->description)["loaded"] = loaded.bytes > 0;
    return all;
}

template <void (ModelHost::*Change)(const std::string&)>
Record changeModel(Call& call) {
    call.gate.requireKey(call.request);
    call.gate.refuseWebPages(call.request);
    const std::string id(call.route.substr(call.route.rfind('/') + 1));
    const auto served = modelWithId(call, id);
    if (!served) {
        Record answer = noSuchModel(id);
        if (const Record number = Record::parse(id, nullptr, false); number.is_number())
            answer["model_id"] = number;
        return answer;
    }
    const auto place = call.service.admit();
    (call.host.*Change)(id);
    return {{"model_id", served->openNmt->description["model_id"]}, {"status", "ok"}};
}

/// The best first, each with the score that OpenNMT would give it.
std::vector<Alternative> rankedResults(const Translation& translation, const OpenNmtEntry& entry) {
    std::vector<Alternative> results{
        {translation.text, translation.hypothesis.mean(), translation.hypothesis.tokens.size()}};
    results.insert(results.end(), translation.alternatives.begin(), translation.alternatives.end());
    for (Alternative& each : results) {
        const auto tokens = static_cast<double>(each.tokens);
        if (entry.penalty != OpenNmtEntry::Penalty::Tokens) each.score *= tokens;
        if (entry.penalty == OpenNmtEntry::Penalty::TokensWithStart) each.score /= tokens + 1;
    }
    std::ranges::stable_sort(results, std::greater(), &Alternative::score);
    results.resize(entry.results, Alternative(results.back()));
    return results;
}

std::vector<std::string> textsIn(const Json& items, const char* key, bool isNeeded) {
    std::vector<std::string> texts;
    for (const Json& item : items) {
        const Json text = item.is_object() ? item.value(key, Json()) : Json();
        if (!text.is_string() && (isNeeded || !text.is_null()))
            throw Refusal(BadRequest, "item {} has no text in \"{}\"", texts.size() + 1, key);
        texts.push_back(text.is_string() ? text.get<std::string>() : "");
    }
    requireTexts(texts);
    return texts;
}

Record translateForOpenNmt(Call& call) {
    call.gate.requireKey(call.request);
    const Json items = call.json();
    if (!items.is_array() || items.empty())
        throw Refusal(BadRequest, R"(the body must be a list such as [{{"id": 0, "src": "Hello"}}])");
    const std::vector<std::string> sources = textsIn(items, "src", true);
    const std::vector<std::string> prefixes = textsIn(items, "ref", false);
    const Json given = items[0].value("id", Json(0));
    const std::string id = given.is_string() ? given.get<std::string>() : given.dump();
    const auto served = modelWithId(call, id);
    if (!served) return noSuchModel(id);

    const OpenNmtEntry& entry = *served->openNmt;
    const auto place = call.service.admit();
    Job job{.options = entry.options,
            .priority = Priority::Request,
            .origin = "the list",
            .stop = call.request.stop};
    job.options.threads = served->options.threads;
    job.options.batch = served->options.batch;
    for (std::size_t i = 0; i < sources.size(); ++i)
        job.segments.push_back(
            {.text = std::string(trimmed(sources[i])), .prefix = entry.takesPrefix ? prefixes[i] : ""});
    TranslatedText result;
    try {
        result = call.host.lease({}, id).translator.run(std::move(job));
    } catch (const BadInput& error) {
        return errorRecord(error.what());
    }
    call.engineSeconds = result.report.seconds;

    Record ranks(entry.results, Record::array());
    for (std::size_t i = 0; i < sources.size(); ++i) {
        const std::string& source = sources[i];
        const std::string before = source.substr(0, skipForward(source, 0, isSpace));
        const std::string after = source.substr(skipBack(source, source.size(), isSpace));
        for (std::size_t rank = 0; const Alternative& each : rankedResults(*result.sentences[i], entry))
            ranks[rank++].push_back(
                {{"n_best", entry.results},
                 {"pred_score", each.score},
                 {"src", source},
                 {"tgt", before == source ? source : fmt::format("{}{}{}", before, each.text, after)}});
    }
    return ranks;
}

}  // namespace

const Dialect& openNmt() {
    static const Dialect dialect{{{"POST", "/translate", translateForOpenNmt},
                                  {"GET", "/models", listOpenNmtModels},
                                  {"GET", "/health",
                                   [](Call& /*call*/) {
                                       return Record{{"status", "ok"}};
                                   }},
                                  {"GET", "/unload_model/*", changeModel<&ModelHost::unload>},
                                  {"GET", "/to_cpu/*", changeModel<&ModelHost::moveToCpu>},
                                  {"GET", "/to_gpu/*", changeModel<&ModelHost::load>}},
                                 [](const Refusal& refusal) { return errorRecord(refusal.what()); }};
    return dialect;
}

}  // namespace dragoman::server
