#include "engine/bitext/glossary_files.h"
#include "tests/server/server_fixture.h"

namespace dragoman::testing {
namespace {

using ::testing::HasSubstr;

const std::string english = "The weather is lovely today, and we are all going down to the river.";
const std::string french =
    "Il fait très beau aujourd'hui, et nous allons tous nous promener au bord de la rivière.";
const std::string russian = "Сегодня прекрасная погода, и мы все идём гулять к реке.";

class Libre : public Served {
protected:
    Libre() { start(); }
};

TEST_F(Libre, ReadsJsonFormsAndTheQueryAlike) {
    const std::string right = expected("Rock & roll, 1+1 é.\n\nMore.");
    const std::string form = "q=Rock+%26+roll%2C+1%2B1+%C3%A9.%0D%0A%0AMore.&source=EN&target=de";
    const std::string part = "--b\r\nContent-Disposition: form-data; name=";
    const std::string parts = part + "\"q\"\r\n\r\nRock & roll, 1+1 é.\r\n\r\nMore.\r\n" + part +
                              "source\r\n\r\nen\r\n" + part + "\"target\"\r\n\r\nde\r\n--b--\r\n";
    for (const std::string& request :
         {jsonRequest("/translate", intoGerman("Rock & roll, 1+1 é.\n\nMore.")),
          httpRequest("POST /translate", form),
          "POST //translate/?" + form + " HTTP/1.1\r\nHost: localhost\r\n\r\n",
          httpRequest("POST /translate", parts, "Content-Type: multipart/form-data; boundary=\"b\"\r\n")}) {
        const Json answer = ask(request).json();
        EXPECT_EQ(answer["translatedText"], right) << request;
        EXPECT_EQ(answer["model"], "en-de");
        EXPECT_FALSE(answer.contains("detectedLanguage") || answer.contains("alternatives"));
    }
}

TEST_F(Libre, ABatchGivesLists) {
    const Json answer =
        post("/translate", intoGerman({english, "", "🙂"}, {{"source", "auto"}, {"alternatives", 2}}))
            .json();
    EXPECT_EQ(answer["translatedText"].size(), 3);
    EXPECT_EQ(answer["translatedText"][1], "");
    EXPECT_EQ(answer["translatedText"][2], "🙂");
    EXPECT_EQ(answer["detectedLanguage"], Json(3, {{"confidence", 90}, {"language", "en"}}));
    EXPECT_EQ(answer["alternatives"][2], Json::array());
    EXPECT_EQ(answer["flags"][2], Json::array());
}

TEST_F(Libre, FlagsNameTheirSentences) {
    const Json answer = post("/translate", intoGerman(french)).json();
    EXPECT_THAT(answer["flags"].dump(), HasSubstr("wrong-language"));
    EXPECT_EQ(answer["flaggedSentences"].at(0)["source"], french);
}

TEST_F(Libre, HtmlKeepsItsMarkup) {
    const std::string text =
        post("/translate", intoGerman("<p id=a>Good day.</p><code>x &lt; y</code>", {{"format", "html"}}))
            .json()["translatedText"];
    EXPECT_TRUE(text.starts_with("<p id=a>") && text.ends_with("</p><code>x &lt; y</code>")) << text;
    EXPECT_THAT(text, ::testing::Not(HasSubstr("Good day")));
}

TEST_F(Libre, EachTextOfABatchHasItsOwnLanguage) {
    const std::string german = "Das Haus ist wunderbar und ich mag es sehr, weil es so alt ist.";
    const Json mostlyGerman =
        post("/translate", intoGerman({german, "Good morning."}, {{"source", "auto"}})).json();
    EXPECT_EQ(mostlyGerman["translatedText"], Json::array({german, expected("Good morning.")}));
    EXPECT_EQ(mostlyGerman["model"], "en-de");
    for (const char* brief : {"Wo ist der Bahnhof?", "Das ist gut"})
        EXPECT_EQ(post("/translate", intoGerman(brief, {{"source", "auto"}})).json()["translatedText"],
                  brief);
}

TEST_F(Libre, ATextInAnotherLanguageIsNotGuessedAt) {
    EXPECT_TRUE(
        isRefused(post("/translate", intoGerman(russian, {{"source", "auto"}})), 400, "looks like Russian"));
    const Json same = post("/translate", intoGerman(french, {{"source", "auto"}, {"target", "fr"}})).json();
    EXPECT_EQ(same["translatedText"], french) << same;
    EXPECT_EQ(post("/detect", {{"q", russian}}).json(),
              Json::parse(R"([{"confidence": 90, "language": "ru"}])"));
    EXPECT_EQ(post("/detect", {{"q", "123"}}).json(),
              Json::parse(R"([{"confidence": 0, "language": "en"}])"));
}

TEST_F(Libre, ErrorsNameTheField) {
    const std::vector<std::pair<Json, std::string>> cases{
        {{{"q", ""}}, "missing or empty"},
        {{{"q", Json::array()}}, "missing or empty"},
        {{{"q", 5}}, "must be a string"},
        {{{"q", Json::array({"a", 5})}}, "list of strings"},
        {{{"q", std::string("a\0b", 3)}}, "text 1 is not valid UTF-8, or holds a NUL"},
        {{{"q", Json(server::maxTexts + 1, "a")}}, "more than 10000 texts"},
        {{{"source", nullptr}}, "source"},
        {{{"target", "klingonish"}}, "not a language"},
        {{{"target", "ja"}}, "English into Japanese"},
        {{{"format", "pdf"}}, "text or html"},
        {{{"alternatives", 11}}, "from 0 to 10"},
        {{{"alternatives", 1.5}}, "whole number"},
        {{{"model", "/etc"}}, "no model named"}};
    for (const auto& [change, message] : cases)
        EXPECT_TRUE(isRefused(post("/translate", intoGerman("Hello.", change)), 400, message));
    EXPECT_TRUE(isRefused(post("/translate", Json::array()), 400, "not a JSON object"));
    EXPECT_TRUE(
        isRefused(ask(httpRequest("POST /translate", "{\"q\":" + std::string(100000, '['))), 400, "nested"));
    EXPECT_TRUE(isRefused(ask(httpRequest("POST /translate", "q=%FF&source=en&target=de")), 400, "UTF-8"));
    EXPECT_TRUE(
        isRefused(ask(httpRequest("POST /translate", "q=a&q=b&source=en&target=de")), 400, "more than once"));
    EXPECT_TRUE(isRefused(get("/translate"), 405, "POST"));
    EXPECT_TRUE(isRefused(get("/nothing"), 404, "/spec"));
}

TEST_F(Libre, EachRouteOfTheSpecAnswers) {
    const Json spec = get("/spec").json();
    EXPECT_EQ(spec["info"]["title"], "LibreTranslate");
    for (const auto& [path, methods] : spec["paths"].items()) {
        const std::string target = fmt::format(fmt::runtime(path), fmt::arg("name", "en-de"));
        EXPECT_EQ((methods.contains("get") ? get(target) : post(target, intoGerman("Hi."))).status, 200)
            << path;
    }
    EXPECT_EQ(get("/frontend/settings").json()["language"]["target"]["code"], "de");
}

TEST_F(Served, TwoModelsGoThroughEnglish) {
    models.push_back(modelFor("zh", "en"));
    start();
    EXPECT_EQ(get("/languages").json(), Json::parse(R"([{"code": "en", "name": "English", "targets": ["de"]},
        {"code": "zh-Hans", "name": "Chinese", "targets": ["en", "de"]}, {"code": "de", "name": "German", "targets": []}])"));
    const Json answer = post("/translate", intoGerman("你好。", {{"source", "zh-Hans"}})).json();
    EXPECT_EQ(answer["model"], "zh-en + en-de");
    EXPECT_EQ(post("/translate", intoGerman("你好。", {{"source", "zh"}, {"model", answer["model"]}})).json(),
              answer);
    EXPECT_TRUE(isRefused(post("/translate", intoGerman("Hi.", {{"model", "zh-en"}})), 400,
                          "zh-en does not translate"));
}

TEST_F(Served, TheLowestRankIsTakenUnlessAModelIsNamed) {
    models.push_back(models.front());
    models[0].rank = 1;
    models[1].rank = 0;
    models[1].model.name = "with-terms";
    models[1].usesSavedGlossary = true;
    saveTerms(folders, {"en", "de"}, {{"river", "Fluss"}});
    start();
    EXPECT_THAT(post("/translate", intoGerman(english)).json()["translatedText"].dump(), HasSubstr("Fluss"));
    EXPECT_EQ(post("/translate", intoGerman(english, {{"model", "en-de"}})).json()["translatedText"],
              expected(english));
}

TEST_F(Served, MicrosoftDetectsEachItemAndTakesSeveralTargets) {
    models.insert(models.end(), {modelFor("fr", "de"), modelFor("fr", "en")});
    start();
    const Json body = Json::array({{{"Text", english}}, {{"text", french}}});
    const Json answer = post("/translate?api-version=3.0&to=de&to=EN", body).json();
    EXPECT_EQ(answer[0]["detectedLanguage"], (Json{{"language", "en"}, {"score", 0.9}})) << answer;
    EXPECT_EQ(answer[1]["detectedLanguage"]["language"], "fr");
    EXPECT_EQ(answer[0]["translations"][0]["text"], expected(english));
    EXPECT_EQ(answer[0]["translations"][1]["text"], english);
    EXPECT_EQ(answer[1]["translations"][0]["text"], expected(french, 1));
    EXPECT_EQ(answer[1]["translations"][1]["to"], "EN");
    EXPECT_EQ(post("/translator/text/v3.0/translate?api-version=3.0&to=de,EN", body).json(), answer);
    EXPECT_FALSE(
        post("/translate?api-version=3.0&from=en&to=de", body).json()[0].contains("detectedLanguage"));
    EXPECT_EQ(post("/detect?api-version=3.0", body).json()[1]["language"], "fr");
    EXPECT_EQ(get("/languages?api-version=3.0&scope=translation").json()["translation"]["de"],
              (Json{{"name", "German"}, {"nativeName", "Deutsch"}, {"dir", "ltr"}}));
}

TEST_F(Served, MicrosoftsErrorsHaveCodes) {
    start();
    const Json body = Json::array({{{"text", "Hi."}}});
    const auto codeOf = [&](const std::string& query, const Json& sent) {
        return post("/translate?" + query, sent).json()["error"]["code"];
    };
    EXPECT_EQ(codeOf("api-version=2.0&to=de", body), 400021);
    EXPECT_EQ(codeOf("api-version=3.0", body), 400036);
    EXPECT_EQ(codeOf("api-version=3.0&to=de&from=!", body), 400035);
    EXPECT_EQ(codeOf("api-version=3.0&to=de&textType=rtf", body), 400071);
    EXPECT_EQ(codeOf("api-version=3.0&to=de", Json::array({"Hi."})), 400005);
    EXPECT_EQ(codeOf("api-version=3.0&to=de&profanityAction=Deleted", body), 400000);
}

TEST_F(Served, ARealModelGivesAlternativesAndPlacesBold) {
    SKIP_WITHOUT_REAL_MODEL();
    models = {server::servedModelNamed("t5-small", {.request = {.cacheFolder = realModelFolders().cache}},
                                       realModelFolders())};
    start();
    const Json answer =
        post("/translate", intoGerman("The house is wonderful.", {{"alternatives", 2}})).json();
    EXPECT_EQ(answer["translatedText"], "Das Haus ist wunderbar.");
    EXPECT_THAT(answer["alternatives"].get<std::vector<std::string>>(),
                ::testing::AllOf(::testing::Not(::testing::IsEmpty()),
                                 ::testing::Each(::testing::Ne("Das Haus ist wunderbar."))));
    EXPECT_EQ(post("/translate", intoGerman("The <b>house</b> is wonderful.", {{"format", "html"}}))
                  .json()["translatedText"],
              "Das <b>Haus</b> ist wunderbar.");
}

TEST_F(Served, MicrosoftsOwnExamplesMayHaveSingleQuotes) {
    start();
    const Answer answer = ask(httpRequest("POST /translate?api-version=3.0&from=en&to=de",
                                          R"([{'Text':'It\'s "here"'}, {"Text": "It's"}])",
                                          "Content-Type: application/json\r\n"));
    EXPECT_EQ(answer.json()[0]["translations"][0]["text"], expected("It's \"here\""));
    EXPECT_EQ(answer.json()[1]["translations"][0]["text"], expected("It's"));
}

}  // namespace
}  // namespace dragoman::testing
