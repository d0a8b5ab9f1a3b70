#include <gmock/gmock.h>

#include "engine/api/engine.h"
#include "engine/metrics/chrf.h"
#include "tests/support/loaded_model.h"

namespace dragoman::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

/// Mozilla's published models between English and Portuguese.
class Firefox : public ::testing::Test {
protected:
    void SetUp() override {
        SKIP_WITHOUT_TEST_DATA();
        SKIP_WITHOUT_REAL_MODEL();
        intoPortuguese = engine.load({requestOf("en", "pt")});
        intoEnglish = engine.load({requestOf("pt", "en")});
    }

    /// With the names of its flags after it.
    std::string translated(const Translator& translator, const std::string& text,
                           const TranslationOptions& options = {}) {
        const TranslatedText result = translator.translate(text, {options});
        std::string all = assemble(text, result.spans, result.sentences);
        for (const SharedTranslation& sentence : result.sentences)
            for (const Flag flag : sentence->flags) all += fmt::format(" <{}>", nameOf(flag));
        return all;
    }

    /// The chrF of 200 lines of news, and the share of their sentences that is flagged.
    std::pair<double, double> figuresOf(const Translator& translator, const std::string& from,
                                        const std::string& to) {
        const std::vector<std::string> lines = newsLines(from, 200);
        std::vector<std::string> texts;
        double flagged = 0;
        for (const std::string& line : lines) {
            const TranslatedText result = translator.translate(line);
            texts.push_back(assemble(line, result.spans, result.sentences));
            flagged +=
                std::ranges::any_of(result.sentences, [](const auto& each) { return !each->flags.empty(); })
                    ? 1
                    : 0;
        }
        return {chrf(texts, newsLines(to, 200)), flagged / static_cast<double>(lines.size())};
    }

    static ModelRequest requestOf(const std::string& from, const std::string& to) {
        return {modelFile(fmt::format("firefox-{}-{}", from, to)), realModelFolders().cache, {from, to}};
    }

    Engine engine;
    Translator intoPortuguese;
    Translator intoEnglish;
};

TEST_F(Firefox, TranslatesNewsBothWaysWithFewFlags) {
    for (const auto& [score, flagged] :
         {figuresOf(intoPortuguese, "eng", "por-BR"), figuresOf(intoEnglish, "por-BR", "eng")}) {
        EXPECT_GT(score, 59);
        EXPECT_LE(flagged, 0.04);
    }
    EXPECT_FALSE(Model::load(requestOf("en", "pt"))->calibration().gainsByBeam());
    EXPECT_TRUE(loadRealModel()->calibration().gainsByBeam());
}

TEST_F(Firefox, PivotsFromPortugueseIntoGerman) {
    const Translator pivot =
        engine.load({requestOf("pt", "en"),
                     {realModelFolders().models / "t5-small", realModelFolders().cache, {"en", "de"}}});
    EXPECT_GT(figuresOf(pivot, "por-BR", "deu").first, 48);
    EXPECT_THAT(translated(pivot, "O pacote pesa 2,125 kg e custa R$ 1.250,50."),
                AllOf(HasSubstr("2,125 kg"), HasSubstr("1.250,50")));
}

TEST_F(Firefox, KeepsValuesUnitsAndTimes) {
    for (const auto& [source, right] : {std::pair{"It costs $1,250.50.", "1\\.250,50"},
                                        {"Take 2.5 mg.", "2,5 mg"},
                                        {"The balance is $-35.", "-35"},
                                        {"There are 2^32 values.", " 2\\^32"},
                                        {"The hotel is 3 miles from the airport.", "3 milhas"},
                                        {"The baby weighs 8 pounds.", "8 libras"},
                                        {"It costs £500.", "£ ?500|500 libras"},
                                        {"The store closes at 12:30 AM.", " 0[:h]30"},
                                        {"They spent £2.8bn.", "2,8"},
                                        {"It is from the 19th century.", "século (XIX|19)\\.$"}})
        EXPECT_THAT(translated(intoPortuguese, source),
                    AllOf(ContainsRegex(right), Not(HasSubstr("<number>"))));
    EXPECT_THAT(translated(intoEnglish, "A estrada tem 2,125 km."), HasSubstr("2.125 km"));
    EXPECT_THAT(translated(intoPortuguese, "It is due on 03/04/2024."),
                AllOf(HasSubstr("03/04/2024"), HasSubstr("<number>")));
    EXPECT_THAT(translated(intoPortuguese, "Soup ........ 14.95"), HasSubstr("........ 14,95"));
    EXPECT_EQ(translated(intoPortuguese, "Price\t1,250.50\n88.00"), "Preço\t1.250,50\n88.00");
}

TEST_F(Firefox, LeavesNamesAloneAndInventsNothing) {
    for (const char* name :
         {"Boston", "Houston", "John Smith", "Laura White", "Las Vegas", "Goldman Sachs", "Susan", "IT"})
        EXPECT_EQ(translated(intoPortuguese, name), name);
    EXPECT_THAT(translated(intoPortuguese, "Grilled Salmon"), HasSubstr("Salmão"));
    EXPECT_EQ(translated(intoPortuguese, "London"), "Londres");
    EXPECT_EQ(translated(intoPortuguese, "Thank you"), "Obrigado");
    EXPECT_THAT(translated(intoPortuguese, "Thanks,"), ContainsRegex("^Obrigado,( <low-confidence>)?$"));
    EXPECT_EQ(translated(intoPortuguese, "Yes\n\nSummary"), "Sim\n\nResumo");
    EXPECT_THAT(translated(intoPortuguese, "Thank you", {.search = SearchMode::Greedy}),
                HasSubstr("<addition>"));
}

TEST_F(Firefox, TakesNoOrdinaryWordForAName) {
    EXPECT_EQ(translated(intoPortuguese, "Hello"), "Olá");
    EXPECT_EQ(translated(intoPortuguese, "Hello."), "Olá.");
    EXPECT_THAT(translated(intoPortuguese, "Paste"), Not("Paste")) << "neither translated nor flagged";
    EXPECT_EQ(translated(intoEnglish, "Oliveira"), "Oliveira");
}

TEST_F(Firefox, CopiesPortugueseAndTranslatesWhatQuotesIt) {
    EXPECT_EQ(translated(intoPortuguese, "Qual é o preço?"), "Qual é o preço? <wrong-language>");
    EXPECT_EQ(translated(intoPortuguese, "She smiled and said \"muito obrigada pela ajuda\" before leaving."),
              "Ela sorriu e disse \"muito obrigada pela ajuda\" antes de sair.");
}

TEST_F(Firefox, PutsANounOfTheGlossaryOnlyWhereANounFits) {
    const TranslationOptions options{
        .glossary = std::make_shared<Glossary>(
            std::vector<Term>{{"claim", "sinistro"}, {"widget", "traquitana"}}, "en")};
    EXPECT_EQ(translated(intoPortuguese, "The claim was rejected.", options), "O sinistro foi rejeitado.");
    EXPECT_THAT(translated(intoPortuguese, "Drag the widget to the left.", options), HasSubstr("traquitana"));
    for (const char* text : {"They claim that the car was stolen.", "Claim your refund today.",
                             "Most drivers claim that the car was stolen."})
        EXPECT_THAT(translated(intoPortuguese, text, options),
                    AllOf(Not(HasSubstr("sinistro")), HasSubstr("<glossary>")));
}

}  // namespace
}  // namespace dragoman::testing
