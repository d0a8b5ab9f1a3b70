#include <gmock/gmock.h>

#include "engine/checkpoints/model_file_kinds.h"
#include "engine/install/installer.h"
#include "engine/support/resources.h"
#include "engine/text/replacing.h"
#include "tests/support/loaded_model.h"
#include "tests/support/toolkit_files.h"

namespace dragoman::testing {
namespace {

using ::testing::ElementsAre;

class Toolkits : public ::testing::Test {
protected:
    /// Of fixed tokens, so that only the network counts.
    double scoreOf(const fs::path& path) const {
        const auto model = Model::load({path, scratch / "cache", {"en", "de"}, Precision::Float32});
        const SearchRequest request{.source = {9, 120, 33, 7, 2}, .forced = {50, 8, 199, 61}, .maxTokens = 4};
        return Searcher(model->weights(), makeCpuBackend()).runAll({&request, 1}, {})[0][0].total();
    }

    double scoreOf(Family family) const { return scoreOf(writeModel(scratch / "original", {family})); }

    InstalledModel import(const ImportRequest& request) const {
        return Installer(Folders::under(scratch / "home"), Hub()).import(request, {});
    }

    static ::testing::AssertionResult isRefused(const fs::path& path, const std::vector<std::string>& parts) {
        return failsSaying([&] { openCheckpoint(path).openWeights(); }, parts);
    }

    static std::vector<std::string> piecesOf(const Checkpoint& checkpoint, const Tokens& tokens) {
        std::vector<std::string> pieces;
        for (const TokenId token : tokens) pieces.push_back(checkpoint.sourceTokenizer->piece(token));
        return pieces;
    }

