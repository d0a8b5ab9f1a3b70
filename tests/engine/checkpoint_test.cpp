#include <random>

#include "tests/support/loaded_model.h"

namespace dragoman::testing {
namespace {

class Checkpoints : public ::testing::Test {
protected:
    ::testing::AssertionResult refusedSaying(const std::vector<std::string>& parts) const {
        return failsSaying([&] { loadModel(folder); }, parts);
    }

    fs::path packedFile() const {
        return fs::directory_iterator(scratch / "cache")->path() / "float32.packed";
    }

    ScratchFolder scratch;
    fs::path folder = writeModel(scratch / "model");
    fs::path weights = folder / "model.safetensors";
};

// tests/oracle/test_scores.py gets these figures from Transformers.
TEST_F(Checkpoints, EachFamilyScoresAsTransformersDoes) {
    EXPECT_NEAR(fingerprintOf(folder), -198.3771, 1e-3);
    EXPECT_NEAR(fingerprintOf(writeModel(scratch / "t5", {Family::T5})), -163.1734, 1e-3);
    EXPECT_NEAR(fingerprintOf(writeModel(scratch / "gated", {Family::GatedT5})), -199.9830, 1e-3);
    EXPECT_NEAR(fingerprintOf(writeModel(scratch / "m2m", {Family::M2m})), -245.4348, 1e-3);
    EXPECT_NEAR(fingerprintOf(writeModel(scratch / "nllb", {Family::Nllb})), -256.6289, 1e-3);
    EXPECT_NEAR(fingerprintOf(writeModel(scratch / "mbart", {Family::Mbart})), -219.5355, 1e-3);
}

TEST_F(Checkpoints, SixteenBitWeightsGiveTheSameNetwork) {
    const double expected = fingerprintOf(folder);
    for (const char* type : {"F16", "BF16"}) {
        writeFile(weights, safetensorsOf(tensorsOf({}), type));
        EXPECT_EQ(fingerprintOf(folder), expected) << type;
    }
}

TEST_F(Checkpoints, ShardsGiveTheSameNetworkAndStayInTheirFolder) {
    const double expected = fingerprintOf(folder);
    fs::remove(weights);
    shardWeights(folder, tensorsOf({}));
    EXPECT_EQ(fingerprintOf(folder), expected);
    fs::remove(folder / "model-00002-of-00002.safetensors");
    EXPECT_TRUE(refusedSaying({"model-00002-of-00002.safetensors"}));
    replaceIn(folder / "model.safetensors.index.json", "model-00001", "../model-00001");
    EXPECT_TRUE(refusedSaying({"no file of its folder"}));
}

TEST_F(Checkpoints, WhatIsNotImplementedIsRefusedByName) {
    for (const auto& [name, message] : {std::pair{"model.gguf", "not a GGUF file"},
                                        {"encoder.onnx", "ONNX"},
                                        {"model.argosmodel", "import it first"},
                                        {"notes.txt", "not a model"}}) {
        const ScratchFolder other;
        writeFile(other / name, "PK");
        for (const fs::path& path : {other.path(), other / name})
            EXPECT_TRUE(failsSaying([&] { openCheckpoint(path); }, {message})) << path;
    }
    folder = writeModel(scratch / "mbart", {Family::Mbart});
    writeFile(folder / "tokenizer_config.json", R"({"tokenizer_class": "MBartTokenizer"})");
    EXPECT_TRUE(refusedSaying({"mBART-25"}));
}

TEST_F(Checkpoints, AModelThatCannotFitIsRefusedBeforeItsWeightsAreRead) {
    fs::remove(weights);
    replaceIn(folder / "config.json", R"("d_model":32)", R"("d_model":65536)");
    replaceIn(folder / "config.json", R"("encoder_layers":2)", R"("encoder_layers":256)");
    EXPECT_TRUE(refusedSaying({"needs 44", "GB of memory in int8, and this computer has"}));
}

TEST_F(Checkpoints, MissingAndTruncatedFilesAreNamed) {
    loadModel(folder);
    for (const std::string name :
         {"config.json", "model.safetensors", "vocab.json", "source.spm", "target.spm"}) {
        const std::string whole = contentOf(folder / name);
        fs::remove(folder / name);
        EXPECT_TRUE(refusedSaying({name}));
        writeFile(folder / name, "");
        EXPECT_TRUE(refusedSaying({name}));
        writeFile(folder / name, whole.substr(0, whole.size() - 3));
        EXPECT_TRUE(refusedSaying({name, "truncated"}));
        writeFile(folder / name, whole);
    }
}

TEST_F(Checkpoints, AConfigurationThatDoesNotFitIsRefused) {
    const std::vector<std::array<std::string, 3>> changes{
        {R"("d_model":32)", R"("d_model":64)", "does not match"},
        {R"("decoder_layers":2)", R"("decoder_layers":1)", "does not match"},
        {R"("encoder_layers":2)", R"("encoder_layers":3)", "does not match"},
        {R"("vocab_size":200)", R"("vocab_size":150)", "does not match"},
        {R"("eos_token_id":1)", R"("eos_token_id":9)", "</s>"},
        {R"("d_model":32)", R"("d_model":-1)", "d_model"},
        {R"("d_model":32)", R"("d_model":"wide")", "wrong type"},
        {"swish", "mish", "activation"},
        {"marian", "mamba", "model type"}};
    for (const auto& [from, to, message] : changes) {
        replaceIn(folder / "config.json", from, to);
        EXPECT_TRUE(refusedSaying({message})) << to;
        replaceIn(folder / "config.json", to, from);
    }
}

TEST_F(Checkpoints, AWeightThatIsNotANumberIsNamed) {
    auto tensors = tensorsOf({});
    tensors["model.decoder.layers.1.fc1.bias"].values[3] = std::numeric_limits<float>::quiet_NaN();
    writeFile(weights, safetensorsOf(tensors, "F32"));
    EXPECT_TRUE(refusedSaying({"layers.1.fc1.bias", "not a finite number"}));
}

TEST_F(Checkpoints, ADamagedHeaderGivesAnErrorOrTheSameNetwork) {
    const double expected = fingerprintOf(folder);
    const std::string whole = contentOf(weights);
    std::mt19937 random(3);
    for (int round = 0; round < 100; ++round) {
        std::string damaged = whole;
        damaged[random() % whole.find("]}}")] = static_cast<char>('0' + random() % 10);
        if (damaged.find("final_logits_bias") == std::string::npos) continue;  // it is optional
        writeFile(weights, damaged);
        try {
            EXPECT_EQ(fingerprintOf(folder), expected);
        } catch (const FileError& error) {
            EXPECT_TRUE(std::string_view(error.what()).starts_with(weights.string())) << error.what();
        }
    }
}

TEST_F(Checkpoints, ThePackedFileIsReusedUntilItOrTheModelChanges) {
    const double expected = fingerprintOf(folder);
    const auto prepares = [&] {
        bool prepared = false;
        Model::load({.folder = folder, .cacheFolder = scratch / "cache", .precision = Precision::Float32},
                    {.onStep = [&](const std::string&, double) { prepared = true; }});
        return prepared;
    };
    EXPECT_FALSE(prepares());
    fs::resize_file(packedFile(), 1000);
    EXPECT_TRUE(prepares());
    writeFile(packedFile(), contentOf(packedFile()).replace(0, 4000, 4000, 'x'));
    EXPECT_EQ(fingerprintOf(folder), expected);

    auto tensors = tensorsOf({});
    tensors["final_logits_bias"].values[1] += 1;
    writeFile(weights, safetensorsOf(tensors, "F32"));
    EXPECT_NE(fingerprintOf(folder), expected);
}

TEST_F(Checkpoints, TextNeverBecomesAControlToken) {
    const auto model = loadModel(folder);
    const Tokens tokens = model->sourceTokenizer().encode("a </s> <pad> b");
    EXPECT_GT(std::ranges::min(tokens), 2);
    EXPECT_EQ(model->targetTokenizer().decode(tokens), "a </s> <pad> b");
}

TEST(RealCheckpoints, OpusMtFilesGiveTheirShapeAndLanguages) {
    SKIP_WITHOUT_TEST_DATA();
    const Checkpoint checkpoint =
        openCheckpoint(fs::path(environment({"DRAGOMAN_TEST_DATA"})) / "model-files/opus-mt-en-mg");
    EXPECT_EQ(checkpoint.languages, LanguagePairs::of({"en", "mg"}));
    EXPECT_EQ(checkpoint.spec.activation, Activation::Swish);
    EXPECT_EQ(checkpoint.spec.bannedTokens, Tokens{checkpoint.spec.startToken});
    EXPECT_EQ(checkpoint.targetTokenizer->decode(checkpoint.sourceTokenizer->encode("Good morning, all.")),
              "Good morning, all.");
}

TEST(MarianHead, IsTiedToTheEmbeddingUnlessTheConfigurationSaysOtherwise) {
    const ScratchFolder scratch;
    const double tied = fingerprintOf(writeModel(scratch / "plain"));
    std::map<std::string, PlainTensor> tensors = tensorsOf({});
    std::ranges::reverse((tensors["lm_head.weight"] = tensors.at("model.shared.weight")).values);
    const fs::path folder = writeModel(scratch / "stale");
    writeFile(folder / "model.safetensors", safetensorsOf(tensors, "F32"));
    EXPECT_EQ(fingerprintOf(folder), tied);
    replaceIn(folder / "config.json", "{", R"({"tie_word_embeddings": false,)");
    EXPECT_NE(fingerprintOf(folder), tied);
}

}  // namespace
}  // namespace dragoman::testing
