#include <re2/re2.h>

#include "engine/checkpoints/language_tags.h"
#include "engine/checkpoints/model_file_kinds.h"
#include "engine/checkpoints/toolkits/toolkits.h"
#include "engine/support/remedies.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

using Side = ModelFiles::Side;

/// Version 3 has a list of pieces, and version 2 has the objects of torchtext around one.
SharedVocabulary openNmtVocabulary(const Pickled& stored, const fs::path& path) {
    const Pickled* list = &stored;
    if (const auto& fields = stored["fields"].items; !fields.empty() && fields[0]->items.size() == 2)
        list = &(*fields[0]->items[1])["vocab"]["itos"];
    if (list->kind != Pickled::Kind::List)
        throw FileError(path,
                        "has a vocabulary of a kind that only OpenNMT-py before 0.8 wrote, or is damaged");
    auto vocabulary = std::make_shared<Vocabulary>(Vocabulary{.file = path});
    std::uint64_t bytes = 0;
    for (const Pickled* piece : list->items) {
        bytes += piece->text.size() + 1;
        if (bytes > maxVocabularyBytes || vocabulary->pieces.size() == maxVocabulary)
            throw FileError(path, "has too many pieces");
        vocabulary->add(piece->text);
    }
    return vocabulary;
}

/// What was done to the text in training.
class Transforms {
public:
    explicit Transforms(const JsonFile& options) : options_(options) {
        const Json data = options.root().value("data", Json());
        for (const auto& [name, corpus] : data.items())
            if (corpus.is_object() && name != "valid") corpora_.emplace_back(options.path(), corpus);
        if (corpora_.empty()) corpora_.push_back(options);
    }

    bool has(const char* name) const {
        return std::ranges::any_of(corpora_, [&](const JsonFile& each) { return uses(each, name); });
    }

    /// The values that the corpora have for a setting of a transform.
    std::set<std::string> valuesOf(const char* transform, const char* key) const {
        std::set<std::string> values;
        for (const JsonFile& corpus : corpora_)
            values.insert(uses(corpus, transform) ? textOption(corpus, key) : "");
        return values;
    }

    TokenizerClues cluesFor(const std::string& side, SharedVocabulary vocabulary) const {
        TokenizerClues clues{std::move(vocabulary)};
        const bool isOwn = has("onmt_tokenize");
        const std::string type = textOption(options_, side + "_subword_type");
        clues.needsPieces = has("sentencepiece") || has("bpe") || (isOwn && !type.empty() && type != "none");
        if (const std::string name = nameBeside(textOption(options_, side + "_subword_model")); !name.empty())
            clues.names = {name};
        if (clues.needsPieces && isSwitchedOn(options_, side + "_subword_vocab") &&
            isSwitchedOn(options_, side + "_vocab_threshold"))
            refuseNetwork(options_.path(), side + "_vocab_threshold");
        if (isOwn) clues.openNmt = OpenNmtOptions::read({options_.path(), tokenizerOptions(side)});
        return clues;
    }

private:
    bool uses(const JsonFile& corpus, const char* name) const {
        const Json list = (corpus.has("transforms") ? corpus : options_).root().value("transforms", Json());
        return list.is_array() && std::count(list.begin(), list.end(), name) > 0;
    }

    /// A dictionary, or one as Python writes it.
    Json tokenizerOptions(const std::string& side) const {
        const Json given = options_.root().value(side + "_onmttok_kwargs", Json{{"mode", "none"}});
        if (!given.is_string()) return given.is_object() ? given : Json::object();
        std::string text = replaced(given.get<std::string>(), "'", "\"");
        for (const auto& [python, json] : {std::pair{"True", "true"}, {"False", "false"}, {"None", "null"}})
            text = replaced(text, python, json);
        return parseJsonObject(text, options_.path());
    }

    const JsonFile& options_;
    std::vector<JsonFile> corpora_;
};

Tokens piecesIn(const std::string& text, const Tokenizer& tokenizer) {
    Tokens tokens;
    for (const TextSpan& span : splitAtSpaces(text))
        tokens.push_back(tokenizer.require(std::string(span.in(text))));
    return tokens;
}

