#include <gmock/gmock.h>

#include <future>

#include "engine/remote/remote_model.h"
#include "engine/remote/translation_json.h"
#include "engine/remote/wire.h"
#include "tests/support/fake_triton.h"
#include "tests/support/fixtures.h"
#include "tests/support/tiny_decoder.h"
#include "tests/support/tiny_model.h"

namespace dragoman::testing {
namespace {

using ::testing::HasSubstr;

std::string numberedLines(int count) {
    std::string text;
    for (int i = 0; i < count; ++i) text += fmt::format("The fox number {} runs to the house.\n\n", i);
    return text;
}

Json everythingIn(const TranslatedText& result) {
    Json all;
    for (const SharedTranslation& sentence : result.sentences) all.push_back(jsonOf(*sentence));
    return all;
}

class Remote : public ::testing::Test {
protected:
    Translator local(const Direction& direction = {}) {
        return engine.load({{model, scratch / "cache", direction}});
    }
    Translator remote(const std::string& urls, const Direction& direction = {}, int timeout = 120) {
        ModelRequest request{.direction = direction, .connection = Connection::of({urls})};
        request.connection.timeoutSeconds = timeout;
        return engine.load({request});
    }

    ScratchFolder scratch;
    fs::path model = writeModel(scratch / "tiny");
    std::mutex mutex;
    std::string log;
    Engine engine{{.log = [this](const std::string& message) {
        const std::lock_guard lock(mutex);
        log += message;
    }}};
};

TEST(TritonAddress, ReadsWhatPeopleWrite) {
    const auto url = [](const std::string& text) { return TritonAddress::parse(text, "own").inferenceUrl(); };
    EXPECT_EQ(url("triton://gpu:9/m"), "http://gpu:9/v2/models/m/infer");
    EXPECT_EQ(url("triton://gpu/"), "http://gpu:8000/v2/models/own/infer");
    EXPECT_EQ(url("tritons://[::1]/mt/m"), "https://[::1]/mt/v2/models/m/infer");
    EXPECT_EQ(url("https://gpu:1/v2/models/m"), "https://gpu:1/v2/models/m/infer");
    for (const char* bad : {"gpu:8000/m", "triton://me:secret@gpu/m", "triton://gpu/../m", "triton://gpu/m?x",
                            "triton://gpu", "file:///m"})
        EXPECT_TRUE(failsSaying([&] { TritonAddress::parse(bad); }, {"no address"})) << bad;
}

TEST_F(Remote, GivesAllThatTheLocalModelGives) {
    const FakeTriton server(model);
    std::mt19937 random(1);
    const std::string text =
        numberedLines(40) + "It costs 1.250,50 or 3.100,25.\n\n" + awkwardText(random, 60);
    const auto glossary = std::make_shared<Glossary>(std::vector<Term>{{"fox", "Fuchs"}, {"house"}}, "en");
    for (const TranslationOptions& options :
         std::vector<TranslationOptions>{{},
                                         {.search = SearchMode::Beam, .beam = 3, .alternatives = 2},
                                         {.glossary = glossary},
                                         {.raw = true}}) {
        const std::string own = options.raw ? numberedLines(5) : text;
        EXPECT_EQ(everythingIn(remote(server.url()).translate(own, {options})),
                  everythingIn(local().translate(own, {options})));
    }
    const int sent = server.glossariesSent;
    remote(server.url()).translate(text, {{.glossary = glossary}});
    EXPECT_GT(sent, 0);
    EXPECT_EQ(server.glossariesSent, sent);
    EXPECT_EQ(remote(server.url()).model().pieceOf(17), local().model().pieceOf(17));
    EXPECT_EQ(remote(server.url()).info().aligns, local().info().aligns);
}

TEST_F(Remote, CarriesContextAndToneToALanguageModel) {
    model = writeDecoder(scratch / "decoder");
    const FakeTriton server(model);
    const Job job{{.context = 1, .formality = Formality::Formal}};
    const Json there = everythingIn(remote(server.url(), {"en", "de"}).translate("One. Two.", job));
    EXPECT_EQ(there, everythingIn(local({"en", "de"}).translate("One. Two.", job)));
    EXPECT_NE(there, everythingIn(local({"en", "de"}).translate("One. Two.")));
}

TEST_F(Remote, HasTheServerSplitWhatHasTooManyTokens) {
    const FakeTriton server(model);
    std::string text;
    for (int i = 0; i < 65; ++i) text += "zqxj, ";
    text += "end.";
    ASSERT_FALSE(local().model().fits(text));
    const auto whole = [&](const Translator& translator) {
        const TranslatedText result = translator.translate(text);
        return assemble(text, result.spans, result.sentences);
    };
    EXPECT_EQ(whole(remote(server.url())), whole(local()));
    const Job goingOn{.segments = {{.text = text, .typed = "Once only "}}};
    EXPECT_EQ(everythingIn(remote(server.url()).run(goingOn)), everythingIn(local().run(goingOn)));
}

TEST_F(Remote, SpreadsWorkAndGoesOnWhenAServerFails) {
    FakeTriton first(model);
    FakeTriton second(model);
    first.isFrozen = second.isFrozen = true;
    first.failsAfter = 2;
    const Translator both = remote(first.url() + "," + second.url());
    const std::string text = numberedLines(200);
    const Job job{{.search = SearchMode::Greedy, .batch = 4}};
    auto result = std::async(std::launch::async, [&] { return both.translate(text, job); });
    EXPECT_TRUE(
        eventually([&] { return first.inFlight + second.inFlight == 2 * Dispatcher::callsInFlight; }));
    first.isFrozen = second.isFrozen = false;
    EXPECT_EQ(everythingIn(result.get()), everythingIn(local().translate(text, job)));
    EXPECT_EQ(first.maxInFlight, Dispatcher::callsInFlight);
    EXPECT_EQ(second.maxInFlight, Dispatcher::callsInFlight);
    const std::lock_guard lock(mutex);
    EXPECT_THAT(log, HasSubstr(first.url() + " failed"));
}

TEST_F(Remote, StopsWithTheCauseAndWorksAgainLater) {
    FakeTriton server(model);
    const Translator translator = remote(server.url());
    server.failsAfter = 0;
    EXPECT_TRUE(failsSaying([&] { translator.translate("Hello."); }, {server.url(), "out of order"}));
    EXPECT_EQ(server.calls, 5);
    server.status = 401;
    EXPECT_TRUE(failsSaying([&] { translator.translate("Hello."); }, {"wants a token"}));
    server.status = 200;
    for (const char* body : {"<html>", R"({"outputs": [{"data": ["[]"]}]})"}) {
        server.body = body;
        EXPECT_TRUE(failsSaying([&] { translator.translate("Hello."); }, {"not that of Dragoman"}));
    }
    server.failsAfter = 1000;
    EXPECT_EQ(everythingIn(translator.translate("Hello.")), everythingIn(local().translate("Hello.")));
}

TEST_F(Remote, TakesNoAnswerFromAnotherModel) {
    const FakeTriton first(model);
    const FakeTriton other(model, {{"precision", "float32"}});
    const std::string urls = first.url() + "," + other.url();
    const TranslatedText result = remote(urls).translate(numberedLines(64));
    const auto isFrom = [&](const FakeTriton& server) {
        return everythingIn(result) == everythingIn(remote(server.url()).translate(numberedLines(64)));
    };
    EXPECT_NE(isFrom(first), isFrom(other));
    const Library library(Folders::under(scratch / "home"));
    EXPECT_TRUE(failsSaying([&] { connectModel(library, "big", Connection::of({urls}), {}); }, {"differ"}));
    EXPECT_TRUE(library.list().empty());
}

TEST_F(Remote, AModelOnAGpuIsNotTheOneOnACpu) {
    const auto revisionOn = [&](std::optional<int> gpu) {
        triton::ServedModel served(std::make_shared<Engine>(), model,
                                   {{"cache_folder", (scratch / "cache").string()}});
        try {
            served.addDevice(gpu);
        } catch (const Error&) {
            EXPECT_TRUE(gpu) << "only a card may be missing";
        }
        const std::string call = Json{{"version", wire::version}}.dump();
        return Json::parse(answersOf(served, {{{call}}, {{wire::callParameter, "describe"}}}).at(0).text)
            .at("revision");
    };
    EXPECT_EQ(revisionOn({}), revisionOn({}));
    EXPECT_NE(revisionOn({}), revisionOn(0));
}

TEST_F(Remote, CancelsAndTimesOutWhileAServerIsFrozen) {
    FakeTriton server(model);
    server.isFrozen = true;
    Job job;
    job.segments.resize(500, {"Hello."});
    JobHandle handle = remote(server.url()).submit(job);
    ASSERT_TRUE(eventually([&] { return server.inFlight > 0; }));
    handle.cancel();
    EXPECT_THROW(handle.wait(), Cancelled);
    EXPECT_TRUE(failsSaying([&] { remote(server.url(), {}, 1).translate("Hello."); }, {"timed out"}));
}

TEST_F(Remote, IsRoutedToOnlyByName) {
    const FakeTriton server(model);
    const Library library(Folders::under(scratch / "home"));
    connectModel(library, "big", Connection::of({server.url()}), {});
    std::vector<InstalledModel> models = library.list();
    models.push_back({.name = "small", .languages = LanguagePairs::of({"fr", "en"})});
    EXPECT_FALSE(chooseRoute(models, {"en", "de"}, {.preferred = {"big"}}));
    EXPECT_FALSE(chooseRoute(models, {"fr", "de"}, {"big"}));
    EXPECT_FALSE(chooseRoute(library.list(), {}));
    EXPECT_EQ(chooseRoute(models, {"en", "de"}, {"big"}).value_or(Route()).label(),
              "big on " + server.host());
}

TEST_F(Remote, KeepsTheTokenOffPlainHttp) {
    Connection connection = Connection::of({"triton://127.0.0.1:1/a", "tritons://127.0.0.1:1/a"});
    writeFile(connection.tokenFile = scratch / "token", "\xEF\xBB\xBFsecret\r\n");
    EXPECT_EQ(tokenFor(connection, connection.addresses[0]), "");
    EXPECT_EQ(tokenFor(connection, connection.addresses[1]), "secret");
    EXPECT_TRUE(
        failsSaying([&] { connectModel(Library(Folders::under(scratch / "home")), "a", connection, {}); },
                    {"only over HTTPS"}));
    writeFile(connection.tokenFile, "secret\r\nHost: other");
    EXPECT_TRUE(failsSaying([&] { tokenFor(connection, connection.addresses[1]); }, {"one word"}));
}

TEST_F(Remote, TheBackendTranslatesEachRowItsOwnWay) {
    model = writeModel(scratch / "m2m", {Family::M2m});
    const FakeTriton server(model, {{"source_language", "en"}, {"search", "greedy"}});
    const auto answers =
        answersOf(server.served(),
                  {{{"A fox. A dog."}, {"A fox.", {{"target_language", "French"}, {"search", "beam"}}}, {""}},
                   {{"target_language", "de"}}});
    const auto expected = [&](const std::string& text, const std::string& to, SearchMode search) {
        const TranslatedText result = local({"en", to}).translate(text, {{.search = search}});
        return assemble(text, result.spans, result.sentences);
    };
    EXPECT_EQ(answers.at(0).text, expected("A fox. A dog.", "de", SearchMode::Greedy));
    EXPECT_EQ(answers.at(1).text, expected("A fox.", "fr", SearchMode::Beam));
    EXPECT_LT(answers.at(1).score, 0);
    EXPECT_EQ(answers.at(2).text, "");
    EXPECT_TRUE(failsSaying([&] { answersOf(server.served(), {{{"A fox."}}}); }, {"target_language"}));
}

TEST_F(Remote, TheBackendRefusesWhatIsWrong) {
    const FakeTriton server(model);
    const auto refuses = [&](const std::string& text, const NamedValues& values, const std::string& part) {
        return failsSaying([&] { answersOf(server.served(), {{{text}}, values}); }, {part});
    };
    EXPECT_TRUE(refuses("\xFF", {}, "UTF-8"));
    EXPECT_TRUE(refuses("Hi", {{"target_language", "fr"}}, "does not translate"));
    EXPECT_TRUE(refuses("Hi", {{"beam", "33"}}, "from 1 to 32"));
    EXPECT_TRUE(refuses("Hi", {{"target", "de"}}, "no parameter"));
    EXPECT_TRUE(refuses("Hi", {{"glossary", "a,b"}}, "JSON object"));
    EXPECT_TRUE(refuses("{}", {{wire::callParameter, "translate"}}, "not one that Dragoman makes"));
    const Job empty;
    Json call = wire::describe(empty, {});
    call.update({{"version", wire::version}, {"from", "en"}, {"to", "de"}, {"glossary", ""}});
    const std::string deep = std::string(500'000, '[') + std::string(500'000, ']');
    EXPECT_TRUE(refuses(R"({"terms":)" + deep + "," + call.dump().substr(1),
                        {{wire::callParameter, "translate"}}, "not one that Dragoman makes"));
    EXPECT_TRUE(failsSaying([&] { FakeTriton(model, {{"treads", "2"}}); }, {"treads", "threads"}));
    const std::stop_source stop;
    stop.request_stop();
    EXPECT_THROW(answersOf(server.served(), {{{"Hi."}}}, stop.get_token()), Cancelled);
}

}  // namespace
}  // namespace dragoman::testing
