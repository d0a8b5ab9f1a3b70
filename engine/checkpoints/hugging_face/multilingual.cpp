#include <sstream>

#include "engine/checkpoints/containers/byte_reader.h"
#include "engine/checkpoints/hugging_face/hugging_face.h"
#include "engine/checkpoints/language_tags.h"
#include "engine/checkpoints/position_tables.h"

namespace dragoman {
namespace {

constexpr std::uint64_t maxAddedTokenBytes = 1'000'000;

using AddedTokens = std::map<std::string, std::uint64_t>;

/// The list stands before the vocabulary, which is far longer and is not read.
AddedTokens addedInTokenizerFile(const fs::path& file) {
    ByteReader reader = ByteReader::open(file);
    const std::string start = reader.text(std::min(reader.left(), maxAddedTokenBytes));
    const auto open = start.find('[', start.find("\"added_tokens\""));
    if (open == std::string::npos) return {};
    std::istringstream rest(start.substr(open));
    Json list;
    rest >> list;
    AddedTokens tokens;
    for (const Json& each : list) tokens[each.at("content")] = each.at("id");
    return tokens;
}

/// Fine-tunes add languages, so the ids that a folder lists come before the family's own.
AddedTokens addedTokensOf(ModelFiles& files, const JsonFile& settings) {
    try {
        AddedTokens tokens;
        for (const auto& [id, token] : settings.get<std::map<std::string, Json>>("added_tokens_decoder", {}))
            tokens[token.at("content")] = Json::parse(id);
        if (!tokens.empty()) return tokens;
        if (files.has("tokenizer.json")) return addedInTokenizerFile(files.use("tokenizer.json"));
        return files.optionalJson("added_tokens.json").root();
    } catch (const Json::exception&) {
        throw FileError(files.folder(), "is damaged: its tokenizer's list of added tokens cannot be read");
    }
}

void addTags(Vocabulary& vocabulary, TagStyle style, const std::vector<std::string>& usual,
             const AddedTokens& added) {
    const std::size_t size = vocabulary.pieces.size();
    const auto isListed = [&](const std::string& tag) { return added.contains(tag); };
    if (std::ranges::none_of(usual, isListed))
        for (const std::string& tag : usual) vocabulary.add(tag);
    for (const auto& [piece, id] : added)
        if (!languageOfTag(piece, style).empty()) vocabulary.place(piece, id, size);
}

Checkpoint openTagged(ModelFiles& files, const Configuration& configuration, TagStyle style) {
    Checkpoint checkpoint{.spec = bartLayoutSpec(configuration)};
    ModelSpec& spec = checkpoint.spec;
    spec.normPlacement = NormPlacement::BeforeSublayer;
    spec.normalizesStacks = true;

    const auto pieces =
        SentencePieceModel::read(files.pieces(ModelFiles::Side::Source, {"sentencepiece.bpe.model"}));
    Vocabulary vocabulary =
        style == TagStyle::M2m ? Vocabulary::readJson(files.use("vocab.json")) : pieces.fairseqVocabulary();
    const bool isWmt21 =
        style == TagStyle::M2m && configuration.tokenizer.get<std::string>("language_codes", "") == "wmt21";
    addTags(vocabulary, style,
            isWmt21 ? std::vector<std::string>{"__en__", "__ha__", "__is__", "__ja__", "__cs__", "__ru__",
                                               "__zh__", "__de__"}
                    : usualTags(style),
            style == TagStyle::M2m ? AddedTokens() : addedTokensOf(files, configuration.tokenizer));
    const auto tokenizer =
        pieces.tokenizer(std::make_shared<Vocabulary>(std::move(vocabulary)), spec.decoder.vocabulary);
    checkpoint.sourceTokenizer = checkpoint.targetTokenizer = tokenizer;
    if (tokenizer->piece(spec.endToken) != "</s>" || spec.startToken != spec.endToken)
        throw FileError(
            configuration.model.path(),
            "does not match the tokenizer: the start and end tokens of this family are both </s>");
    setPrompts(checkpoint, {style});

    // A model that always starts with one language's tag was trained to write no other.
    const int first =
        configuration.holding("forced_bos_token_id").integer("forced_bos_token_id", 0, maxVocabulary, 0);
    if (const std::string only = languageOfTag(tokenizer->piece(first), style); !only.empty())
        checkpoint.languages.blocks.front().to = {only};
    if (configuration.tokenizer.get("legacy_behaviour", false))
        checkpoint.promptFor = [promptFor = checkpoint.promptFor](const Direction& direction) {
            Prompt prompt = promptFor(direction);
            prompt.after.push_back(std::exchange(prompt.before, {}).front());
            return prompt;
        };
    return checkpoint;
}

}  // namespace

Checkpoint openM2m(ModelFiles& files, const Configuration& configuration) {
    const bool isNllb =
        !files.has("vocab.json") &&
        !configuration.tokenizer.get<std::string>("tokenizer_class", "").starts_with("M2M100");
    Checkpoint checkpoint = openTagged(files, configuration, isNllb ? TagStyle::Nllb : TagStyle::M2m);
    checkpoint.format = isNllb ? "NLLB" : "M2M-100";
    checkpoint.openWeights = weightsWithFairseqPositions(files, checkpoint.spec);
    return checkpoint;
}

Checkpoint openMbart(ModelFiles& files, const Configuration& configuration) {
    constexpr int mbart25Vocabulary = 250027;
    const JsonFile& config = configuration.model;
    const auto tokenizerClass =
        configuration.tokenizer.get("tokenizer_class", config.get<std::string>("tokenizer_class", ""));
    if (tokenizerClass.starts_with("MBartTokenizer") || config.get("vocab_size", 0.0) == mbart25Vocabulary)
        throw FileError(config.path(), "the model is an mBART-25, and Dragoman runs only mBART-50");
    Checkpoint checkpoint = openTagged(files, configuration, TagStyle::Mbart);
    checkpoint.format = "mBART-50";
    checkpoint.spec.normalizesEmbeddings = true;
    checkpoint.openWeights = [open = weightsOf(files), spec = checkpoint.spec] {
        const TensorFile file = open();
        WeightSources sources = bartLayoutWeights(file, spec);
        for (const std::string stack : {"encoder", "decoder"})
            sources[stack + ".positions"] = {{file.at("model." + stack + ".embed_positions.weight")
                                                  .rowsFrom(fairseqFirstPosition, spec.maxTokens)}};
        return sources;
    };
    return checkpoint;
}

}  // namespace dragoman