    ScratchFolder scratch;
    fs::path folder = scratch / "trained";
};

TEST_F(Toolkits, FairseqAndOpenNmtGiveTheNetworkThatTransformersDoes) {
    const double expected = scoreOf(Family::M2m);
    EXPECT_NEAR(scoreOf(writeFairseq(folder)), expected, 1e-4);
    EXPECT_NEAR(scoreOf(writeOpenNmt(scratch / "other")), expected, 1e-4);
}

TEST_F(Toolkits, NemoDoesSoPlainCompressedAndImportedAndHeedsItsMask) {
    const double expected = scoreOf(Family::Mbart);
    const fs::path file = writeNemo(folder);
    EXPECT_NEAR(scoreOf(file), expected, 1e-4);
    runIn(folder, "gzip -c model.nemo > old.nemo");
    EXPECT_NEAR(scoreOf(folder / "old.nemo"), expected, 1e-4);
    const InstalledModel imported = import({folder / "old.nemo"});
    EXPECT_EQ(std::tie(imported.name, imported.format, imported.languages),
              std::tuple("old", "NeMo", LanguagePairs::of({"en", "de"})));
    EXPECT_NEAR(scoreOf(imported.folder), expected, 1e-4);
    Training causal = nemoTraining();
    causal.options["encoder"].erase("mask_future");
    EXPECT_GT(std::abs(scoreOf(writeNemo(scratch / "causal", causal)) - expected), 1e-2);
    fs::resize_file(file, fs::file_size(file) / 2);
    EXPECT_TRUE(isRefused(file, {"model.nemo", "runcated"}));
}

TEST_F(Toolkits, FairseqsOldNamesAndItsPipelinesGiveTheSameNetwork) {
    const double expected = scoreOf(Family::M2m);
    Training old = fairseqTraining();
    for (const auto& [name, queries] : fairseqTraining().tensors) {
        if (!contains(name, "q_proj.")) continue;
        PlainTensor& stacked = old.tensors[replaced(name, "q_proj.", "in_proj_")] = {queries.shape};
        stacked.shape[0] *= 3;
        for (const char* part : {"q_proj", "k_proj", "v_proj"})
            std::ranges::copy(old.tensors.extract(replaced(name, "q_proj", part)).mapped().values,
                              std::back_inserter(stacked.values));
    }
    old.rename("self_attn_layer_norm", "layer_norms.0");
    old.rename("^(encoder.*)final_layer_norm", R"(\1layer_norms.1)");
    old.rename("output_projection.weight", "embed_out");
    EXPECT_NEAR(scoreOf(writeFairseq(scratch / "old", old)), expected, 1e-4);

    Training pipeline = fairseqTraining();
    for (const char* name :
         {"encoder.embed_tokens.", "decoder.embed_tokens.", "decoder.output_projection."}) {
        const PlainTensor table = pipeline.tensors.extract(name + std::string("weight")).mapped();
        for (std::size_t i = 0; i < table.values.size(); ++i) {
            PlainTensor& chunk = pipeline.tensors[fmt::format("{}{}.weight", name, i / 16 % 2)];
            chunk.shape = {table.shape[0], 16};
            chunk.values.push_back(table.values[i]);
        }
    }
    // As text, partition 10 would come before 9.
    for (const auto& [module, place] : {std::pair{"encoder.layers.0.", "9.1."},
                                        {"encoder.layers.1.", "10.0."},
                                        {"encoder.layer_norm", "10.9.layer_norm"},
                                        {"encoder.embed", "0.0.embed"},
                                        {"decoder.embed", "10.10.embed"},
                                        {"decoder.layers.0.", "11.0."},
                                        {"decoder.layers.1.", "11.1."},
                                        {"decoder.layer_norm", "12.0.layer_norm"},
                                        {"decoder.output_projection", "12.0.embed_tokens"}})
        pipeline.rename(std::string("^") + module, std::string("model.partitions.") + place);
    EXPECT_NEAR(scoreOf(writeFairseq(folder, pipeline)), expected, 1e-4);
}

TEST_F(Toolkits, AnImportLeavesTheOptimizerBehindAndTakesSideFilesFromAnywhere) {
    const fs::path file = writeFairseq(folder);
    const double expected = scoreOf(file);
    for (const char* name : {"bpecodes", "dict.en.txt", "dict.de.txt"})
        fs::rename(folder / name, scratch / name);
    ImportRequest request{file};
    EXPECT_TRUE(failsSaying([&] { import(request); }, {"dict.en.txt", "missing"}));
    request.hints.source.dictionary = scratch / "dict.en.txt";
    EXPECT_THROW(import(request), PiecesMissing);
    request.hints.source.subwords = scratch / "bpecodes";
    const InstalledModel imported = import(request);
    EXPECT_EQ(imported.name, "trained");
    EXPECT_LT(fs::file_size(imported.folder / file.filename()), fs::file_size(file) - 399'000);
    EXPECT_EQ(scoreOf(imported.folder), expected);
}

TEST_F(Toolkits, CodesAreChosenAndCheckedByWhatTheyGive) {
    const double expected = scoreOf(writeFairseq(folder));
    const std::string codes = readFile(folder / "bpecodes", maxVocabularyBytes);
    fs::rename(folder / "bpecodes", folder / "bpe.codes");
    writeFile(folder / "bpecodes.bak", codes);
    writeFile(folder / "make_codes.py", "import os");
    writeFile(folder / "train.bpe", "a whole sentence of a corpus");
    EXPECT_EQ(scoreOf(folder), expected);
    EXPECT_TRUE(failsSaying([&] { openCheckpoint(folder, {.source = {.subwords = folder / "dict.en.txt"}}); },
                            {"dict.en.txt", "does not match"}));
    writeFile(folder / "bpecodes.bak", codes + "q q\n");
    EXPECT_TRUE(isRefused(folder, {"both bpe.codes and bpecodes.bak"}));
}

TEST_F(Toolkits, AMultilingualFairseqModelGetsItsTagsFromItsTaskOrItsDictionary) {
    const auto write = [&](const Json& options, std::size_t pieces, const std::string& tags) {
        Training training = fairseqTraining();
        training.options.update(options);
        writeFairseq(folder, training);
        std::string dictionary;
        for (const std::string& piece : bpePieces(pieces)) dictionary += piece + " 1\n";
        writeFile(folder / "model_dict.txt", dictionary + tags);
    };
    write({{"lang_pairs", "en-fr,en-de"}, {"encoder_langtok", "tgt"}}, 302, "");
    const Checkpoint own = openCheckpoint(folder);
    EXPECT_EQ(own.languages.summary(), "en-fr, en-de");
    EXPECT_THAT(own.promptFor({"en", "fr"}).before, ElementsAre(308));
    EXPECT_THAT(own.promptFor({"en", "fr"}).decoderPrefix, ElementsAre());

    write(Json::object(), 205,
          replaced(replaced(resource("resources/tags/m2m.txt"), "\n", " "), "__ ", "__ 1\n"));
    const Checkpoint published = openCheckpoint(folder);
    EXPECT_THAT(piecesOf(published, published.promptFor({"th", "id"}).before), ElementsAre("__th__"));
    EXPECT_THAT(piecesOf(published, published.promptFor({"th", "id"}).decoderPrefix), ElementsAre("__id__"));
    write({{"lang_pairs", "en-de"}}, 290, "");
    EXPECT_TRUE(isRefused(folder, {"model_dict.txt", "296 tokens", "309"}));
}

TEST_F(Toolkits, OpenNmtsPrefixesAndTokenizersAreThoseOfItsTraining) {
    Training training = openNmtTraining();
    training.options["data"]["news"] = {
        {"transforms", {"prefix", "suffix"}}, {"src_prefix", "w200 w201"}, {"src_suffix", "</s>"}};
    const Checkpoint checkpoint = openCheckpoint(writeOpenNmt(folder, training));
    EXPECT_THAT(piecesOf(checkpoint, checkpoint.promptFor({}).before), ElementsAre("w200", "w201"));
    EXPECT_THAT(piecesOf(checkpoint, checkpoint.promptFor({}).after), ElementsAre("</s>"));
    EXPECT_TRUE(failsSaying([&] { loadModel(folder); }, {"does not say which they are"}));
    EXPECT_THROW(import({folder}), LanguagesMissing);
    EXPECT_TRUE(failsSaying([&] { openCheckpoint(folder, {.source = {.dictionary = "dict.txt"}}); },
                            {"no dictionary"}));
    const auto model = loadModel(folder, Precision::Float32, {"en", "de"});
    EXPECT_THAT(piecesOf(checkpoint, model->sourceTokenizer().encode("the-is,")),
                ElementsAre("the", "@-@", "is", ","));
    const InstalledModel whole = import({.path = folder, .hints = {.source = {.words = "none"}}});
    EXPECT_THAT(piecesOf(checkpoint, loadModel(whole.folder)->sourceTokenizer().encode("a,")),
                ElementsAre("a@@", ","));

    training.options["data"]["chat"] = {{"transforms", {"prefix"}}, {"src_prefix", "w202"}};
    EXPECT_TRUE(isRefused(writeOpenNmt(folder, training), {"several prefixes"}));
}

TEST_F(Toolkits, WhatIsNotImplementedIsRefusedByName) {
    const auto with = [](Training training, const char* options) {
        training.options.update(Json::parse(options), true);
        return training;
    };
    for (const auto& [options, message] : {std::pair{R"({"arch": "lstm_luong"})", "RNN"},
                                           {R"({"moe_freq": 4})", "mixture of experts"},
                                           {R"({"activation_fn": "relu_squared"})", "relu_squared"}})
        EXPECT_TRUE(
            isRefused(writeFairseq(scratch / "fairseq", with(fairseqTraining(), options)), {message}));
    for (
        const auto& [options, message] :
        {std::pair{R"({"encoder_type": "brnn"})", "RNN"},
         {R"({"copy_attn": true})", "copy_attn"},
         {R"({"max_relative_positions": -1})", "rotary"},
         {R"({"transforms": ["onmt_tokenize"], "src_onmttok_kwargs": "{'mode': 'space', 'case_feature': True}"})",
          "case_feature"}})
        EXPECT_TRUE(
            isRefused(writeOpenNmt(scratch / "opennmt", with(openNmtTraining(), options)), {message}));
    for (const auto& [options, message] :
         {std::pair{R"({"target": "nemo.MegatronNMTModel"})", "Megatron"},
          {R"({"src_language": "zh"})", "Chinese"},
          {R"({"target": "nemo.EncDecCTCModel"})", "not a translation model"},
          {R"({"encoder": {"arch": "perceiver"}})", "bottleneck"}})
        EXPECT_TRUE(isRefused(writeNemo(scratch / "nemo", with(nemoTraining(), options)), {message}));
    Training more = fairseqTraining();
    more.tensors["decoder.layers.0.attn_ln.weight"] = more.tensors["decoder.layer_norm.weight"];
    EXPECT_TRUE(isRefused(writeFairseq(folder, more), {"attn_ln"}));
}

TEST_F(Toolkits, AFolderNeedsOneCheckpointThatIsMeantAndTextIsNone) {
    writeFile(folder / "corpus.pt", "Bom dia.");
    EXPECT_FALSE(looksLikeModel(folder) || looksLikeModel(folder / "corpus.pt"));
    const fs::path file = writeOpenNmt(folder);
    writeFile(folder / "config.yml", "src_vocab: x");
    EXPECT_TRUE(looksLikeModel(folder) && looksLikeModel(file));
    EXPECT_EQ(openCheckpoint(folder).format, "OpenNMT-py 3");
    fs::copy(file, folder / "news_step_8.pt");
    EXPECT_TRUE(isRefused(folder, {"news_step_7.pt", "news_step_8.pt"}));
}

TEST_F(Toolkits, TheirModelsKeepLinksAsAnyDo) {
    for (const fs::path& path : {writeFairseq(folder), writeNemo(scratch / "nemo")}) {
        TextJob job{Model::load({path, scratch / "cache"}),
                    "See the driver's page at https://example.org/a?b=1&c today."};
        EXPECT_THAT(ModelRunner().translate(job).sentences.at(0)->text,
                    ::testing::HasSubstr("https://example.org/a?b=1&c"));
    }
}

}  // namespace
}  // namespace dragoman::testing
