#include <sentencepiece_processor.h>

#include "engine/checkpoints/containers/tar_reader.h"
#include "engine/checkpoints/readers.h"
#include "engine/checkpoints/toolkits/nemo.h"
#include "engine/checkpoints/toolkits/toolkits.h"
#include "engine/support/yaml.h"
#include "engine/text/replacing.h"
#include "engine/tokenizer/you_token_to_me.h"
#include "platform/memory.h"

namespace dragoman {
namespace {

using Side = ModelFiles::Side;
using Strings = std::vector<std::string>;

constexpr const char* nemoConfigName = "model_config.yaml";
constexpr const char* nemoWeightsName = "model_weights.ckpt";

/// The entries of a .nemo file that `isWanted` takes, by their names without a folder.
template <class Test>
std::map<std::string, Storage> nemoEntries(const fs::path& file, std::uint64_t maxBytesInMemory,
                                           const Test& isWanted) {
    constexpr std::size_t maxEntries = 16;
    std::map<std::string, Storage> entries;
    for (TarReader tar(file); const auto entry = tar.next();)
        if (const std::string name = nameBeside(entry->name);
            entry->isPlainFile && isWanted(name) && entries.size() < maxEntries)
            entries[name] = tar.storage(maxBytesInMemory);
    return entries;
}

/// A .nemo file, or the folder that it unpacks to.
class NemoPackage {
public:
    explicit NemoPackage(ModelFiles& files) : files_(files) {
        const Strings packages =
            files.chosen().empty() ? files.matching(R"(.*\.nemo)") : Strings{files.chosen()};
        if (packages.empty() || !packages[0].ends_with(".nemo") ||
            (files.chosen().empty() && files.has(nemoConfigName)))
            return;
        if (packages.size() > 1)
            throw FileError(files.folder(), "has both {} and {}; name the file that you mean", packages[0],
                            packages[1]);
        file_ = files.use(packages[0]);
        entries_ = nemoEntries(file_, maxVocabularyBytes,
                               [](const std::string& name) { return !name.ends_with(".ckpt"); });
    }

    fs::path originOf(const std::string& name) const { return file_.empty() ? files_.locate(name) : file_; }

    std::string read(const std::string& name, std::uint64_t maxBytes) {
        if (file_.empty()) return readUnpacked(files_.use(name), maxBytes);
        if (!entries_.contains(name) || entries_.at(name).size > maxBytes)
            throw FileError(file_, "is not whole: it has no usable {}", printable(name));
        return entries_.at(name).start(maxBytes);
    }

