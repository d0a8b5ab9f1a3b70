#include "app/server/opennmt_config.h"
#include "engine/bitext/tmx.h"
#include "engine/checkpoints/ctranslate2/ctranslate2_network.h"
#include "engine/checkpoints/decoders/decoders.h"
#include "engine/checkpoints/marian/marian_network.h"
#include "engine/library/archive.h"
#include "engine/support/folders.h"
#include "engine/support/unpacker.h"
#include "engine/text/unicode.h"
#include "engine/tokenizer/opennmt.h"
#include "engine/tokenizer/word_tokenizer.h"
#include "engine/tokenizer/you_token_to_me.h"

namespace dragoman {
namespace {

/// A little of each end, which is where a wrong offset or stride shows.
void readSome(const StoredTensor& tensor) {
    tensor.requireReadable();
    std::vector<float> row(std::min<Index>(tensor.columns(), 1 << 20));
    if (std::ssize(row) < tensor.columns()) return;
    for (const Index first : {Index{0}, tensor.rows() - 1}) tensor.readRows(first, row);
    if (tensor.readFourBitRows) tensor.readFourBitRows(tensor.rows() - 1, 1);
}

void readSome(const TensorFile& file) {
    for (const auto& [name, tensor] : file.tensors)
        if (!name.starts_with("special:")) readSome(tensor);
}

void readSome(const WeightSources& sources) {
    for (const auto& [name, source] : sources)
        for (const StoredTensor& part : source.parts) readSome(part);
}

void readCTranslate2(const fs::path& file) {
    const CTranslate2Binary binary = readCTranslate2Binary(file);
    readSome(readCTranslate2Weights(binary, readCTranslate2Spec(binary)));
}

void tryEach(std::initializer_list<std::function<void()>> readers) {
    for (const auto& read : readers) {
        try {
            read();
        } catch (const Error&) {
            continue;
        }
    }
}

void readTables(const fs::path& file) {
    static const SharedTokenizer words = [] {
        auto vocabulary = std::make_shared<Vocabulary>();
        vocabulary->add("<unk>");
        while (vocabulary->pieces.size() < 256)
            vocabulary->add(std::string(1, static_cast<char>(vocabulary->pieces.size())));
        return makeWordTokenizer(vocabulary);
    }();
    const Tokenizer& tokenizer = *words;
    const Tokens source{0, 97, 98, 255};
    tryEach({[&] {
                 Shortlist::readLexical(file, {tokenizer, tokenizer}, {}).candidatesFor(source, source);
             },
             [&] {
                 Shortlist::readVocabularyMap(file, {tokenizer, tokenizer}).candidatesFor(source, source);
             },
             [&] { Vocabulary::readYaml(file); }, [&] { Vocabulary::readLines(file); }});
}

void roundTrip(const Tokenizer& tokenizer, std::string_view text) {
    tokenizer.decode(tokenizer.encode(text));
    Tokens all(std::min(tokenizer.size(), 200));
    std::iota(all.begin(), all.end(), 0);
    tokenizer.decode(all);
}

/// The file is each kind of subword model, and also the text and its words are the vocabulary.
void readSubwords(const fs::path& file) {
    const std::string bytes = readFile(file, maxVocabularyBytes);
    const std::string text = isUtf8(bytes.substr(0, 2000)) ? bytes.substr(0, 2000) : "It's “so”, l'eau.";
    const auto words = std::make_shared<Vocabulary>();
    words->add("<unk>");
    for (const TextSpan& word : splitAtSpaces(text)) words->add(std::string(word.in(text)));
    const MosesOptions moses{MosesOptions::Normalizer::Full, true, true, true};
    const std::size_t choice = bytes.size();
    const OpenNmtOptions options{.mode = static_cast<OpenNmtOptions::Mode>(choice % 5),
                                 .joinerAnnotate = choice % 2 == 0,
                                 .spacerAnnotate = choice % 2 != 0,
                                 .caseMarkup = true,
                                 .softCaseRegions = true,
                                 .segmentCase = true};
    tryEach({[&] {
                 roundTrip(*withMoses(makeBpeTokenizer(words, {bytes, file}), moses, "fr"), text);
             },
             [&] { roundTrip(*withMoses(makeYouTokenToMe(bytes, file), moses, "de"), text); },
             [&] { roundTrip(*withMoses(makeWordTokenizer(words), moses, "en"), text); },
             [&] { roundTrip(*makeOpenNmtTokenizer(words, options, BpeCodes("a b\nab c</w>", file)), text); },
             [&] { Vocabulary::readFairseq(file); }});
}

/// The readers of references and of memories go by a file's name.
fs::path namedAs(const fs::path& file, const char* ending) {
    fs::path named = fs::path(file) += ending;
    if (!fs::exists(named)) fs::create_hard_link(file, named);
    return named;
}

/// tests/fuzz/toolkit_seeds.py has put the side files beside it.
void readCheckpoint(const fs::path& file) {
    const Checkpoint checkpoint = openCheckpoint(file);
    const Direction direction = checkpoint.languages.match({}).value();
    checkpoint.promptFor(direction);
    roundTrip(*checkpoint.tokenizerFor(direction, ModelFiles::Side::Source), "a b, ab");
    readSome(checkpoint.openWeights());
    for (const auto& [name, extract] : checkpoint.extracts)
        for (const Storage& part : extract()) part.start(1 << 16);
}

void readOpenNmtConfig(const fs::path& file) {
    fs::current_path(file.parent_path());
    // Its paths must not lead the fuzzer to the machine's own files.
    if (readFile(file, 1 << 20).find_first_of("/\\") != std::string::npos) return;
    server::readOpenNmtModels(JsonFile(file), {.request = {.gpus = nullptr}});
}

void readMemory(const fs::path& file) {
    readAllOfTmx(file);
    readTmx(file, {"en", ""});
}

void unpack(const fs::path& file) {
    const fs::path folder = file.parent_path() / "unpacked";
    fs::remove_all(folder);
    unpackArchive(namedAs(file, Unpacker(file).next().starts_with("PK") ? ".zip" : ".tar"), folder, {});
}

/// Anything but a clear error is a finding. The reader is named by DRAGOMAN_FUZZ_READER, and the input goes
/// to a file in DRAGOMAN_FUZZ_FOLDER.
void fuzz(std::span<const std::byte> input) {
    static const std::map<std::string, void (*)(const fs::path&)> readers{
        {"safetensors", [](const fs::path& file) { readSome(readSafetensors(file)); }},
        {"torch", [](const fs::path& file) { readSome(readTorchFile(file)); }},
        {"npz", [](const fs::path& file) { readSome(readNpz(file)); }},
        {"marian", [](const fs::path& file) { readSome(readMarianNetwork(file).openWeights()); }},
        {"ctranslate2", readCTranslate2},
        {"tables", readTables},
        {"subwords", readSubwords},
        {"checkpoint", [](const fs::path& file) { readCheckpoint(namedAs(file, ".pt")); }},
        {"nemo", [](const fs::path& file) { readCheckpoint(namedAs(file, ".nemo")); }},
        {"gguf", [](const fs::path& file) { readCheckpoint(namedAs(file, ".gguf")); }},
        {"tokenizer",
         [](const fs::path& file) {
             roundTrip(*makeByteBpeTokenizer(readTokenizerJson(JsonFile(file)), true),
                       "It's the 1,5 e\u0301\n\n 中 <s>");
         }},
        {"conf", readOpenNmtConfig},
        {"pairs",
         [](const fs::path& file) {
             readReferences(namedAs(file, ".tsv"), {"en", "de"});
         }},
        {"tmx", readMemory},
        {"archive", unpack}};
    static const auto read = readers.at(environment({"DRAGOMAN_FUZZ_READER"}));
    static File file = File::forAppending(fs::path(environment({"DRAGOMAN_FUZZ_FOLDER"})) / "input");
    file.clear();
    file.append(input);
    try {
        read(file.path());
    } catch (const Error&) {
        return;
    }
}

}  // namespace

}  // namespace dragoman

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    dragoman::fuzz(std::as_bytes(std::span(data, size)));
    return 0;
}