void setOpenNmtPrompts(ModelFiles& files, const Transforms& transforms, const fs::path& path,
                       Checkpoint& checkpoint) {
    const Tokenizer& source = *checkpoint.sourceTokenizer;
    Prompting prompting{.named = namedLanguages(files), .endsSource = false};
    if (files.hints().isComplete) return setPrompts(checkpoint, prompting);
    const auto before = transforms.valuesOf("prefix", "src_prefix");
    const auto after = transforms.valuesOf("suffix", "src_suffix");
    const auto leads = transforms.valuesOf("prefix", "tgt_prefix");
    // A model that has many languages' tags may have been tuned on one pair, and then knows that best.
    const bool isFixed = before.size() == 1 && leads.size() == 1 &&
                         (transforms.has("prefix") || tagStyleOf(source) == TagStyle::None);
    if (!isFixed) prompting.style = tagStyleOf(source);
    if (!isFixed && prompting.style == TagStyle::None && (files.hints().prompt.empty() || leads.size() > 1))
        throw FileError(path, "the model was trained with several prefixes, such as \"{}\"; {}",
                        printable(*(before.size() > 1 ? before : leads).rbegin()), remedy::namePrompt);
    if (leads.size() == 1) prompting.decoderPrefix = piecesIn(*leads.begin(), *checkpoint.targetTokenizer);
    prompting.endsSource = prompting.style >= TagStyle::M2m;
    setPrompts(checkpoint, prompting);
    checkpoint.promptFor = [promptFor = checkpoint.promptFor,
                            first = piecesIn(isFixed ? *before.begin() : "", source),
                            last = piecesIn(*after.rbegin(), source)](const Direction& direction) {
        Prompt prompt = promptFor(direction);
        if (!first.empty()) prompt.before = first;
        if (!last.empty()) prompt.after = last;
        return prompt;
    };
}

/// The files that hold the weights, if the checkpoint does not.
std::vector<fs::path> safetensorsBeside(ModelFiles& files, const TorchFile& file, const fs::path& path) {
    if (file.root()["model"]) return {};
    const std::string stem = modelFileStem(path.filename().string());
    std::vector<fs::path> shards;
    for (const std::string& name : files.matching(RE2::QuoteMeta(stem) + R"((\.\d+)?\.safetensors)"))
        shards.push_back(files.use(name));
    if (shards.empty())
        throw FileError(
            files.locate(stem + ".00.safetensors"),
            "is missing. The checkpoint has no weights of its own, and theirs must be named as it is");
    return shards;
}

TensorFile openNmtTensors(TorchFile& file, const std::vector<fs::path>& safetensors) {
    if (!safetensors.empty()) {
        TensorFile whole{.path = safetensors.front()};
        for (const fs::path& shard : safetensors) whole.tensors.merge(readSafetensors(shard).tensors);
        return whole;
    }
    TensorFile tensors = file.tensorsIn(file.root()["model"]);
    if (const Pickled& generator = file.root()["generator"])
        tensors.tensors.merge(file.tensorsIn(generator, "generator.").tensors);
    return tensors;
}

}  // namespace

Checkpoint openOpenNmt(ModelFiles& files, TorchFile& file, const fs::path& path) {
    const Pickled& stored = file.root()["vocab"];
    const JsonFile options = optionsIn(file.root()["opt"], path);
    const std::vector<fs::path> safetensors = safetensorsBeside(files, file, path);
    Checkpoint checkpoint{
        .format = stored["src"].kind == Pickled::Kind::List ? "OpenNMT-py 3" : "OpenNMT-py 2",
        .spec = readOpenNmtNetwork(openNmtTensors(file, safetensors), options).spec};
    const SharedVocabulary source = openNmtVocabulary(stored["src"], path);
    SharedVocabulary target = openNmtVocabulary(stored["tgt"], path);
    if (source->pieces == target->pieces) target = source;
    const Transforms transforms(options);
    // Where the user says how text is split, what training did need not be understood.
    const auto tokenizerOf = [&](Side side, const char* name, const SharedVocabulary& vocabulary) {
        return findTokenizer(
            files, side,
            files.hints().isComplete ? TokenizerClues{vocabulary} : transforms.cluesFor(name, vocabulary));
    };
    const TokenizerFiles first = tokenizerOf(Side::Source, "src", source);
    setTokenizers(checkpoint, first, tokenizerOf(Side::Target, "tgt", target));

    ModelSpec& spec = checkpoint.spec;
    const Pickled& start = stored["decoder_start_token"];
    spec.startToken = checkpoint.targetTokenizer->require(start ? start.text : "<s>");
    spec.endToken = checkpoint.targetTokenizer->require("</s>");
    setOpenNmtPrompts(files, transforms, path, checkpoint);
    checkpoint.openWeights = [path, safetensors, options] {
        TorchFile again(Storage::ofFile(path));
        return readOpenNmtNetwork(openNmtTensors(again, safetensors), options).weights;
    };
    return checkpoint;
}

}  // namespace dragoman
