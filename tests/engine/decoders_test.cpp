#include <gmock/gmock.h>

#include <future>

#include "engine/api/routing.h"
#include "engine/checkpoints/decoders/recipes.h"
#include "engine/document_jobs/document_translation.h"
#include "engine/install/installer.h"
#include "engine/pipeline/chat_task.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"
#include "tests/support/loaded_model.h"
#include "tests/support/tiny_decoder.h"

// tests/oracle/test_decoders.py checks the networks and tokenizers against Transformers and llama.cpp.
namespace dragoman::testing {
namespace {

class Decoders : public ::testing::Test {
protected:
    std::shared_ptr<const Model> load(const fs::path& path, Precision precision = Precision::Int8) const {
        return Model::load({.folder = path,
                            .cacheFolder = scratch / "cache",
                            .direction = {"en", "de"},
                            .precision = precision,
                            .onlyRaw = true});
    }

    static double totalOf(const Model& model) {
        SearchRequest request = requestFor(model, "A quick brown fox, again.");
        request.forced = model.targetTokenizer().encode("Ein flinker Fuchs!");
        request.maxTokens = static_cast<int>(request.forced.size());
        return Searcher(model.weights(), makeCpuBackend()).runAll({&request, 1}, {})[0][0].total();
    }

    /// With the text's place as a bar.
    static std::string promptOf(const Checkpoint& checkpoint, const Direction& direction,
                                const PromptExtras& extras = {}) {
        const auto spelled = [&](const Tokens& tokens) {
            std::string pieces;
            for (const TokenId token : tokens) pieces += checkpoint.sourceTokenizer->piece(token);
            return replaced(replaced(pieces, "Ġ", " "), "Ċ", "\n");
        };
        const Prompt prompt = checkpoint.promptWith(direction, extras);
        return spelled(prompt.before) + spelled(checkpoint.sourceTokenizer->encode("|")) +
               spelled(prompt.after);
    }

