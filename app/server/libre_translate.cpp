#include <charconv>

#include "app/server/dialect.h"
#include "app/server/forms.h"
#include "engine/support/resources.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman::server {
namespace {

/// The fields of a JSON body or a form, and of the query. Making it checks the key.
class Parameters {
public:
    explicit Parameters(const Call& call) {
        const HttpRequest& request = call.request;
        if (request.body.starts_with('['))
            throw Refusal(BadRequest,
                          "the request's body is not a JSON object; Microsoft's routes need api-version=3.0");
        // Many a script forgets the content type.
        const bool isJson = mediaTypeOf(request).ends_with("json") || request.body.starts_with('{');
        if (isJson && !request.body.empty()) fields_ = call.json();
        if (!fields_.is_object()) throw Refusal(BadRequest, "the request's body is not a JSON object");
        for (const Fields& form : {isJson ? Fields() : formFieldsOf(request), request.query})
            for (const auto& [name, value] : form) {
                if (name == "q" && form.count(name) > 1)
                    throw Refusal(BadRequest, "\"q\" is given more than once; send a batch as a JSON list");
                fields_.emplace(name, replaced(value, "\r\n", "\n"));
            }
        const Gate::Key key = call.gate.judgeKey(request, text("api_key"));
        // Clients such as Dialect know these two by LibreTranslate's own words.
        if (key == Gate::Key::Missing)
            throw Refusal(BadRequest, "Please contact the server operator to obtain an API key");
        if (key == Gate::Key::Wrong) throw Refusal(Forbidden, "Invalid API key");
    }

    /// Blank if it is not there.
    std::string text(const char* name) const {
        if (!has(name)) return {};
        if (!fields_[name].is_string()) throw Refusal(BadRequest, "\"{}\" must be a string", name);
        return fields_[name];
    }

    bool isBatch() const { return has("q") && fields_["q"].is_array(); }

    std::vector<std::string> texts() const {
        if (isBatch() && !std::ranges::all_of(fields_["q"], &Json::is_string))
            throw Refusal(BadRequest, "\"q\" must be a string or a list of strings");
        auto all = isBatch() ? fields_["q"].get<std::vector<std::string>>() : std::vector{text("q")};
        if (isBatch() ? all.empty() : all.front().empty())
            throw Refusal(BadRequest, "\"q\" is missing or empty");
        requireTexts(all);
        return all;
    }

    int alternatives() const {
        if (!has("alternatives")) return 0;
        const Json& given = fields_["alternatives"];
        const std::string digits = given.is_string() ? given.get<std::string>() : given.dump();
        const char* end = std::to_address(digits.end());
        int count = digits.empty() ? 0 : -1;
        if (std::from_chars(digits.data(), end, count).ptr != end || count < 0 || count > maxAlternatives)
            throw Refusal(BadRequest, "\"alternatives\" must be a whole number from 0 to {}",
                          maxAlternatives);
        return count;
    }

private:
    bool has(const char* name) const { return fields_.contains(name) && !fields_[name].is_null(); }

    Json fields_ = Json::object();
};

Record recordOf(const Guess& guess) {
    return {{"confidence", 100 * guess.confidence},
            {"language", publicCode(guess.language.empty() ? "und" : guess.language)}};
}

Record translate(Call& call) {
    const Parameters given(call);
    const std::string format = lowerCase(printable(given.text("format")));
    if (!format.empty() && format != "text" && format != "html")
        throw Refusal(BadRequest, "\"format\" is \"{}\", but must be text or html", format);
    const bool detects = lowerCase(printable(given.text("source"))) == "auto";
    const TextRequest request{.texts = given.texts(),
                              .direction = {detects ? "" : languageIn("source", given.text("source")),
                                            languageIn("target", given.text("target"))},
                              .isHtml = format == "html",
                              .alternatives = given.alternatives(),
                              .model = given.text("model")};
    const auto place = call.service.admit();
    const TextAnswers answers = call.service.translate(request, call.request.stop);
    call.engineSeconds = answers.engineSeconds;

    const auto each = [&](const auto& partOf) {
        Record all = Record::array();
        for (const TextAnswer& answer : answers.texts) all.push_back(std::invoke(partOf, answer));
        return given.isBatch() ? all : all.front();
    };
    Record record{{"translatedText", each(&TextAnswer::text)}};
    if (detects)
        record["detectedLanguage"] = each([](const TextAnswer& answer) { return recordOf(answer.source); });
    if (request.alternatives > 0) record["alternatives"] = each(&TextAnswer::alternatives);
    const auto translated =
        std::ranges::find_if(answers.texts, [](const TextAnswer& answer) { return !answer.model.empty(); });
    record["model"] = translated != answers.texts.end() ? translated->model : "";
    record["flags"] = each(&TextAnswer::flagNames);
    record["flaggedSentences"] = each(&TextAnswer::flaggedSentences);
    return record;
}

Record detect(Call& call) {
    std::string all;
    for (const std::string& text : Parameters(call).texts()) all += text + "\n";
    return Record::array({recordOf(call.service.detect(all))});
}

Record named(const std::string& language) {
    return {{"code", publicCode(language)}, {"name", languageName(language)}};
}

Record languages(Call& call) {
    Record all = Record::array();
    for (auto& [language, targets] : call.service.languages()) {
        std::ranges::transform(targets, targets.begin(), publicCode);
        all.push_back(named(language));
        all.back()["targets"] = targets;
    }
    return all;
}

Record settings(Call& call) {
    const std::vector<std::string> targets = targetLanguagesOf(call.host.candidates(), "");
    const auto foreign =
        std::ranges::find_if(targets, [](const std::string& each) { return each != pivotLanguage; });
    const bool hasKey = !call.gate.apiKey.empty();
    return {{"charLimit", -1},
            {"frontendTimeout", 500},
            {"apiKeys", hasKey},
            {"keyRequired", hasKey},
            {"suggestions", false},
            {"filesTranslation", false},
            {"supportedFilesFormat", Record::array()},
            {"language",
             {{"source", {{"code", "auto"}, {"name", "Auto Detect"}}},
              {"target", named(foreign != targets.end() ? *foreign : pivotLanguage)}}}};
}

Record spec(Call& /*call*/) {
    Record document = Record::parse(resource("resources/server/spec.json"));
    document["info"]["version"] = DRAGOMAN_VERSION;
    return document;
}

}  // namespace

const Dialect& libreTranslate() {
    static const Dialect dialect{
        {{"POST", "/translate", translate},
         {"POST", "/detect", detect},
         {"GET", "/languages", languages},
         {"POST", "/languages", languages},
         {"GET", "/frontend/settings", settings},
         {"GET", "/spec", spec},
         {"GET", "/health",
          [](Call&) {
              return Record{{"status", "ok"}};
          }},
         {"GET", "/",
          [](Call&) {
              return Record{{"name", "Dragoman"}, {"version", DRAGOMAN_VERSION}, {"routes", "/spec"}};
          }},
         {"POST", "/suggest", [](Call&) -> Record { throw Refusal(Forbidden, "suggestions are not taken"); }},
         {"POST", "/translate_file",
          [](Call&) -> Record {
              throw Refusal(Forbidden, "files are not taken; use 'dragoman-cli translate FILE'");
          }}},
        [](const Refusal& refusal) {
            return Record{{"error", refusal.what()}};
        }};
    return dialect;
}

}  // namespace dragoman::server
