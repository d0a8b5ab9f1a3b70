#include "engine/storage/named_options.h"

#include <charconv>

#include "engine/api/errors.h"
#include "engine/storage/settings.h"
#include "kernels/cpu/cpu_backend.h"
#include "platform/error.h"

namespace dragoman {
namespace {

template <class Value>
Value choiceIn(const NamedValues& values, const std::string& key, const std::map<std::string, Value>& names,
               Value fallback) {
    const std::string name = valueIn(values, key);
    if (name.empty()) return fallback;
    if (names.contains(name)) return names.at(name);
    std::string known;
    for (const auto& each : names) known += (known.empty() ? "" : ", ") + each.first;
    throw BadInput(fmt::format("{} is \"{}\", but must be one of {}", key, printable(name), known));
}

}  // namespace

std::string valueIn(const NamedValues& values, const std::string& key) {
    return values.contains(key) ? values.at(key) : "";
}

int integerIn(const NamedValues& values, const std::string& key, int min, int max, int fallback) {
    const std::string text = valueIn(values, key);
    if (text.empty()) return fallback;
    int value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || *end != '\0' || value < min || value > max)
        throw BadInput(fmt::format("{} must be a whole number from {} to {}", key, min, max));
    return value;
}

bool booleanIn(const NamedValues& values, const std::string& key, bool fallback) {
    return choiceIn<bool>(values, key, {{"true", true}, {"false", false}}, fallback);
}

void setOptions(TranslationOptions& options, const NamedValues& values) {
    const int beam = integerIn(values, "beam", 1, maxBeamSize, 0);
    if (beam > 1 && valueIn(values, "search") == "greedy")
        throw BadInput("a beam cannot go with a greedy search");
    options.search = choiceIn(values, "search", searchModesByName(), options.search);
    if (beam > 0) std::tie(options.search, options.beam) = std::pair(SearchMode::Beam, beam);
    options.formality = choiceIn(values, "formality", formalitiesByName(), options.formality);
    if (const int context = integerIn(values, "context", 0, maxContextSentences, -1); context >= 0)
        options.context = context;
    options.lineBreaks = booleanIn(values, "lines", options.lineBreaks == LineBreaks::Keep)
                             ? LineBreaks::Keep
                             : LineBreaks::Rejoin;
}

int threadsMeant(const std::string& text) {
    return integerIn({{"threads", text}}, "threads", 0, maxThreads, 0);
}

Direction languagesMeant(const Direction& given) {
    constexpr std::size_t maxLength = 40;
    const auto meant = [](const std::string& side) {
        std::string code = side.size() <= maxLength && printable(side) == side ? languageMeant(side) : "";
        if (code.empty() && !side.empty())
            throw BadInput(fmt::format("\"{}\" is not a language; give a code such as en", printable(side)));
        return code;
    };
    return {meant(given.from), meant(given.to)};
}

}  // namespace dragoman