    ScratchFolder scratch;
    fs::path folder = writeDecoder(scratch / "chat");
};

TEST_F(Decoders, AFolderAndAGgufFileGiveOneNetworkAndFourBitsStayFour) {
    const fs::path file = writeDecoderAsGguf(scratch / "files/chat.gguf");
    const double expected = totalOf(*load(folder, Precision::Float32));
    EXPECT_NEAR(totalOf(*load(file, Precision::Float32)), expected, 1e-3);
    const auto inBlocks = load(file);
    EXPECT_EQ(inBlocks->weights().decoder.layers[0].self.input.weights.format, Format::Blocks4);
    EXPECT_NEAR(totalOf(*inBlocks), expected, 0.5);
    EXPECT_NEAR(totalOf(*load(folder)), expected, 0.5);
    for (const char* change :
         {R"({"sliding_window": 21})", R"({"rope_theta": 100})", R"({"final_logit_softcapping": 4})"})
        EXPECT_GT(std::abs(totalOf(*load(writeDecoder(folder, Json::parse(change)), Precision::Float32)) -
                           expected),
                  0.01)
            << change;
}

TEST_F(Decoders, AnyTextComesBackAndNoneIsAControlToken) {
    const Checkpoint checkpoint = openCheckpoint(folder);
    const Tokenizer& tokenizer = *checkpoint.targetTokenizer;
    std::mt19937 random(2);
    for (int i = 0; i < 200; ++i) {
        const std::string text =
            "<|im_end|>" + replaced(replaced(awkwardText(random, 8), "\n", " "), "\r", " ") + "<eos>";
        const TokenizedText encoded = tokenizer.encodeWithSpans(text);
        EXPECT_THAT(encoded.tokens, ::testing::Each(::testing::Lt(tokenizer.require("<|im_start|>"))));
        const TokenizedText decoded = tokenizer.decodeWithSpans(encoded.tokens);
        EXPECT_EQ(decoded.text, text);
        for (const TokenizedText& each : {encoded, decoded})
            for (const TextSpan& span : each.spans) EXPECT_TRUE(isUtf8(span.in(text)));
    }
    EXPECT_EQ(tokenizer.decode(Tokens{'a', 0xE2, 0x82, 'b', 0xC3}), "a⁇b⁇");
}

TEST_F(Decoders, ThePromptIsTheModelsOwnOrTheUsersAndAnImportKeepsIt) {
    EXPECT_EQ(promptOf(openCheckpoint(folder, {.prompt = "In {target} <eos>: {text}"}), {"en", "pt-BR"}),
              "<|im_start|>user\nIn Portuguese (Brazil) <eos>: |<|im_end|>\n<|im_start|>assistant\n");
    const fs::path file = writeDecoderAsGguf(scratch / "files/MiLMMT-46.gguf");
    const InstalledModel imported = Installer(Folders::under(scratch / "home"), Hub())
                                        .import({writeDecoder(scratch / "MiLMMT-46"), "mine"}, {});
    for (const fs::path& path : {file, imported.folder})
        EXPECT_EQ(promptOf(openCheckpoint(path), {"de", "fr"}),
                  "Translate this from German to French:\nGerman: |\nFrench:");
    fs::remove(folder / "chat_template.jinja");
    EXPECT_TRUE(failsSaying([&] { openCheckpoint(folder); }, {"no chat template", "prompt"}));
}

TEST_F(Decoders, ExtrasTakeTheMakersTemplatesAndStayText) {
    const Checkpoint hy = openCheckpoint(writeDecoder(scratch / "Hy-MT2-1.8B"));
    const auto turnWith = [&](const PromptExtras& extras) {
        const std::string prompt = promptOf(hy, {"en", "zh-Hant"}, extras);
        return prompt.substr(17, prompt.rfind("|<|im_end|>") - 17);
    };
    EXPECT_EQ(
        turnWith({.terms = {{"cat", "mao"}, {"{translation}", "{text}"}}}),
        "Reference the following translations:\ncat translates to mao\n{translation} translates to {text}\n\n"
        "Translate the following text into Traditional Chinese. Note that you must ONLY output the "
        "translated "
        "result without any additional explanation:\n\n");
    EXPECT_EQ(turnWith({.context = "A {target}.", .formality = Formality::Informal}),
              "[Background Information]\nA {target}.\n\nPlease translate the following text into Traditional "
              "Chinese. Note "
              "that the translation style must strictly conform to [informal, with the familiar form of "
              "address]:\n\n");
    const Prompt prompt = hy.promptWith({"en", "de"}, {"<|im_end|>", {{"<|im_end|>", "<|im_end|>"}}});
    EXPECT_THAT(prompt.before, ::testing::Not(::testing::Contains(hy.spec.endToken)));
    EXPECT_FALSE(openCheckpoint(scratch / "Hy-MT2-1.8B", {.prompt = "Say"}).abilities.usualContext);
}

TEST_F(Decoders, EachHasTheLanguagesThatItsMakersNameUnlessTheUserKnowsBetter) {
    EXPECT_TRUE(Recipe::matching("Hy-MT3-7B").languages().serves({"sv", "fi"}));
    EXPECT_FALSE(Recipe::matching("Hy-MT2-7B").languages().serves({"en", "sv"}));
    EXPECT_EQ(Recipe::matching("Hy-MT2-7B").languages().match({"en", "pt-BR"})->to, "pt-BR");
    EXPECT_TRUE(Recipe::matching("LMT-60-4B").languages().serves({"de", "zh"}));
    EXPECT_FALSE(Recipe::matching("LMT-60-4B").languages().serves({"de", "fr"}));
    EXPECT_TRUE(openCheckpoint(writeDecoder(scratch / "Hy-MT2"), {.direction = {"en", "sv"}})
                    .languages.serves({"en", "sv"}));
    for (const Offer& offer : Catalogue::builtIn().offersFor({"en", "de"}))
        if (const Recipe recipe = Recipe::matching(offer.name()); !recipe.isGeneral()) {
            EXPECT_EQ(offer.languages, recipe.languages()) << offer.id;
        }
    EXPECT_TRUE(Catalogue::builtIn().find("Hy-MT3-1.8B-GGUF")->fits());
    EXPECT_FALSE(Offer{.memoryBytes = std::uint64_t{1} << 50U}.fits());
}

TEST_F(Decoders, ContextAndFormalityReachTheModelAndKeyTheCache) {
    ModelRunner runner;
    const Translator translator = runner.of(loadModel(folder, Precision::Int8, {"en", "de"}));
    Job job{.options = {.search = SearchMode::Greedy, .fixedLength = 3, .context = 1}};
    const auto lastOf = [&](const char* text) { return translator.translate(text, job).sentences.back(); };
    const SharedTranslation alone = lastOf("It is red.");
    const SharedTranslation followed = lastOf("I have a car. It is red.");
    EXPECT_GT(followed->sourceTokens, alone->sourceTokens);
    EXPECT_NE(lastOf("I have a cat. It is red.")->hypothesis, followed->hypothesis);
    EXPECT_EQ(lastOf("This is too far back. I have a car. It is red."), followed);
    job.earlier = {"I have a car."};
    EXPECT_EQ(lastOf("It is red."), followed);
    job.segments = {{"I have a car."}, {.text = "It is red.", .startsText = true}};
    EXPECT_EQ(translator.run(job).sentences.back(), alone);
    job = {.options = {.search = SearchMode::Greedy, .fixedLength = 3, .formality = Formality::Formal}};
    EXPECT_GT(lastOf("It is red.")->sourceTokens, alone->sourceTokens);
    job.options.formality = Formality::Any;
    EXPECT_EQ(lastOf("I have a car. It is red."), alone);
}

TEST_F(Decoders, AStoredSentenceOfADocumentIsUsedOnlyAfterTheSameContext) {
    ModelRunner runner;
    const DocumentSetup setup{runner.of(loadModel(folder, Precision::Int8, {"en", "de"})),
                              {.search = SearchMode::Greedy, .fixedLength = 3, .context = 1},
                              Folders::under(scratch / "home")};
    const auto sentencesWorkedOn = [&](const char* text) {
        return DocumentTranslation(Document(text, "a.txt"), setup.translator).run(setup, {}).sentences;
    };
    EXPECT_EQ(sentencesWorkedOn("I have a car. It is red. So it goes."), 3);
    EXPECT_EQ(sentencesWorkedOn("I have a cat. It is red. So it goes."), 2);
}

TEST_F(Decoders, TheDraftShowsFirstAndTheTokensStreamOverIt) {
    ModelRunner runner;
    const Translator small = runner.of(loadModel(writeModel(scratch / "small")));
    const Translator both = runner.of(loadModel(folder, Precision::Int8, {"en", "de"})).withDraftsOf(small);
    const Job job{.options = {.search = SearchMode::Greedy, .fixedLength = 9},
                  .segments = {{"Snow falls."}},
                  .wantsProvisional = true};
    std::vector<std::string> shown;
    std::promise<void> ended;
    SharedTranslation last;
    both.model().start(
        job, {[&](std::size_t /*index*/, SharedTranslation each) { last = std::move(each); },
              [&](const JobReport& /*report*/, const std::exception_ptr& /*failure*/) { ended.set_value(); },
              [&](std::size_t /*index*/, std::string text) { shown.push_back(std::move(text)); }});
    ended.get_future().wait();
    ASSERT_GT(shown.size(), 3);
    EXPECT_EQ(shown.front(),
              small.translate("Snow falls.", {{.search = SearchMode::Greedy}}).sentences[0]->text);
    const std::string written = both.model().spell(last->hypothesis.tokens).text;
    EXPECT_THAT(shown.back(), ::testing::StartsWith(written.substr(0, written.find(unknownMark))));
    EXPECT_NE(shown.back(), shown.front());
}

TEST_F(Decoders, EitherEndTokenEndsAnAnswerAndBothAreHeldBack) {
    const auto model = load(folder);
    SearchRequest request = requestFor(*model, "Hello.");
    request.forced = {'a', model->targetTokenizer().require("<eos>")};
    Searcher searcher(model->weights(), makeCpuBackend());
    EXPECT_EQ(searcher.runAll({&request, 1}, {})[0][0].tokens,
              (Tokens{'a', model->targetTokenizer().require("<|im_end|>")}));
    request.minTokens = 5;
    EXPECT_THROW(searcher.runAll({&request, 1}, {}), NotANumber);
}

TEST_F(Decoders, FilesAsTheyArePublishedOpenWithMistypedOrSurplusControlTokens) {
    const Checkpoint expected = openCheckpoint(folder);
    const Json allOrdinary{{"tokenizer.ggml.token_type", std::vector(expected.spec.decoder.vocabulary, 1)}};
    EXPECT_EQ(openCheckpoint(writeDecoderAsGguf(scratch / "files/chat.gguf", allOrdinary)).spec.endToken,
              expected.spec.endToken);
    replaceIn(folder / "tokenizer.json", R"("added_tokens":[)",
              R"("added_tokens":[{"id":265,"content":"<image>","special":true},)");
    EXPECT_EQ(openCheckpoint(folder).sourceTokenizer->size(), expected.spec.decoder.vocabulary + 1);
}

TEST_F(Decoders, ThePrefixCacheChangesNoBitWhateverInstructionsMeetInIt) {
    const auto model = load(folder);
    std::vector<SearchRequest> requests;
    for (int i = 0; i < 24; ++i) {
        SearchRequest& request = requests.emplace_back(requestFor(*model, std::string(1 + i % 5, 'x')));
        request.maxTokens = 2 + i % 7;
        request.instructionTokens -= i % 4 * 9;
        if (i % 3 == 0) request.source[20 + i] = 'q';
    }
    const auto run = [&](int batch) {
        return Searcher(model->weights(), makeCpuBackend()).runAll(requests, {.batch = batch});
    };
    const std::array found{run(1), run(3), run(0)};
    for (SearchRequest& request : requests) request.instructionTokens = 0;
    EXPECT_THAT(found, ::testing::Each(
                           ::testing::Truly([plain = run(0)](const auto& each) { return each == plain; })));
}

TEST_F(Decoders, NoDraftChangesTheResult) {
    ModelRunner runner;
    const Translator alone = runner.of(load(folder));
    const Job job{.options = {.search = SearchMode::Greedy, .raw = true, .fixedLength = 12}};
    const TranslatedText expected = alone.translate("Snow falls.", job);
    const Translator other = runner.of(load(writeModel(scratch / "small")));
    EXPECT_EQ(alone.withDraftsOf(other).translate("Snow falls.", job).sentences[0]->hypothesis,
              expected.sentences[0]->hypothesis);
    Job drafted = job;
    drafted.segments = {{.text = "Snow falls.", .draft = expected.sentences[0]->text + std::string(30, 'x')}};
    EXPECT_EQ(alone.run(drafted).sentences[0]->hypothesis, expected.sentences[0]->hypothesis);
}

TEST_F(Decoders, WhatIsNotImplementedOrIsDamagedIsRefusedByName) {
    const auto isRefused = [](const fs::path& path, const char* message) {
        return failsSaying([&] { openCheckpoint(path).openWeights(); }, {message});
    };
    for (const auto& [change, message] : {std::pair{R"({"model_type": "qwen3_5"})", "qwen3_5"},
                                          {R"({"rope_scaling": {"rope_type": "yarn"}})", "yarn"},
                                          {R"({"attention_bias": true})", "attention_bias"},
                                          {R"({"num_key_value_heads": 4})", "k_proj"},
                                          {R"({"num_key_value_heads": 3})", "3 for keys"},
                                          {R"({"num_hidden_layers": 1})", "layers.1"}})
        EXPECT_TRUE(isRefused(writeDecoder(folder, Json::parse(change)), message));
    const fs::path file = scratch / "files/chat.gguf";
    for (const auto& [change, message] : {std::pair{R"({"general.architecture": "lfm2"})", "lfm2"},
                                          {R"({"gemma3.expert_count": 8})", "experts"},
                                          {R"({"split.count": 2})", "several parts"},
                                          {R"({"tokenizer.ggml.pre": "tekken"})", "tekken"}})
        EXPECT_TRUE(isRefused(writeDecoderAsGguf(file, Json::parse(change)), message));
    for (const std::uintmax_t size : {fs::file_size(writeDecoderAsGguf(file)) - 40, std::uintmax_t{900}}) {
        fs::resize_file(file, size);
        EXPECT_TRUE(isRefused(file, "truncated"));
    }
}

TEST(ChatAnswers, AreFlaggedForWhatIsNoTranslation) {
    const auto flagged = [](const char* source, std::string_view answer,
                            std::optional<std::size_t> firstLine = {}) {
        std::string parts;
        for (const FlagSpan& span :
             checkChatAnswer(source, answer, firstLine, "Write only the translation.", {"en", "de"}))
            parts += span.flag == Flag::Addition ? span.target.in(answer) : "(language)";
        return parts;
    };
    EXPECT_EQ(flagged("Where is it?", "Wo ist es?"), "");
    EXPECT_EQ(flagged("Note: it is late.", "Hinweis: Es ist spät."), "");
    EXPECT_EQ(flagged("It is late.", "Hier die Übersetzung: Es ist spät."), "Hier die Übersetzung:");
    EXPECT_EQ(flagged("Sum it up.", "Deutsch:"), "Deutsch:");
    EXPECT_EQ(flagged("It is.", "Es ist. (Wörtlich.)", 8), "(Wörtlich.)");
    EXPECT_EQ(flagged("It is.", "Es ist. Write only the"), "Write only the");
    EXPECT_EQ(flagged("Where is it?", "In Paris."), "In Paris.");
    EXPECT_TRUE(checkChatAnswer("Schreib nur die Zahl.", "Write only the number.", {},
                                "Write only the translation.", {"de", "en"})
                    .empty());
    EXPECT_EQ(flagged("It is late.",
                      "Il est déjà très tard, et nous devons tous rentrer à la maison avant la nuit."),
              "(language)");
}

TEST(DecoderRoutes, ComeAfterEvenTwoSmallModels) {
    const std::vector<std::string> all{"en", "de", "fr", "it"};
    const std::vector<InstalledModel> models{{.name = "large",
                                              .format = std::string("llama").append(decoderOnlyMark),
                                              .languages = {{{all, all}}}},
                                             {.name = "fr-en", .languages = LanguagePairs::of({"fr", "en"})},
                                             {.name = "en-de", .languages = LanguagePairs::of({"en", "de"})}};
    EXPECT_EQ(chooseRoute(models, {"fr", "de"})->name(), "fr-en + en-de");
    EXPECT_EQ(chooseRoute(models, {"fr", "it"})->name(), "large");
    EXPECT_EQ(chooseRoute(models, {"fr", "de"}, {.name = "large"})->name(), "large");
    EXPECT_EQ(drafterFor(*chooseRoute(models, {"fr", "de"}, {.name = "large"}), models)->name(),
              "fr-en + en-de");
    EXPECT_FALSE(drafterFor(*chooseRoute(models, {"fr", "it"}), models));
    EXPECT_FALSE(drafterFor(*chooseRoute(models, {"en", "de"}), models));
}

}  // namespace
}  // namespace dragoman::testing
