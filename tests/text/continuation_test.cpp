#include <gmock/gmock.h>

#include "engine/api/engine.h"
#include "tests/support/loaded_model.h"
#include "tests/support/tiny_decoder.h"

namespace dragoman::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

Translation continued(const Translator& translator, const std::string& source, const std::string& typed,
                      const TranslationOptions& options = {}) {
    return *translator.run({.options = options, .segments = {{.text = source, .typed = typed}}})
                .sentences.at(0);
}

/// On the published models of both families.
class Continuation : public ::testing::Test {
protected:
    void SetUp() override {
        SKIP_WITHOUT_TEST_DATA();
        SKIP_WITHOUT_REAL_MODEL();
        firefox = engine.load({requestOf("firefox-en-pt", {"en", "pt"})});
        t5 = engine.load({requestOf("t5-small", {"en", "de"})});
    }
    static ModelRequest requestOf(const std::string& name, const Direction& direction) {
        return {name == "t5-small" ? realModelFolders().models / name : modelFile(name),
                realModelFolders().cache, direction};
    }

    Engine engine;
    Translator firefox;
    Translator t5;
};

TEST_F(Continuation, TheRestAgreesWithThePersonsWords) {
    EXPECT_EQ(continued(firefox, "The house is beautiful.", "O lar ").text, "O lar é bonito.");
    EXPECT_THAT(continued(firefox, "The house is beautiful.", "A resid").text, StartsWith("A residência é "));
    EXPECT_EQ(continued(firefox, "The house is beautiful.", "A casa é linda.").text, "A casa é linda.");
    EXPECT_THAT(continued(t5, "I will call you tomorrow.", "Morgen ").text, StartsWith("Morgen werde ich"));
}

TEST_F(Continuation, ChoicesDifferInTheNextWordAndKeepTheirAlignment) {
    const Translation found = continued(firefox, "The car is very big.", "O ", {.alternatives = 4});
    EXPECT_EQ(found.text, "O carro é muito grande.");
    std::vector<std::string> words;
    for (const Alternative& each : found.alternatives) {
        EXPECT_THAT(each.text, StartsWith("O "));
        EXPECT_FALSE(each.whole->alignment.empty());
        words.push_back(each.text.substr(2, each.text.find(' ', 2) - 2));
    }
    EXPECT_THAT(words, AllOf(Contains("veículo"), Not(Contains("carro"))));
    EXPECT_EQ(std::set(words.begin(), words.end()).size(), words.size());
}

TEST_F(Continuation, SpansNumbersAndCapitalsHoldOnBothSidesOfThePerson) {
    const std::string link = "https://example.org/a/very/long/path?with=query&and=more";
    const std::string text =
        continued(firefox, "Open " + link + " and pay $1,250.50 today.", "Visite " + link + " e ").text;
    EXPECT_EQ(text.find(link), text.rfind(link));
    EXPECT_THAT(text, AllOf(StartsWith("Visite " + link + " e "), HasSubstr("1.250,50")));
    EXPECT_THAT(continued(firefox, "THE HOUSE IS VERY BIG.", "A MORADIA ").text, "A MORADIA É MUITO GRANDE.");
    // The model can write neither that letter nor the emoji, and two spaces are the person's affair.
    EXPECT_THAT(continued(t5, "Mr Novak is tired.", "Herr  Nowák 😀 ").text,
                AllOf(StartsWith("Herr  Nowák 😀 "), HasSubstr("müde")));
}

TEST_F(Continuation, ATermHoldsInTheRestButNotAgainstThePerson) {
    const TranslationOptions options{
        .glossary = std::make_shared<Glossary>(std::vector<Term>{{"car", "automóvel"}}, "en")};
    EXPECT_THAT(continued(firefox, "She bought a new car yesterday.", "Ontem ", options).text,
                HasSubstr("automóvel"));
    EXPECT_THAT(continued(firefox, "The car is very big.", "O veículo ", options).text,
                Not(HasSubstr("automóvel")));
}

TEST_F(Continuation, ATermThatLooksLikeCodeCanBeOverruledAndOneThatIsKeptIsAWholeWord) {
    const TranslationOptions options{
        .glossary =
            std::make_shared<Glossary>(std::vector<Term>{{"user_name", "nome_de_conta"}, {"Go", ""}}, "en")};
    EXPECT_THAT(continued(firefox, "The user_name is very long.", "O apelido é ", options).text,
                AllOf(StartsWith("O apelido é "), Not(HasSubstr("nome_de_conta"))));
    const Translation found = continued(firefox, "Google uses Go every day.", "O Google ", options);
    EXPECT_THAT(found.text, AllOf(StartsWith("O Google usa "), HasSubstr(" Go ")));
    EXPECT_TRUE(found.flags.empty());
}

TEST_F(Continuation, APivotTakesThePersonsWordsInItsLastLanguage) {
    const Translator pivot =
        engine.load({requestOf("firefox-pt-en", {"pt", "en"}), requestOf("t5-small", {"en", "de"})});
    EXPECT_EQ(continued(pivot, "A água está fria.", "Dieses ", {.alternatives = 2}).text,
              "Dieses Wasser ist kalt.");
}

TEST(AnyContinuation, StartsWithWhatWasTypedWhateverThatIs) {
    const ScratchFolder scratch;
    Engine engine;
    std::mt19937 random(3);
    for (const fs::path& folder : {writeModel(scratch / "small"), writeDecoder(scratch / "large")}) {
        const Translator translator = engine.load({{folder, scratch / "cache", {"en", "de"}}});
        for (int i = 0; i < 25; ++i) {
            const std::string typed = i == 0 ? std::string(5000, 'x') : awkwardText(random, i % 6);
            const Translation found = continued(
                translator, i % 5 == 4 ? "12" : "The fox sees www.example.org.", typed, {.alternatives = 2});
            EXPECT_THAT(found.text, StartsWith(typed));
            for (const Link& link : found.alignment) EXPECT_LE(link.target.end, found.text.size());
            for (const Alternative& other : found.alternatives) EXPECT_THAT(other.text, StartsWith(typed));
        }
    }
}

}  // namespace
}  // namespace dragoman::testing
