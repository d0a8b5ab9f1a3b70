#include "engine/install/installer.h"
#include "engine/support/unpacker.h"
#include "engine/tokenizer/sentence_piece.h"
#include "tests/support/loaded_model.h"
#include "tests/support/toolkit_files.h"

namespace dragoman::testing {
namespace {

class Formats : public ::testing::Test {
protected:
    void SetUp() override { SKIP_WITHOUT_TEST_DATA(); }

    std::shared_ptr<const Model> load(const fs::path& path, Precision precision = Precision::Float32,
                                      bool exact = false) const {
        return Model::load({.folder = path,
                            .cacheFolder = scratch / "cache",
                            .precision = precision,
                            .exact = exact,
                            .onlyRaw = true});
    }

    static std::vector<Hypothesis> search(const Model& model, const SearchRequest& request, int beam) {
        return Searcher(model.weights(), makeCpuBackend({.threads = 1}))
            .runAll({&request, 1}, {.beam = beam, .results = beam, .shortlist = model.shortlist()})[0];
    }
    static Hypothesis decode(const Model& model, const SearchRequest& request, int beam = 1) {
        return search(model, request, beam)[0];
    }

    /// With Marian's length limit.
    static SearchRequest requestOf(const Model& model, const Json& known) {
        SearchRequest request = requestFor(model, known["source"].get<std::string>());
        request.maxTokens = 3 * static_cast<int>(request.source.size());
        return request;
    }

    static Json casesOf(const std::string& folder) {
        return JsonFile(modelFile(folder) / "known-answers.json").root().at("cases");
    }

    static void expectAs(const Hypothesis& found, const Json& known, float tolerance = 1e-4F) {
        ASSERT_EQ(found.tokens, known.at("ids").get<Tokens>());
        for (std::size_t i = 0; i < found.tokens.size(); ++i)
            EXPECT_NEAR(found.logProbabilities[i], known.at("token_logprobs")[i], tolerance);
    }

    void expectKnownAnswers(const fs::path& path, const std::string& folder, const char* key) const {
        const auto model = load(path);
        for (const Json& known : casesOf(folder))
            expectAs(decode(*model, requestOf(*model, known)), known[key]);
    }

    /// Integer results depend on the engine wherever the model is unsure.
    void expectKnownTexts(const fs::path& path, const char* engine, bool exact = false) const {
        const auto model = load(path, Precision::Int8, exact);
        for (const Json& known : casesOf("bergamot-tiny")) {
            if (!known["in_grammar"]) continue;
            EXPECT_EQ(model->targetTokenizer().decode(decode(*model, requestOf(*model, known)).tokens),
                      known["other_engines"][engine].get<std::string>())
                << path;
        }
    }

