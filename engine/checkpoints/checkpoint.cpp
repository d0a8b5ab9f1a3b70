#include "engine/checkpoints/checkpoint.h"

#include <re2/re2.h>
#include <future>

#include "engine/checkpoints/readers.h"
#include "engine/support/remedies.h"
#include "engine/support/unpacker.h"

namespace dragoman {
namespace {

constexpr const char* hintsName = "dragoman-hints.json";
constexpr int hintsVersion = 1;

struct Refusal {
    const char* pattern;
    const char* reason;  // {} is the file
};

constexpr std::array<Refusal, 5> refusals{{
    {R"(.*\.(pt|pth|ckpt))",
     "is a training checkpoint. Convert it with CTranslate2, and import the result. For fairseq: "
     "ct2-fairseq-converter "
     "--model_path {0} --data_dir DICTIONARIES --output_dir OUT. For OpenNMT-py: ct2-opennmt-py-converter "
     "--model_path {0} --output_dir OUT"},
    {R"(.*\.(zip|argosmodel|tar|tgz))", "is an archive; {1}"},
    {R"(.*\.gguf)", "is in the GGUF format, which Dragoman does not read"},
    {R"(.*\.(onnx|ort))", "is in the ONNX format, which Dragoman does not read"},
    {R"(.*\.(h5|msgpack|pb|tflite))", "is for TensorFlow or Flax, which Dragoman does not read"},
}};

void refuseByName(const ModelFiles& files, const std::string& name) {
    for (const auto& [pattern, reason] : refusals)
        if (RE2::FullMatch(name, pattern))
            throw FileError(
                files.locate(name), "{}",
                fmt::format(fmt::runtime(reason), files.locate(name).string(), remedy::importArchive));
}

Checkpoint openAnyFormat(ModelFiles& files) {
    refuseByName(files, files.chosen());
    if (holdsCTranslate2(files)) return openCTranslate2(files);
    const bool hasConfig = files.has("config.json");
    if (holdsNativeMarian(files) &&
        !(hasConfig && files.chosen().empty() && JsonFile(files.locate("config.json")).has("model_type")))
        return openNativeMarian(files);
    if (hasConfig) return openHuggingFace(files);
    if (files.chosen().empty()) {
        for (const std::string& name : files.matching(".*")) refuseByName(files, name);
        for (const fs::directory_entry& entry : fs::directory_iterator(files.folder()))
            if (entry.is_directory() &&
                !ModelFiles(entry, {}).matching(R"(config\.json|.*\.(bin|npz))").empty())
                throw FileError(
                    files.folder(),
                    "is not a model itself, but has some in folders such as {}; take one at a time",
                    entry.path().filename().string());
    }
    throw FileError(files.chosen().empty() ? files.folder() : files.locate(files.chosen()),
                    "is not a model that Dragoman knows. A model is a folder with a config.json from Hugging "
                    "Face, a model.bin from "
                    "CTranslate2, or an .npz or .bin file from Marian or Bergamot");
}

void applyHints(const JsonFile& hints, Checkpoint& checkpoint) {
    hints.requireVersion(hintsVersion);
    const Direction said =
        canonicalDirection({hints.get<std::string>("from", ""), hints.get<std::string>("to", "")});
    const Tokens prompt = checkpoint.sourceTokenizer->encodePrompt(hints.get<std::string>("prompt", ""));
    const LanguagePairs own = checkpoint.languages;
    if (prompt.empty() && !own.serves(said) && own.sources().size() + own.targets().size() > 2)
        throw FileError(hints.path().parent_path(), "the model does not translate {}; it has {}",
                        describe({said}), own.summary());
    checkpoint.promptFor = [own, prompt, promptFor = checkpoint.promptFor](const Direction& direction) {
        Prompt whole = promptFor(own.match(direction).value_or(own.match({}).value()));
        if (!prompt.empty()) whole.before = prompt;
        return whole;
    };
    const auto side = [](const std::string& code, std::vector<std::string> named) {
        return code.empty() && !named.empty() ? std::move(named) : std::vector{code};
    };
    const std::vector<std::string> group = languagesOfGroup(hints.get<std::string>("from", ""));
    if (said != Direction{})
        checkpoint.languages = {{{group.empty() ? side(said.from, own.sources(said.to)) : group,
                                  side(said.to, own.targets(said.from))}}};
}

}  // namespace

void Hints::save(const fs::path& folder) const {
    const Json stored{
        {"version", hintsVersion}, {"from", direction.from}, {"to", direction.to}, {"prompt", prompt}};
    writeFile(folder / hintsName, stored.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

void setTokenizers(Checkpoint& checkpoint, const TokenizerFiles& source, const TokenizerFiles& target) {
    const auto make = [](const TokenizerFiles& side, int size) {
        return std::make_shared<const Tokenizer>(
            side.pieces.empty() ? Tokenizer::Pieces{} : Tokenizer::Pieces::read(side.pieces), side.vocabulary,
            size);
    };
    const ModelSpec& spec = checkpoint.spec;
    // An import leaves one file under both names.
    const bool isShared =
        source.vocabulary == target.vocabulary && spec.encoder.vocabulary == spec.decoder.vocabulary &&
        (source.pieces == target.pieces || (fs::file_size(source.pieces) == fs::file_size(target.pieces) &&
                                            readUnpacked(source.pieces, maxVocabularyBytes) ==
                                                readUnpacked(target.pieces, maxVocabularyBytes)));
    auto other = std::async(isShared ? std::launch::deferred : std::launch::async, make, target,
                            spec.decoder.vocabulary);
    checkpoint.sourceTokenizer = make(source, spec.encoder.vocabulary);
    checkpoint.targetTokenizer = isShared ? checkpoint.sourceTokenizer : other.get();
}

Checkpoint openCheckpoint(const fs::path& path, const PieceFiles& pieces) {
    ModelFiles files(path, pieces);
    Checkpoint checkpoint = openAnyFormat(files);
    if (!checkpoint.languages.serves({})) checkpoint.languages = LanguagePairs::of({});
    if (files.has(hintsName)) applyHints(JsonFile(files.use(hintsName)), checkpoint);
    checkpoint.path = path;
    checkpoint.files = files.used();
    return checkpoint;
}

}  // namespace dragoman
