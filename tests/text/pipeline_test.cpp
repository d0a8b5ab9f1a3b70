#include <gmock/gmock.h>

#include "engine/api/translator.h"
#include "engine/sentence/model_input.h"
#include "engine/support/json_file.h"
#include "engine/text/protected_spans.h"
#include "engine/text/unicode.h"
#include "tests/support/loaded_model.h"
#include "tests/support/text_cases.h"

namespace dragoman::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

std::size_t countOf(std::string_view part, std::string_view text) {
    std::size_t count = 0;
    for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + part.size()))
        ++count;
    return count;
}

std::string textOf(const TextJob& job) {
    const TranslatedText result = ModelRunner().translate(job);
    return assemble(job.text, result.spans, result.sentences);
}

/// Seeded weights write nonsense, so whatever holds with them does not depend on a model's good will.
class AnyModel : public ::testing::TestWithParam<Family> {
protected:
    ScratchFolder scratch;
    std::shared_ptr<const Model> model = loadModel(writeModel(scratch / "model", {GetParam()}));
    ModelRunner runner;
    std::mt19937 random{11};
};

TEST_P(AnyModel, GivesBackEachProtectedSpanAndTermOnce) {
    const std::vector<std::string> spans{"https://a.org/x?y=1",
                                         "anna@b.de",
                                         "{user}",
                                         "👍🏽",
                                         "9876543210",
                                         "図書館",
                                         "</s>",
                                         "~/a_b",
                                         "Acme"};
    const auto glossary =
        std::make_shared<Glossary>(std::vector<Term>{{"Acme", ""}, {"bridge", "Überbrückung"}}, "en");
    for (int round = 0; round < 30; ++round) {
        std::vector<std::string> chosen = spans;
        std::ranges::shuffle(chosen, random);
        chosen.resize(1 + round % spans.size());
        std::string text = "The bridge";
        for (const std::string& span : chosen) text += (random() % 2 == 0 ? " and " : ", see (") + span;
        const TextJob job{model, text + " now.", {.alternatives = round % 3, .glossary = glossary}};
        const TranslatedText result = runner.translate(job);
        const std::string output = assemble(job.text, result.spans, result.sentences);
        chosen.emplace_back("Überbrückung");
        for (const std::string& span : chosen)
            ASSERT_EQ(countOf(span, output), 1) << span << " in " << output;
    }
}

TEST_P(AnyModel, TakesAnyUnicodeAndWritesNoUnknownMark) {
    for (int round = 0; round < 120; ++round) {
        const TextJob job{model,
                          awkwardText(random, 1 + round % 40),
                          {.search = round % 4 == 0 ? SearchMode::Auto : SearchMode::Greedy}};
        const TranslatedText result = runner.translate(job);
        for (std::size_t i = 0; i < result.spans.size(); ++i) {
            const std::string_view source = result.spans[i].in(job.text);
            const std::string& text = result.sentences[i]->text;
            ASSERT_TRUE(isUtf8(text)) << source;
            ASSERT_EQ(countOf(unknownMark, text), countOf(unknownMark, source)) << source;
            for (const TextSpan& span : findProtectedSpans(source))
                ASSERT_THAT(text, HasSubstr(std::string(span.in(source)))) << source;
        }
    }
}

TEST_P(AnyModel, ThatAlignsPoorlySaysSoAndIsNotCheckedByIt) {
    EXPECT_FALSE(model->calibration().aligns());
    EXPECT_THAT(model->calibration().summary(), HasSubstr("alignment is poor"));
    const auto sentence = runner.translate({model, "The water in the old harbour is cold."}).sentences.at(0);
    EXPECT_TRUE(sentence->alignment.empty());
    EXPECT_FALSE(sentence->flags.contains(Flag::Omission));
}

INSTANTIATE_TEST_SUITE_P(Families, AnyModel, ::testing::Values(Family::Marian, Family::T5));

TEST(Calibration, LeavesConfidenceAloneWhereALanguageHasNoSentences) {
    const ScratchFolder scratch;
    EXPECT_TRUE(loadModel(writeModel(scratch / "fr", {.from = "fr"}))->calibration().usualScore);
    const auto model = loadModel(writeModel(scratch / "mg", {.from = "mg"}));
    EXPECT_FALSE(model->calibration().usualScore);
    EXPECT_FALSE(ModelRunner()
                     .translate({model, "Salama tompoko."})
                     .sentences.at(0)
                     ->flags.contains(Flag::LowConfidence));
}

class RealText : public ::testing::Test {
protected:
    void SetUp() override {
        SKIP_WITHOUT_REAL_MODEL();
        model = loadRealModel();
    }

    std::string given(std::string_view segment) const {
        return makeModelInput(segment, {model->sourceLexicon(), model->targetLexicon(), {"X"}}).text.text();
    }

    std::shared_ptr<const Model> model;
};

TEST_F(RealText, IsMadeReadableForTheModel) {
    EXPECT_EQ(given("An inter-\n  national, well-\nknown gov\u00ADern\u00AD\nment\u200B\r\n> team"),
              "An international, well-known government team");
    EXPECT_EQ(given("Peña wrote שלום עולם and 5 < 6 to X1"), "Pena wrote X2 and 5 X3 6 to X1");
    EXPECT_EQ(given("A cafe\u0301"), "A café");
    EXPECT_EQ(given("THE USB CABLE IS IN LONDON"), "The USB cable is in London");
    EXPECT_EQ(given("The US and the WHO will NEVER agree"), "The US and the WHO will never agree");
}