    std::function<TensorFile()> weights() {
        if (file_.empty()) return [file = files_.use(nemoWeightsName)] { return readTorchFile(file); };
        return [file = file_] {
            const auto found = nemoEntries(file, usableMemory() / 4,
                                           [](const std::string& name) { return name == nemoWeightsName; });
            if (found.empty()) throw FileError(file, "is not whole: it has no {}", nemoWeightsName);
            TorchFile weights(found.begin()->second);
            return weights.tensorsIn(weights.root());
        };
    }

private:
    ModelFiles& files_;
    fs::path file_;  // blank for a folder
    std::map<std::string, Storage> entries_;
};

/// One language, a list of them, or none.
Strings nemoLanguages(const JsonFile& config, const char* key) {
    if (config.has(key) && config.root()[key].is_array()) return config.get<Strings>(key);
    const std::string code = textOption(config, key);
    return {code == "ignore" ? "" : code};
}

struct NemoTokenizer {
    SharedTokenizer tokenizer;
    TokenId start = 0;
    TokenId end = 0;
};

/// In its legacy mode NeMo adds the control tokens and the tags that the model lacks.
NemoTokenizer nemoSentencePiece(const SentencePieceModel& model, bool isLegacy, const Strings& tags) {
    auto vocabulary = std::make_shared<Vocabulary>(model.ownVocabulary());
    const auto idOf = [&](int own, const std::string& piece) {
        if (own > 0 || (own == 0 && !isLegacy)) return own;
        if (!vocabulary->ids.contains(piece) && !isLegacy)
            throw FileError(vocabulary->file, "its tokenizer has no {} piece", printable(piece));
        if (!vocabulary->ids.contains(piece)) vocabulary->add(piece);
        return vocabulary->ids.at(piece);
    };
    idOf(model.processor().pad_id(), "<pad>");
    const TokenId start = idOf(model.processor().bos_id(), "<bos>");
    const TokenId end = idOf(model.processor().eos_id(), "<eos>");
    for (const std::string& tag : tags)
        if (isLegacy) idOf(-1, tag);
    return {model.tokenizer(vocabulary, static_cast<int>(vocabulary->pieces.size())), start, end};
}

NemoTokenizer nemoTokenizer(NemoPackage& package, const JsonFile& settings, const Strings& tags) {
    const auto library = settings.get<std::string>("library", "yttm");
    if (library != "yttm" && library != "sentencepiece")
        refuseNetwork(settings.path(), "a tokenizer from " + library);
    if (isSwitchedOn(settings, "r2l")) refuseNetwork(settings.path(), "its tokens from right to left");
    const std::string name = nameBeside(replaced(settings.get<std::string>("tokenizer_model"), "nemo:", ""));
    const std::string bytes = package.read(name, maxVocabularyBytes);
    if (library == "sentencepiece")
        return nemoSentencePiece({bytes, package.originOf(name)},
                                 isSwitchedOn(settings, "sentencepiece_legacy"), tags);
    const SharedTokenizer tokenizer = makeYouTokenToMe(bytes, package.originOf(name));
    return {tokenizer, tokenizer->require("<s>"), tokenizer->require("</s>")};
}

std::optional<MosesOptions> nemoMoses(const Direction& direction, Side side) {
    using enum MosesOptions::Normalizer;
    const std::string own = baseLanguage(side == Side::Source ? direction.from : direction.to);
    if (std::set{baseLanguage(direction.from), baseLanguage(direction.to)} ==
        std::set<std::string>{"en", "ja"})
        return MosesOptions{.normalizer = own == "en" ? Full : None, .escapes = true};
    if (own == "ja") return {};
    return MosesOptions{.normalizer = Plain, .splits = own != "hi" && own != "zh"};
}

}  // namespace

bool holdsNemo(const ModelFiles& files) {
    if (!files.chosen().empty())
        return files.chosen().ends_with(".nemo") ||
               (files.chosen().starts_with("model_") && files.has(nemoConfigName));
    return files.has(nemoConfigName) || (!files.matching(R"(.*\.nemo)").empty() && !files.has("config.json"));
}

Checkpoint openNemo(ModelFiles& files) {
    NemoPackage package(files);
    const JsonFile config =
        parseYaml(package.read(nemoConfigName, maxYamlBytes), package.originOf(nemoConfigName));
    requireNemoTranslator(config);
    Strings sources = nemoLanguages(config, "src_language");
    const Strings targets = nemoLanguages(config, "tgt_language");
    std::erase_if(sources, [](const std::string& code) { return code == "zh" || code == "ja-mecab"; });
    if (sources.empty())
        refuseNetwork(config.path(), "its source cut into words by NeMo's segmenter for Chinese or Japanese");
    const bool hasTags =
        isSwitchedOn(config, "multilingual") && config.root().value("tgt_language", Json()).is_array();
    Strings tags;
    for (const std::string& code : hasTags ? targets : Strings()) tags.push_back("<" + code + ">");

    const NemoTokenizer source = nemoTokenizer(package, nemoSection(config, "encoder_tokenizer"), tags);
    const NemoTokenizer target = nemoTokenizer(package, nemoSection(config, "decoder_tokenizer"), tags);
    Checkpoint checkpoint{.format = "NeMo",
                          .spec = readNemoSpec(config, source.tokenizer->size(), target.tokenizer->size()),
                          .sourceTokenizer = source.tokenizer,
                          .targetTokenizer = target.tokenizer};
    checkpoint.spec.startToken = target.start;
    checkpoint.spec.endToken = target.end;
    const auto canonical = [](const std::string& code) {
        return canonicalLanguage(code == "ja-mecab" ? "ja" : code);
    };
    LanguagePairs::Block block;
    std::ranges::transform(sources, std::back_inserter(block.from), canonical);
    std::ranges::transform(targets, std::back_inserter(block.to), canonical);
    checkpoint.languages = {{block}};
    std::map<std::string, TokenId> tagOf;
    for (std::size_t i = 0; i < tags.size(); ++i) tagOf[block.to[i]] = source.tokenizer->require(tags[i]);
    checkpoint.promptFor = [tagOf, plain = Prompt{{source.start}, {source.end}}](const Direction& direction) {
        Prompt prompt = plain;
        if (!tagOf.empty()) prompt.before.insert(prompt.before.begin(), tagOf.at(direction.to));
        return prompt;
    };
    // A side with no language got its text as it was.
    checkpoint.mosesFor = [block](const Direction& direction, Side side) {
        const Strings& named = side == Side::Source ? block.from : block.to;
        return named == Strings{""} ? std::nullopt : nemoMoses(direction, side);
    };
    checkpoint.openWeights = [open = package.weights(), spec = checkpoint.spec] {
        return readNemoWeights(open(), spec);
    };
    return checkpoint;
}

}  // namespace dragoman
