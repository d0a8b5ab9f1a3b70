#include "app/server/dialect.h"
#include "engine/language/writing.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman::server {
namespace {

constexpr std::size_t maxTargets = 100;

/// A refusal for which the API has a code of its own.
class CodedRefusal : public Refusal {
public:
    enum Code { Input = 5, Version = 21, Source = 35, Target = 36, TextType = 71, Body = 74 };

    CodedRefusal(Code given, const std::string& message) : Refusal(BadRequest, "{}", message), code(given) {}

    Code code;
};

template <class Work>
auto coded(CodedRefusal::Code code, const Work& work) {
    try {
        return work();
    } catch (const Refusal& refusal) {
        throw CodedRefusal(code, refusal.what());
    }
}

void requireVersion(const Call& call) {
    if (valueOf(call.request.query, "api-version") != "3.0")
        throw CodedRefusal(CodedRefusal::Version, "\"api-version\" must be 3.0");
}

/// Microsoft's own examples put their strings in single quotes, and its service takes them.
std::string withDoubleQuotes(std::string_view body) {
    std::string json;
    char quote = '\0';
    for (std::size_t i = 0; i < body.size(); ++i) {
        const char each = body[i];
        if (each == '\\' && i + 1 < body.size()) {
            if (body[++i] != '\'') json += each;
            json += body[i];
        } else if (each == quote || (quote == '\0' && (each == '"' || each == '\''))) {
            quote = quote == '\0' ? each : '\0';
            json += '"';
        } else {
            json.append(each == '"' ? "\\" : "") += each;
        }
    }
    return json;
}

std::vector<std::string> textsOf(const Call& call) {
    requireVersion(call);
    call.gate.requireKey(call.request);
    const Json body =
        coded(CodedRefusal::Body, [&] { return Call::jsonOf(withDoubleQuotes(call.request.body)); });
    std::vector<std::string> texts;
    for (std::size_t i = 0; body.is_array() && i < body.size() && body[i].is_object(); ++i)
        for (const auto& [key, value] : body[i].items())
            if (texts.size() == i && value.is_string() && lowerCase(key) == "text") texts.push_back(value);
    if (!body.is_array() || texts.size() != body.size())
        throw CodedRefusal(CodedRefusal::Input, "the body must be a list of objects, each with a \"text\"");
    requireTexts(texts);
    return texts;
}

/// As they were spelled, since clients look for them so.
std::vector<std::string> targetsOf(const Call& call) {
    std::vector<std::string> targets;
    for (auto [each, end] = call.request.query.equal_range("to"); each != end; ++each)
        for (std::size_t at = 0; at <= each->second.size() && targets.size() <= maxTargets;
             at += targets.back().size() + 1)
            targets.push_back(each->second.substr(at, each->second.find(',', at) - at));
    if (targets.empty() || targets.size() > maxTargets)
        throw CodedRefusal(CodedRefusal::Target,
                           fmt::format("\"to\" must name from 1 to {} languages", maxTargets));
    for (const std::string& target : targets)
        coded(CodedRefusal::Target, [&] { return languageIn("to", target); });
    return targets;
}

Record microsoftRecordOf(const Guess& guess) {
    return {{"language", publicCode(guess.language.empty() ? "und" : guess.language)},
            {"score", guess.confidence}};
}

/// Adds one target to each item.
void translateInto(const std::string& target, TextRequest& request, Call& call, Record& items) {
    request.direction.to = languageIn("to", target);
    const TextAnswers answers = call.service.translate(request, call.request.stop);
    call.engineSeconds += answers.engineSeconds;
    for (std::size_t i = 0; i < answers.texts.size(); ++i) {
        const TextAnswer& answer = answers.texts[i];
        if (request.direction.from.empty())
            items[i].emplace("detectedLanguage", microsoftRecordOf(answer.source));
        items[i]["translations"].push_back({{"text", answer.text},
                                            {"to", target},
                                            {"model", answer.model},
                                            {"flags", answer.flagNames()},
                                            {"flaggedSentences", answer.flaggedSentences()}});
    }
}

Record translateRoute(Call& call) {
    const Fields& query = call.request.query;
    TextRequest request{.texts = textsOf(call), .model = valueOf(query, "model")};
    const std::string type = lowerCase(printable(valueOf(query, "textType")));
    if (!type.empty() && type != "plain" && type != "html")
        throw CodedRefusal(CodedRefusal::TextType, "\"textType\" must be plain or html");
    request.isHtml = type == "html";
    if (const std::string from = valueOf(query, "from"); !from.empty())
        request.direction.from = coded(CodedRefusal::Source, [&] { return languageIn("from", from); });
    // To pass over these would give a client what it asked not to get.
    if (const std::string action = lowerCase(printable(valueOf(query, "profanityAction")));
        !action.empty() && action != "noaction")
        throw Refusal(BadRequest, "profanity is not filtered, so \"profanityAction\" must be NoAction");
    if (query.contains("toScript"))
        throw Refusal(BadRequest, "there is no transliteration, so \"toScript\" cannot be given");
    const std::vector<std::string> targets = targetsOf(call);
    const auto place = call.service.admit();
    Record items(request.texts.size(), Record::object());
    for (const std::string& target : targets) translateInto(target, request, call, items);
    return items;
}

Record detectRoute(Call& call) {
    const std::vector<std::string> texts = textsOf(call);
    const auto place = call.service.admit();
    const std::vector<std::string> sources = sourceLanguagesOf(call.host.candidates());
    Record items = Record::array();
    for (const std::string& text : texts) {
        const Guess guess = call.service.detect(text);
        items.push_back(microsoftRecordOf(guess));
        items.back()["isTranslationSupported"] = std::ranges::count(sources, guess.language) > 0;
        items.back()["isTransliterationSupported"] = false;
    }
    return items;
}

Record languagesRoute(Call& call) {
    requireVersion(call);
    const std::string given = valueOf(call.request.query, "scope");
    Record scopes = Record::object();
    for (const char* scope : {"translation", "transliteration", "dictionary"})
        if (given.empty() || contains(given, scope)) scopes[scope] = Record::object();
    if (scopes.empty())
        throw Refusal(BadRequest, "\"scope\" must be translation, transliteration or dictionary");
    if (scopes.contains("translation"))
        for (const auto& [language, targets] : call.service.languages())
            scopes["translation"][publicCode(language)] = {{"name", languageName(language)},
                                                           {"nativeName", nativeLanguageName(language)},
                                                           {"dir", isRightToLeft(language) ? "rtl" : "ltr"}};
    return scopes;
}

Record errorOf(const Refusal& refusal) {
    const auto* own = dynamic_cast<const CodedRefusal*>(&refusal);
    return {{"error",
             {{"code", 1000 * refusal.status() + (own != nullptr ? own->code : 0)},
              {"message", refusal.what()}}}};
}

}  // namespace

const Dialect& microsoftTranslator() {
    static const Dialect dialect{{{"POST", "/translate", translateRoute},
                                  {"POST", "/detect", detectRoute},
                                  {"GET", "/languages", languagesRoute}},
                                 errorOf};
    return dialect;
}

}  // namespace dragoman::server
