#include "engine/checkpoints/containers/byte_reader.h"
#include "engine/checkpoints/ctranslate2/ctranslate2_network.h"
#include "engine/checkpoints/language_tags.h"
#include "engine/checkpoints/readers.h"
#include "engine/checkpoints/tokenizer_choice.h"

namespace dragoman {
namespace {

using Side = ModelFiles::Side;

/// An Argos package keeps the model in a folder of its own.
bool isArgos(const ModelFiles& files) {
    return files.has("model/model.bin") && files.has("metadata.json");
}

/// The settings of config.json, which older models keep among their variables.
JsonFile settingsOf(ModelFiles& files, const std::string& folder, const CTranslate2Binary& binary) {
    if (binary.version >= 6) return JsonFile(files.use(folder + "config.json"));
    const auto isOn = [&](const char* name, bool usual) {
        return binary.scalars.contains(name) ? binary.scalars.at(name) != 0 : usual;
    };
    Json settings{{"add_source_bos", isOn("with_source_bos", false)},
                  {"add_source_eos", isOn("with_source_eos", false)},
                  {"bos_token", "<s>"},
                  {"eos_token", "</s>"}};
    for (const char* name : {"unk_token", "bos_token", "eos_token"})
        if (binary.tensors.has(name)) settings[name] = binary.tensors.tensors.at(name).storage->start(100);
    const Json start = isOn("user_decoder_start_tokens", false)
                           ? Json()
                           : settings[isOn("with_target_bos", true) ? "bos_token" : "eos_token"];
    settings["decoder_start_token"] = start;
    return {binary.tensors.path, std::move(settings)};
}

/// Null if there is no such file.
std::shared_ptr<const Vocabulary> readVocabulary(ModelFiles& files, const std::string& stem,
                                                 const JsonFile& settings) {
    const bool isJson = files.has(stem + ".json");
    if (!isJson && !files.has(stem + ".txt")) return nullptr;
    Vocabulary vocabulary = isJson ? Vocabulary::readJson(files.use(stem + ".json"))
                                   : Vocabulary::readLines(files.use(stem + ".txt"));
    vocabulary.unknown = settings.get("unk_token", vocabulary.unknown);
    if (!vocabulary.ids.contains(vocabulary.unknown)) vocabulary.add(vocabulary.unknown);
    return std::make_shared<Vocabulary>(std::move(vocabulary));
}

TokenizerFiles tokenizerFilesOf(ModelFiles& files, Side side, std::shared_ptr<const Vocabulary> vocabulary,
                                int size) {
    const std::string word = side == Side::Source ? "source" : "target";
    if (!vocabulary) throw FileError(files.folder(), "has no shared_vocabulary or {}_vocabulary file", word);
    if (std::ssize(vocabulary->pieces) != size)
        throw FileError(vocabulary->file, "does not match the model: it has {} pieces, and the model has {}",
                        vocabulary->pieces.size(), size);
    TokenizerClues clues{
        std::move(vocabulary),
        {word + ".spm", word + ".model", side == Side::Source ? "src.spm.model" : "tgt.spm.model"}};
    clues.leavesWordsToUser = true;
    if (isArgos(files) && files.has("bpe.model") && !files.has("sentencepiece.model")) {
        clues.names = {"bpe.model"};
        clues.moses = {.normalizer = MosesOptions::Normalizer::Plain, .escapes = true};
    }
    return findTokenizer(files, side, clues);
}

/// The converter drops T5's prompts, so its original vocabulary stands for them.
bool hasOriginalT5Pieces(const Tokenizer& tokenizer) {
    constexpr TokenId translateToken = 13959;
    return tokenizer.piece(translateToken) == "\u2581translate";
}

void readPrompts(ModelFiles& files, const JsonFile& settings, Checkpoint& checkpoint) {
    const ModelSpec& spec = checkpoint.spec;
    Prompting prompting{tagStyleOf(*checkpoint.sourceTokenizer), namedLanguages(files)};
    if (spec.distanceReach > 0 && hasOriginalT5Pieces(*checkpoint.sourceTokenizer) &&
        prompting.named.to.front().empty())
        return setTextPrompts(checkpoint, {{{"en", "de"}, "translate English to German: "},
                                           {{"en", "fr"}, "translate English to French: "},
                                           {{"en", "ro"}, "translate English to Romanian: "}});
    // Where a model came from Transformers, the caller is to add the end token. The files do not say so, but
    // show it.
    prompting.endsSource = settings.get("add_source_eos", false);
    if (files.hints().isComplete) {
        prompting.style = TagStyle::None;
    } else if (isArgos(files)) {
        prompting.style = TagStyle::None;
        const auto prefix = files.optionalJson("metadata.json").get<std::string>("target_prefix", "");
        if (!prefix.empty()) prompting.decoderPrefix = {checkpoint.targetTokenizer->require(prefix)};
    } else if (spec.startToken == noToken || spec.startToken == spec.endToken || spec.distanceReach > 0 ||
               prompting.style >= TagStyle::M2m) {
        prompting.endsSource = true;
    }
    setPrompts(checkpoint, prompting);
    if (!settings.get("add_source_bos", false)) return;
    checkpoint.promptFor = [promptFor = checkpoint.promptFor,
                            start = checkpoint.sourceTokenizer->require(
                                settings.get<std::string>("bos_token", "<s>"))](const Direction& direction) {
        Prompt prompt = promptFor(direction);
        prompt.before.insert(prompt.before.begin(), start);
        return prompt;
    };
}

}  // namespace

bool holdsCTranslate2(const ModelFiles& files) {
    if (isArgos(files)) return true;
    if (!files.has("model.bin") ||
        (!files.chosen().empty() && files.chosen() != "model.bin" && files.chosen() != "config.json"))
        return false;
    // Marian's binary form starts with a 1 of eight bytes.
    ByteReader reader = ByteReader::open(files.locate("model.bin"));
    return reader.left() < 8 || reader.number<std::uint64_t>() != 1;
}

Checkpoint openCTranslate2(ModelFiles& files) {
    const std::string folder = isArgos(files) ? "model/" : "";
    const fs::path file = files.use(folder + "model.bin");
    const CTranslate2Binary binary = readCTranslate2Binary(file);
    Checkpoint checkpoint{.format = isArgos(files) ? "Argos" : "CTranslate2",
                          .spec = readCTranslate2Spec(binary)};
    ModelSpec& spec = checkpoint.spec;
    const JsonFile settings = settingsOf(files, folder, binary);
    spec.normEpsilon = settings.get("layer_norm_epsilon", spec.normEpsilon);
    if (!(spec.normEpsilon > 0 && spec.normEpsilon <= 1))
        throw FileError(settings.path(), "\"layer_norm_epsilon\" must be above 0 and at most 1");

    const auto shared = readVocabulary(files, folder + "shared_vocabulary", settings);
    const auto vocabulary = [&](const char* stem) {
        return shared ? shared : readVocabulary(files, folder + stem, settings);
    };
    const TokenizerFiles source =
        tokenizerFilesOf(files, Side::Source, vocabulary("source_vocabulary"), spec.encoder.vocabulary);
    setTokenizers(
        checkpoint, source,
        tokenizerFilesOf(files, Side::Target, vocabulary("target_vocabulary"), spec.decoder.vocabulary));
    const Tokenizer& target = *checkpoint.targetTokenizer;
    spec.endToken = target.require(settings.get<std::string>("eos_token", "</s>"));
    if (const auto zero = binary.scalars.find("decoder/start_from_zero_embedding");
        zero != binary.scalars.end() && zero->second != 0)
        spec.startToken = noToken;
    else if (settings.has("decoder_start_token"))
        spec.startToken = target.require(settings.get<std::string>("decoder_start_token"));
    else if (target.find("sl_SI"))  // an mBART-50 whose configuration did not tell the converter so
        spec.startToken = spec.endToken;
    else
        throw FileError(
            settings.path(),
            "the model names no start token, as mBART-25 does, and Dragoman does not implement that");
    readPrompts(files, settings, checkpoint);

    checkpoint.openWeights = [file, spec] {
        return readCTranslate2Weights(readCTranslate2Binary(file), spec);
    };
    if (files.has(folder + "vmap.txt"))
        checkpoint.openShortlist = [map = files.use(folder + "vmap.txt"), from = checkpoint.sourceTokenizer,
                                    to = checkpoint.targetTokenizer] {
            return Shortlist::readVocabularyMap(map, {*from, *to});
        };
    return checkpoint;
}

}  // namespace dragoman
