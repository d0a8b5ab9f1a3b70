#include <re2/re2.h>

#include "engine/checkpoints/language_tags.h"

namespace dragoman {
namespace {

using Codes = std::vector<std::string>;

constexpr std::uint64_t maxReadmeBytes = 1'000'000;

/// As sources, the members of a group take its place.
Codes codesIn(const std::string& list, bool areSources) {
    static const RE2 word("([A-Za-z][A-Za-z0-9_-]*)");
    Codes codes;
    re2::StringPiece rest = list;
    for (std::string each; RE2::FindAndConsume(&rest, word, &each);) {
        const Codes members = areSources ? languagesOfGroup(each) : Codes();
        for (const std::string& code : members.empty() ? Codes{canonicalLanguage(each)} : members)
            if (code != "mul" && std::ranges::count(codes, code) == 0) codes.push_back(code);
    }
    return codes;
}

/// The keys of one side in the JSON files that models come with.
struct SideKeys {
    const char* tokenizer;
    const char* argos;
    const char* firefox;
    const char* isGroup;
    const char* members;
    const char* readme;
};

constexpr SideKeys sourceKeys{"source_lang",      "from_code",        "sourceLanguage",
                              "src_multilingual", "src_constituents", "source"};
constexpr SideKeys targetKeys{"target_lang",      "to_code",          "targetLanguage",
                              "tgt_multilingual", "tgt_constituents", "target"};

/// These files are other programs' notes, so a value of another type is passed over.
std::string textOf(const JsonFile& file, const char* key) {
    if (!file.has(key)) return {};
    const Json& value = file.root()[key];
    if (value.is_string()) return value.get<std::string>();
    std::string list;
    for (const auto& each : value.items())
        list += (value.is_object()          ? each.key()
                 : each.value().is_string() ? each.value().get<std::string>()
                                            : "") +
                " ";
    return list;
}

class Clues {
public:
    explicit Clues(ModelFiles& files)
        : files_(files),
          tokenizer_(files.optionalJson("tokenizer_config.json")),
          metadata_(files.optionalJson("metadata.json")),
          info_(files.optionalJson("model_info.json")) {}

    Codes side(const SideKeys& keys) {
        const bool isSource = &keys == &sourceKeys;
        const bool isGroup = isSource && metadata_.root().value(keys.isGroup, Json()) == true;
        for (const std::string& list :
             {isGroup ? textOf(metadata_, keys.members) : "", textOf(tokenizer_, keys.tokenizer),
              textOf(metadata_, keys.argos), textOf(metadata_, keys.firefox),
              textOf(info_, isSource ? "srcTags" : "trgTag")})
            if (Codes codes = codesIn(list, isSource); !codes.empty()) return codes;
        if (tokenizer_.has(keys.tokenizer) || files_.has("config.json")) return {""};

        std::array<std::string, 2> pair;
        const std::string readme =
            files_.has("README.md") ? readFile(files_.use("README.md"), maxReadmeBytes) : "";
        if (!RE2::PartialMatch(readme, fmt::format(R"(\* {} language(?:s|\(s\))?: (.+))", keys.readme),
                               &pair[isSource ? 0 : 1]) &&
            !RE2::PartialMatch(readme, R"(MT-models/([\w+]+)-([\w+]+)/)", pair.data(), &pair[1]) &&
            !RE2::PartialMatch(textOf(info_, "shortName") + textOf(info_, "shortname"),
                               R"(^([a-z]{2,3})-([a-z]{2,3})(?:-|$))", pair.data(), &pair[1]))
            for (const auto& [name, path] : files_.used())
                RE2::PartialMatch(
                    name, R"(^model\.(hbs|[a-z]{2}(?:_[a-z]{4})?)(hbs|[a-z]{2}(?:_[a-z]{4})?)\.intgemm)",
                    pair.data(), &pair[1]);
        Codes codes = codesIn(pair[isSource ? 0 : 1], isSource);
        return codes.empty() ? Codes{""} : codes;
    }

private:
    ModelFiles& files_;
    JsonFile tokenizer_;
    JsonFile metadata_;
    JsonFile info_;
};

}  // namespace

LanguagePairs::Block namedLanguages(ModelFiles& files) {
    Clues clues(files);
    LanguagePairs::Block block{clues.side(sourceKeys), clues.side(targetKeys)};
    // Without a tag, a model cannot be asked for one of several targets.
    block.to.resize(1);
    return block;
}

}  // namespace dragoman