    ScratchFolder scratch;
};

TEST_F(Formats, MarianGivesItsKnownAnswersWithEitherDecoder) {
    for (const std::string folder : {"marian-tiny", "bergamot-tiny"}) {
        expectKnownAnswers(modelFile(folder) / "decoder.yml", folder, "greedy");
        const auto model = load(modelFile(folder) / "decoder.yml");
        for (const Json& known : casesOf(folder)) {
            SearchRequest request = requestOf(*model, known);
            EXPECT_EQ(request.source, known["source_ids"].get<Tokens>());
            const std::vector<Hypothesis> beam = search(*model, request, 4);
            for (std::size_t i = 0; i < 4; ++i) expectAs(beam.at(i), known["beam4"][i]);
            request.forced = known["forced"]["ids"].get<Tokens>();
            request.maxTokens = static_cast<int>(request.forced.size());
            expectAs(decode(*model, request), known["forced"]);
        }
    }
}

TEST_F(Formats, BothFormsOfAShortlistGiveMariansScores) {
    const fs::path folder = copyOf(modelFile("bergamot-tiny"), scratch / "model");
    runIn(folder, "gzip lex.s2t");
    for (const char* shortlist : {"[lex.s2t.bin, false]", "[lex.s2t.gz, 50, 8, 0]"}) {
        writeFile(folder / "listed.yml", contentOf(folder / "decoder.yml") + "shortlist: " + shortlist);
        expectKnownAnswers(folder / "listed.yml", "bergamot-tiny", "greedy_shortlist");
    }
}

TEST_F(Formats, IntegerModelsAgreeWithTheEnginesThatTheyAreFor) {
    const fs::path folder = modelFile("bergamot-tiny");
    expectKnownTexts(folder, "bergamot_alphas_shortlist");
    expectKnownTexts(folder, "bergamot_alphas", true);
    expectKnownTexts(folder / "model.intgemm8.bin", "bergamot_intgemm8", true);
    expectKnownTexts(folder / "model.mainline-intgemm8.bin", "marian_mainline_intgemm8", true);
}

TEST_F(Formats, FirefoxsFilesNeedNoConfigurationAndMayBeCompressed) {
    for (const std::string packer : {"gzip", "zstd -q --rm"}) {
        const fs::path folder = scratch / packer.substr(0, 4);
        for (const auto& [from, to] : {std::pair{"model.intgemm.alphas.bin", "model.ende.intgemm.alphas.bin"},
                                       {"vocab.spm", "vocab.deen.spm"},
                                       {"lex.s2t.bin", "lex.50.50.ende.s2t.bin"}})
            writeFile(folder / to, contentOf(modelFile("bergamot-tiny") / from));
        runIn(folder, packer + " *");
        expectKnownTexts(folder, "bergamot_alphas");
        EXPECT_FALSE(openCheckpoint(folder).openShortlist);
        EXPECT_EQ(openCheckpoint(folder).languages, LanguagePairs::of({"en", "de"}));
    }
}

TEST_F(Formats, InAFolderOfDownloadsAModelTakesOnlyItsOwnFiles) {
    for (const char* name : {"model.ende.intgemm8.bin", "model.enfr.intgemm8.bin"})
        writeFile(scratch / name, contentOf(modelFile("bergamot-tiny/model.intgemm8.bin")));
    for (const char* name : {"vocab.deen.spm", "vocab.esen.spm", "lex.50.50.deen.s2t.bin"})
        writeFile(scratch / name, contentOf(modelFile("bergamot-tiny/vocab.spm")));
    const Checkpoint checkpoint = openCheckpoint(scratch / "model.ende.intgemm8.bin");
    EXPECT_TRUE(checkpoint.files.contains("vocab.deen.spm") && checkpoint.files.size() == 2);
    EXPECT_THROW(openCheckpoint(scratch / "model.enfr.intgemm8.bin"), PiecesMissing);
}

TEST_F(Formats, ARecurrentDecoderGivesTheSameInAnyBatchAndWithDrafts) {
    const auto model = load(modelFile("bergamot-tiny"), Precision::Int8);
    std::vector<SearchRequest> requests;
    for (const Json& known : casesOf("bergamot-tiny")) requests.push_back(requestOf(*model, known));
    for (const int beam : {1, 3}) {
        const auto together = Searcher(model->weights(), makeCpuBackend({.threads = 2}))
                                  .runAll(requests, {.beam = beam, .shortlist = model->shortlist()});
        for (std::size_t i = 0; i < requests.size(); ++i) {
            SearchRequest request = requests[i];
            request.drafts = {together[(i + 1) % together.size()][0], together[i][0]};
            request.drafts.back().tokens[2] = 7;
            EXPECT_TRUE(decode(*model, request, beam) == together[i][0]) << i;
        }
    }
}

TEST_F(Formats, ARealShortlistFitsItsVocabularyAndNoOther) {
    const auto tokenizer =
        SentencePieceModel::read(modelFile("firefox/vocab.deen.spm.gz")).tokenizer(nullptr, 32000);
    const Tokenizer& pieces = *tokenizer;
    const Tokens candidates =
        Shortlist::readLexical(modelFile("firefox/lex.50.50.ende.s2t.bin.gz"), {pieces, pieces}, {})
            .candidatesFor(pieces.encode("house"), {});
    EXPECT_EQ(std::ranges::count(candidates, pieces.require("▁Haus")), 1);
    EXPECT_EQ(std::ranges::count(candidates, pieces.require("▁Wasser")), 0);
    EXPECT_TRUE(failsSaying(
        [&] {
            Shortlist::readLexical(modelFile("bergamot-tiny/lex.s2t.bin"), {pieces, pieces}, {});
        },
        {"does not match"}));
    std::string damaged = readUnpacked(modelFile("firefox/lex.50.50.ende.s2t.bin.gz"), 10'000'000);
    damaged[damaged.size() - 40] ^= 1;
    writeFile(scratch / "lex.bin", damaged);
    EXPECT_TRUE(failsSaying(
        [&] {
            Shortlist::readLexical(scratch / "lex.bin", {pieces, pieces}, {});
        },
        {"checksum"}));
}

TEST_F(Formats, AYamlVocabularyGivesItsAwkwardPieces) {
    auto entries = parseYamlVocabulary(contentOf(modelFile("marian/vocab.yml")), "vocab.yml");
    std::ranges::sort(entries, {}, [](const auto& each) { return each.second; });
    std::string pieces;
    for (const auto& [piece, id] : entries) pieces += piece + "\n";
    EXPECT_EQ(pieces, contentOf(modelFile("marian/vocab.expected.txt")));
}

TEST_F(Formats, AVocabularyThatAnEditorSavedHasTheSamePieces) {
    writeFile(scratch / "pieces.txt", "\uFEFFa\r\nb \nc\n \n\n");
    writeFile(scratch / "pieces.yml", "\uFEFF# Pieces\r\nb: 1\n\na: 0 \nc: 2\n");
    for (const Vocabulary& each :
         {Vocabulary::readLines(scratch / "pieces.txt"), Vocabulary::readYaml(scratch / "pieces.yml")})
        EXPECT_EQ(each.pieces, (std::vector<std::string>{"a", "b", "c"}));
}

TEST_F(Formats, AnOpusMtZipImportsWithItsLanguages) {
    const fs::path folder = copyOf(modelFile("marian-tiny"), scratch / "release");
    const auto tokenizer = SentencePieceModel::read(folder / "vocab.spm").tokenizer(nullptr, 256);
    const Tokenizer& pieces = *tokenizer;
    std::string vocabulary;
    for (TokenId token = 0; token < pieces.size(); ++token)
        vocabulary += fmt::format("{}: {}\n", Json(pieces.piece(token)).dump(), token);
    writeFile(folder / "opus.vocab.yml", vocabulary);
    writeFile(folder / "decoder.yml",
              "models: [/home/trainer/model.npz]\nvocabs: [opus.vocab.yml, opus.vocab.yml]\n");
    writeFile(folder / "README.md", "* download: [a.zip](https://example.org/OPUS-MT-models/en-de/a.zip)\n");
    runIn(folder, "cp vocab.spm source.spm && mv vocab.spm target.spm && zip -q ../opus-2020.zip *");
    const InstalledModel model =
        Installer(Folders::under(scratch / "home"), Hub()).import({scratch / "opus-2020.zip"}, {});
    EXPECT_EQ(std::tie(model.name, model.languages),
              std::tuple("opus-2020", LanguagePairs::of({"en", "de"})));
    expectKnownAnswers(model.folder, "marian-tiny", "greedy");
}

TEST_F(Formats, MarianOptionsThatAreNotImplementedAreRefusedByName) {
    const fs::path folder = copyOf(modelFile("bergamot-tiny"), scratch / "model");
    const fs::path file = folder / "model.intgemm.alphas.bin";
    for (const auto& [from, to, message] : std::vector<std::array<std::string, 3>>{
             {"right-left: false", "right-left: true ", "right-left"},
             {"postprocess: dan", "postprocess: dhn", "transformer-postprocess"},
             {"dec-cell: ssru", "dec-cell: lstm", "dec-cell"},
             {"ffn-depth: 2", "ffn-depth: 3", "transformer-ffn-depth"},
             {"enc-depth: 2", "enc-depth: 1", "encoder_l2"}}) {
        replaceIn(file, from, to);
        EXPECT_TRUE(failsSaying([&] { load(folder); }, {message, "does not implement"}));
        replaceIn(file, to, from);
    }
    replaceIn(file, {"\x01\x41\0\0\0\0\0\0", 8}, {"\x01\x18\0\0\0\0\0\0", 8});
    EXPECT_TRUE(failsSaying([&] { load(folder); }, {"one kind of processor"}));
    writeFile(folder / "two.yml", "models: [a.npz, b.npz]");
    EXPECT_TRUE(failsSaying([&] { load(folder / "two.yml"); }, {"ensembles"}));
}

// The figures are those of CTranslate2's own tests.
TEST_F(Formats, CTranslate2GivesItsKnownScores) {
    const auto model = load(modelFile("ct2/aren-transliteration"));
    const auto expectScores = [&](const char* source, const char* target, const std::vector<float>& scores) {
        Tokens tokens = model->targetTokenizer().encode(target);
        tokens.push_back(model->weights().spec.endToken);
        for (const int beam : {1, 2})
            expectAs(decode(*model, requestFor(*model, source), beam),
                     {{"ids", tokens}, {"token_logprobs", scores}}, 1e-5F);
    };
    expectScores("آتزمون", "a t z m o n",
                 {-0.106023F, -0.065410F, -0.056002F, -0.447953F, -0.230714F, -0.092184F, -0.063463F});
    expectScores(
        "آ ت ش ي س و ن", "a c h i s o n",
        {-0.072660F, -0.300309F, -0.181187F, -0.395671F, -0.025631F, -0.123466F, -0.002034F, -0.012639F});
    const auto int8 = load(modelFile("ct2/aren-transliteration-i8"), Precision::Int8);
    EXPECT_EQ(int8->targetTokenizer().decode(decode(*int8, requestFor(*int8, "آتزمون")).tokens),
              "a t z m o n");
}

TEST_F(Formats, AnArgosPackageImportsAndAVocabularyMapNarrowsIt) {
    const fs::path model = copyOf(modelFile("ct2/aren-transliteration"), scratch / "package/ar_en/model");
    writeFile(model / "../metadata.json",
              R"({"from_code": "ar", "to_code": "en", "package_version": "1.0"})");
    writeFile(model / "vmap.txt", "\tt z m n\nآ\ta\nم و\tu\nو م\to\n");
    runIn(scratch / "package", "zip -qr ../ar_en.argosmodel ar_en");
    const InstalledModel installed =
        Installer(Folders::under(scratch / "home"), Hub()).import({scratch / "ar_en.argosmodel"}, {});
    EXPECT_EQ(std::tie(installed.format, installed.languages),
              std::tuple("Argos", LanguagePairs::of({"ar", "en"})));
    for (const auto& [exact, text] : {std::pair{true, "a t z m o n"}, {false, "a t z m u n"}}) {
        const auto loaded = load(installed.folder, Precision::Float32, exact);
        EXPECT_EQ(loaded->targetTokenizer().decode(decode(*loaded, requestFor(*loaded, "آتزمون")).tokens),
                  text);
    }
    replaceIn(model / "source_vocabulary.txt", "ي\n", "ي@@\n");
    EXPECT_TRUE(failsSaying([&] { load(model.parent_path()); }, {"BPE codes"}));
}

TEST(OpusZips, MayUseMosesAndBpe) {
    SKIP_WITHOUT_TEST_DATA();
    const ScratchFolder scratch;
    fs::copy(modelFile("marian-tiny/model.npz"), scratch / "opus.npz");
    std::string vocabulary = "</s>: 0\n<unk>: 1\n";
    for (int id = 2; const std::string& piece : bpePieces(254))
        vocabulary += fmt::format("{}: {}\n", Json(piece).dump(), id++);
    writeFile(scratch / "opus.vocab.yml", vocabulary);
    writeFile(scratch / "decoder.yml", "models: [opus.npz]\nvocabs: [opus.vocab.yml, opus.vocab.yml]");
    for (const char* name : {"source.bpe", "target.bpe"}) writeFile(scratch / name, bpeCodes);
    const auto model = Model::load({scratch.path(), scratch / "cache", {"en", "de"}, Precision::Float32});
    EXPECT_EQ(model->sourceTokenizer().encode("“the-is”"), Tokens({6, 2, 5, 3, 6}));
    EXPECT_EQ(model->targetTokenizer().decode(Tokens{6, 4, 3, 5, 2, 6, 0}), "\"this-the\"");
}

}  // namespace

}  // namespace dragoman::testing
