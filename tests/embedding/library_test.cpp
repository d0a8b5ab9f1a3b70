#include <fmt/format.h>
#include <gmock/gmock.h>

#include <clocale>
#include <csignal>

#include "engine/support/json_file.h"
#include "tests/support/fixtures.h"
#include "tests/support/tiny_model.h"
// Last, since it too has a class named Error.
#include <dragoman/dragoman.hpp>

namespace dragoman::testing {
namespace {

class Embedding : public ::testing::Test {
protected:
    v1::Translator open() const { return {engine, {.model = model.c_str(), .device = "cpu"}}; }

    void commandLine(const std::string& arguments) const {
        runIn(scratch.path(), fmt::format("DRAGOMAN_HOME=home CUDA_VISIBLE_DEVICES= '{}/bin/dragoman-cli' {}",
                                          BUILD_PATH, arguments));
    }

    static dragoman_status statusOf(const std::function<void()>& work) {
        try {
            work();
            return DRAGOMAN_OK;
        } catch (const v1::Error& error) {
            return error.status();
        }
    }

    ScratchFolder scratch;
    fs::path model = writeModel(scratch / "tiny");
    fs::path home = scratch / "home";
    v1::Engine engine{{.home = home.c_str()}};
};

TEST_F(Embedding, GivesWhatTheCommandLineGives) {
    const std::string text = "The fox runs.  It has 3 legs.";
    const v1::Result result = open().translate({"", text}, {.beam = 2});
    writeFile(scratch / "a.txt", text);
    commandLine("translate -m tiny --beam 2 a.txt -o right.txt");
    commandLine("translate -m tiny --beam 2 a.txt -o - --json | tail -n 1 >second.json");
    const Json right = Json::parse(contentOf(scratch / "second.json"));
    EXPECT_EQ(result.items.at(0).text, "");
    EXPECT_EQ(result.items.at(1).text, contentOf(scratch / "right.txt"));
    const v1::Sentence& second = result.items[1].sentences.at(1);
    EXPECT_EQ(second.source, "It has 3 legs.");
    EXPECT_EQ(second.score, right["score"].get<double>());
    EXPECT_EQ(second.flags,
              fmt::format("{}", fmt::join(right["flags"].get<std::vector<std::string>>(), ",")));
}

TEST_F(Embedding, AlignsWithAPublishedModel) {
    SKIP_WITHOUT_TEST_DATA();
    model = modelFile("firefox-en-pt");
    const v1::Sentence sentence = open().translate({"Maria sees the red house."}).items.at(0).sentences.at(0);
    std::map<std::string, std::string> sources;
    for (const dragoman_link& link : sentence.links)
        sources[sentence.text.substr(link.target_begin, link.target_end - link.target_begin)] =
            sentence.source.substr(link.source_begin, link.source_end - link.source_begin);
    EXPECT_EQ(sources["vê"], "sees");
}

TEST_F(Embedding, OpensALanguagePairAndNamesEachFailure) {
    EXPECT_EQ(statusOf([&] { v1::Translator(engine, "en", "de"); }), DRAGOMAN_NO_ROUTE);
    commandLine("models import tiny");
    const v1::Translator translator(engine, "English", "deu");
    EXPECT_EQ(translator.name() + translator.from() + translator.to(), "tinyende");
    EXPECT_EQ(statusOf([&] { translator.translate({"Fine.", "\xFF"}); }), DRAGOMAN_BAD_INPUT);
    EXPECT_THAT(dragoman_last_error(), ::testing::HasSubstr("text 2"));
    EXPECT_EQ(statusOf([&] { translator.translate({"Hi."}, {.search = "fast"}); }), DRAGOMAN_BAD_INPUT);
    EXPECT_EQ(statusOf([&] { v1::Translator(engine, {.model = "absent"}); }), DRAGOMAN_FAILED);
    model = writeModel(scratch / "many", {Family::M2m});
    EXPECT_EQ(statusOf([&] { open(); }), DRAGOMAN_NO_ROUTE);
    dragoman_result* result = nullptr;
    EXPECT_EQ(dragoman_translate(nullptr, nullptr, 0, nullptr, &result), DRAGOMAN_BAD_INPUT);
    EXPECT_EQ(dragoman_result_text(result, 0), nullptr);
}

TEST_F(Embedding, TakesOptionsOfEarlierAndLaterReleases) {
    struct {
        dragoman_engine_options known;
        std::size_t added;
    } later{{.size = sizeof later, .home = home.c_str()}, 0};
    const auto statusWith = [](const dragoman_engine_options& options) {
        dragoman_engine* own = nullptr;
        const dragoman_status status = dragoman_engine_open(&options, &own);
        dragoman_engine_close(own);
        return status;
    };
    EXPECT_EQ(statusWith(later.known), DRAGOMAN_OK);
    later.added = 1;
    EXPECT_EQ(statusWith(later.known), DRAGOMAN_BAD_INPUT);
    EXPECT_EQ(statusWith({.size = offsetof(dragoman_engine_options, memory_bytes), .home = home.c_str()}),
              DRAGOMAN_OK);
    EXPECT_EQ(statusWith({.home = home.c_str()}), DRAGOMAN_BAD_INPUT);
}

TEST_F(Embedding, CallsBackOnceEvenAfterItsHandlesAreClosed) {
    std::vector<dragoman_status> statuses;
    const auto note = [&](const v1::Result& result, const v1::Error* error) {
        statuses.push_back(error != nullptr ? error->status() : DRAGOMAN_OK);
        EXPECT_EQ(result.items.size(), error != nullptr ? 0 : 1);
    };
    std::vector<std::string> many;
    while (many.size() < 50'000) many.push_back(fmt::format("The fox number {} runs.", many.size()));
    open().start(many, note).cancel();
    {
        const v1::Job job = v1::Translator(v1::Engine({.home = home.c_str()}), {.model = model.c_str()})
                                .start({"Hello."}, note);
    }
    EXPECT_THAT(statuses, ::testing::ElementsAre(DRAGOMAN_CANCELLED, DRAGOMAN_OK));
}

TEST_F(Embedding, TranslatesADocumentAndReplacesNothingUnasked) {
    const std::string source = scratch / "a.html";
    const std::string target = scratch / "b.html";
    writeFile(source, "<h1>A fox.</h1><p>It runs. It sleeps.</p>");
    const v1::Result result = open().translateDocument(source, target);
    EXPECT_EQ(result.items.at(1).sentences.at(1).source, "It sleeps.");
    EXPECT_THAT(contentOf(target), ::testing::StartsWith("<h1>" + result.items[0].text.substr(0, 3)));
    EXPECT_EQ(statusOf([&] { open().translateDocument(source, target); }), DRAGOMAN_FAILED);
    EXPECT_EQ(statusOf([&] { open().translateDocument(source, target, {.overwrite = 1}); }), DRAGOMAN_OK);
    EXPECT_EQ(statusOf([&] { open().translateDocument(source, scratch / "b.docx"); }), DRAGOMAN_BAD_INPUT);
    EXPECT_FALSE(fs::exists(home / "cache/sentences.sqlite"));
}

TEST_F(Embedding, LeavesSignalsAndTheLocaleAlone) {
    const auto stateOfProcess = [] {
        std::string state = std::setlocale(LC_ALL, nullptr);
        for (const int signal : {SIGBUS, SIGXFSZ, SIGPIPE, SIGINT, SIGTERM, SIGCHLD}) {
            struct sigaction action {};
            sigaction(signal, nullptr, &action);
            state += fmt::format(" {}", reinterpret_cast<void*>(action.sa_handler));
        }
        return state;
    };
    const std::string before = stateOfProcess();
    open().translate({"Hello."});
    EXPECT_EQ(stateOfProcess(), before);
}

TEST_F(Embedding, ExportsOnlyWhatItPromises) {
    const auto exportsOf = [&](const std::string& library) {
        runIn(scratch.path(), fmt::format("nm -D --defined-only --format=just-symbols '{}/bin/{}' | sed "
                                          "'s/@.*//' | LC_ALL=C sort | xargs >names",
                                          BUILD_PATH, library));
        return contentOf(scratch / "names");
    };
    // Names may be added here, but never taken away.
    EXPECT_EQ(
        exportsOf("libdragoman.so.1"),
        "DRAGOMAN_1 dragoman_engine_close dragoman_engine_open dragoman_job_cancel dragoman_job_close "
        "dragoman_last_error dragoman_result_close dragoman_result_count dragoman_result_notice "
        "dragoman_result_sentence dragoman_result_sentence_count dragoman_result_text dragoman_start "
        "dragoman_start_document dragoman_translate dragoman_translate_document dragoman_translator_close "
        "dragoman_translator_from dragoman_translator_name dragoman_translator_open dragoman_translator_to "
        "dragoman_version\n");
    EXPECT_EQ(exportsOf("libtriton_dragoman.so"),
              "TRITONBACKEND_Initialize TRITONBACKEND_ModelFinalize TRITONBACKEND_ModelInitialize "
              "TRITONBACKEND_ModelInstanceExecute TRITONBACKEND_ModelInstanceFinalize "
              "TRITONBACKEND_ModelInstanceInitialize\n");
}

TEST_F(Embedding, TheExamplesOfTheDocsBuildAgainstAnInstallationAndRun) {
    if (environment({"DRAGOMAN_TEST_HOME"}).empty() || IS_SANITIZED)
        GTEST_SKIP() << "it needs t5-small, and no sanitizer";
    runIn(scratch.path(),
          fmt::format("for part in library development; do cmake --install '{}' --prefix prefix --component "
                      "$part; done >/dev/null && "
                      "DRAGOMAN_HOME=$DRAGOMAN_TEST_HOME '{}/tests/embedding/examples' \"$PWD/prefix\"",
                      BUILD_PATH, SOURCE_PATH));
    EXPECT_EQ(contentOf(scratch / "translations"),
              "Das Haus ist wunderbar.\nDas Haus ist wunderbar.\nDas Haus ist wunderbar.\n");
}

}  // namespace
}  // namespace dragoman::testing