TEST_F(RealText, KeepsLettersThatTheVocabularyLacks) {
    EXPECT_THAT(textOf({model, "Doctors in Austria like apples and oil."}),
                AllOf(HasSubstr("Ärzte in Österreich"), HasSubstr("Äpfel"), HasSubstr("Öl")));
    EXPECT_THAT(textOf({model, "Mr Peña lives in Łódź."}), AllOf(HasSubstr("Peña"), HasSubstr("Łódź")));
    EXPECT_THAT(textOf({loadRealModel("fr"), "At what time? She has a good heart."}),
                AllOf(HasSubstr("À quel"), HasSubstr("cœur")));
    EXPECT_THAT(textOf({loadRealModel("ro"), "Six people live here."}), HasSubstr("Șase"));
}

TEST_F(RealText, GoesOnPastAnAbbreviationAndCopiesWhatIsTranslatedAlready) {
    EXPECT_THAT(textOf({model, "The parcel weighs approx. 3 kg."}), HasSubstr("3 kg"));
    EXPECT_THAT(textOf({model, "We need approx. 8 people for the job."}), HasSubstr("8"));
    const std::string german = "Das Haus ist sehr groß und hat einen schönen Garten.";
    EXPECT_EQ(textOf({model, german}), german);
}

TEST_F(RealText, ThatDerailsTheModelIsTriedInOtherWays) {
    for (const std::string number : {"2", "14", "305"})
        EXPECT_THAT(textOf({model, "Is room " + number + " clean?"}),
                    HasSubstr("Zimmer " + number + " sauber?"));
    const std::string dictated =
        "hi everyone I just wanted to give you a quick update on the project we finished the first round of "
        "testing last week and "
        "most things look fine but there are still a few problems with the login page and the payment form "
        "so we will need about two "
        "more weeks before we can show it to the customer please let me know if that is a problem for anyone "
        "and also remember that "
        "the office is closed on monday so send me your reports by tomorrow evening";
    const std::string text = textOf({model, dictated});
    for (const char* word : {"Projekt", "Zahlung", "Wochen", "Kunden", "Büro", "Bericht", "Abend"})
        EXPECT_THAT(text, HasSubstr(word));
}

TEST_F(RealText, IsAlignedWordByWord) {
    const std::string source = "Yesterday Anna bought 25 books at www.a.org.";
    const auto sentence = ModelRunner().translate({model, source}).sentences.at(0);
    std::map<std::string_view, std::string> targets;
    for (const Link& link : sentence->alignment)
        targets[link.source.in(source)] += link.target.in(sentence->text);
    EXPECT_EQ(targets["Yesterday"], "Gestern");
    EXPECT_EQ(targets["books"], "Bücher");
    EXPECT_EQ(targets["25"], "25");
    EXPECT_EQ(targets["www.a.org"], "www.a.org");
}

TEST_F(RealText, TakesGlossaryTermsAndLeavesOtherSentencesAlone) {
    const auto glossary = std::make_shared<Glossary>(
        std::vector<Term>{
            {"house", "Villa"}, {"doctor", "Mediziner"}, {"Blue Sky", ""}, {"macOS", "Mac-System"}},
        "en");
    const auto translated = [&](const std::string& text) {
        return textOf({model, text, {.glossary = glossary}});
    };
    EXPECT_EQ(translated("The house is wonderful. The water is cold."),
              "Die Villa ist wunderbar. Das Wasser ist kalt.");
    EXPECT_THAT(translated("The doctors work for Blue Sky."),
                AllOf(HasSubstr("Die Mediziner"), HasSubstr("Blue Sky"), Not(HasSubstr("Ärzte"))));
    EXPECT_THAT(translated("I use macOS."), HasSubstr("Mac-System"));
    EXPECT_THAT(translated("THE HOUSE IS OLD"), HasSubstr("VILLA"));
}

TEST_F(RealText, InAnotherLanguageOrScriptIsFlagged) {
    const auto flagsOf = [&](const std::string& text) {
        return ModelRunner().translate({model, text}).sentences.at(0)->flags;
    };
    EXPECT_TRUE(flagsOf("El ayuntamiento cerró el viejo puente después de la tormenta.")
                    .contains(Flag::WrongLanguage));
    EXPECT_EQ(flagsOf("今日はいい天気ですね。"), Flags{Flag::UnknownInSource});
    EXPECT_EQ(flagsOf("The water is cold."), Flags{});
}

TEST_F(RealText, AutomaticSearchMendsMostOfWhatGreedySearchGetsFlaggedFor) {
    SKIP_WITHOUT_TEST_DATA();
    std::string text;
    for (const std::string& line : newsLines("eng", 200)) text += line + "\n";
    const auto flagged = [&](SearchMode search) {
        const auto result =
            ModelRunner().translate({model, text, {.search = search, .lineBreaks = LineBreaks::Keep}});
        return std::ranges::count_if(result.sentences,
                                     [](const SharedTranslation& each) { return !each->flags.empty(); });
    };
    EXPECT_LT(2 * flagged(SearchMode::Auto), flagged(SearchMode::Greedy));
}

TEST_F(RealText, PassesEachPastedTextCase) {
    SKIP_WITHOUT_TEST_DATA();
    std::vector models{model};
    if (!environment({"DRAGOMAN_TEST_BIG_MODELS"}).empty()) models.push_back(loadRealModel("de", "t5-base"));
    for (const Json& each : textCases()) {
        if (isDocumentCase(each)) continue;
        for (const auto& own : models) {
            const std::string output = textOf({own, each["input"]});
            SCOPED_TRACE(fmt::format("{} with {}: {}", each["id"].dump(), own->name(), output));
            expectToPass(each, output);
        }
    }
}

}  // namespace
}  // namespace dragoman::testing
