#include <gmock/gmock.h>

#include "engine/pipeline/sentence_task.h"
#include "engine/text/unicode.h"
#include "tests/support/loaded_model.h"

namespace dragoman::testing {
namespace {

using enum TaskStage;
using Stages = std::vector<TaskStage>;

Candidate answerWith(Flags flags, double doubt = 0) {
    return {.translation = {.flags = std::move(flags)}, .doubt = doubt};
}

/// What is tried if no retry helps.
Stages planFor(const Candidate& answer, const RetryFacts& facts) {
    Stages stages;
    for (auto next = nextStage(Greedy, answer, facts); next; next = nextStage(*next, answer, facts))
        stages.push_back(*next);
    return stages;
}

TEST(RetryPlan, TriesOnlyWhatCouldHelp) {
    const RetryFacts teacher{.gainsByBeam = true};
    const RetryFacts student;
    EXPECT_EQ(planFor(answerWith({}), teacher), Stages());
    EXPECT_EQ(planFor(answerWith({}, 0.9), teacher), Stages{Beam});
    EXPECT_EQ(planFor(answerWith({Flag::LowConfidence}, 2), teacher), (Stages{Beam, Clauses}));
    EXPECT_EQ(planFor(answerWith({Flag::LowConfidence}, 2), student), Stages());
    EXPECT_EQ(planFor(answerWith({}, 0.9), {.isShort = true}), Stages{Beam});
    EXPECT_EQ(planFor(answerWith({Flag::Number}), student), (Stages{Choices, Held, Clauses}));
    EXPECT_EQ(planFor(answerWith({Flag::Addition}), {.isShort = true}), (Stages{Framed, Choices, Clauses}));
    Candidate date;
    date.translation.flag(date.lasting.emplace_back(FlagSpan{Flag::Number, {0, 8}, {0, 8}}));
    EXPECT_EQ(planFor(date, teacher), Stages());
}

TEST(RetryPlan, AnAdditionIsNotRemovedByMovingItsWords) {
    Candidate first{.translation = {.text = "Yes, said the chief"}};
    first.translation.flag({Flag::Addition, {}, {5, 19}});
    EXPECT_FALSE(earnsItsPlace({.translation = {.text = "The chief said yes"}}, Choices, first, 0));
    EXPECT_TRUE(earnsItsPlace({.translation = {.text = "Yes"}}, Choices, first, 0));
}

TEST(RetryPlan, KeepsTheFirstAnswerUnlessARetryRemovesAFaultOrIsClearlyLikelier) {
    const auto scored = [](double total, double tokens, Flags flags = {}) {
        return Candidate{{.flags = std::move(flags)}, total, tokens};
    };
    const auto replaces = [](const Candidate& retry, const Candidate& first, TaskStage stage = Beam) {
        return earnsItsPlace(retry, stage, first, -0.07);
    };
    EXPECT_FALSE(replaces(scored(-0.9, 4), scored(-1, 2))) << "only longer";
    EXPECT_FALSE(replaces(scored(-5, 20), scored(-6, 20))) << "hardly likelier";
    EXPECT_TRUE(replaces(scored(-3, 20), scored(-9, 20)));
    EXPECT_FALSE(replaces(scored(-3, 20), scored(-9, 20), Framed)) << "the score is of another input";
    EXPECT_TRUE(replaces(scored(-9, 20), scored(-3, 20, {Flag::Addition})));
    EXPECT_FALSE(replaces(scored(-1, 20, {Flag::Omission}), scored(-9, 20, {Flag::LowConfidence})));
    EXPECT_FALSE(
        replaces(scored(-1, 20, {Flag::Untranslated}), scored(-9, 20, {Flag::Number, Flag::Omission})));
}

/// A real model's vocabulary, with answers that the test dictates.
class Scripted : public ::testing::Test {
protected:
    struct Turn {
        std::string input;  // that the model must be given
        std::vector<std::string> answers;
    };

    void SetUp() override {
        SKIP_WITHOUT_REAL_MODEL();
        model = loadRealModel();
    }

    /// Sure of itself, with attention that goes evenly through the source, or to its end token for words in
    /// `<>`.
    Hypothesis answerTo(const SearchRequest& request, const std::string& text) const {
        const std::size_t invented = std::min(text.find('<'), text.size());
        Hypothesis answer{model->targetTokenizer().encode(text.substr(0, invented))};
        const std::size_t sound = answer.tokens.size();
        if (invented < text.size())
            std::ranges::copy(
                model->targetTokenizer().encode(text.substr(invented + 1, text.size() - invented - 2)),
                std::back_inserter(answer.tokens));
        answer.tokens.push_back(model->weights().spec.endToken);
        answer.logProbabilities.assign(answer.tokens.size(), -0.05F);
        const std::size_t words = request.source.size() - model->promptTokens() - 1;
        for (std::size_t token = 0; token < answer.tokens.size(); ++token) {
            std::vector<float> row(request.source.size());
            const std::size_t first = token * words / sound;
            const std::size_t last = std::max(first + 1, (token + 1) * words / sound);
            for (std::size_t at = first; at < last && token < sound; ++at)
                row[model->promptTokens() + at] = 1 / static_cast<float>(last - first);
            if (token >= sound) row.back() = 1;
            for (std::size_t head = 0; head < model->calibration().heads.size(); ++head)
                answer.attention.insert(answer.attention.end(), row.begin(), row.end());
        }
        return answer;
    }

    Translation play(const std::string& source, const std::vector<Turn>& script) const {
        SentenceTask task(source, {*model}, {});
        auto turn = script.begin();
        for (std::vector<Search> searches; !(searches = task.searches()).empty();) {
            std::vector<std::vector<Hypothesis>> results;
            for (const Search& search : searches) {
                if (turn == script.end()) throw Error("the task asks for more");
                const auto& [input, answers] = *turn++;
                const std::span given = std::span(search.request.source).subspan(model->promptTokens());
                EXPECT_EQ(model->sourceTokenizer().decode(given), input);
                results.emplace_back();
                for (const std::string& each : answers)
                    results.back().push_back(answerTo(search.request, each));
            }
            task.take(std::move(results));
        }
        EXPECT_TRUE(turn == script.end()) << "the task asks for less";
        return task.translation();
    }

    std::string placeholder() const { return model->calibration().placeholder.spell(0); }

    std::shared_ptr<const Model> model;
};

TEST_F(Scripted, ASoundAnswerIsRestoredWithNoRetry) {
    const Translation result = play("PAY 1,250.50 NOW", {{"Pay 1,250.50 now", {"Zahle 1.250.50 jetzt."}}});
    EXPECT_EQ(result.text, "ZAHLE 1.250,50 JETZT");
    EXPECT_EQ(result.flags, Flags());
    EXPECT_EQ(play("Opening hours,", {{"Opening hours,", {"geöffnete Zeiten."}}}).text, "Geöffnete Zeiten,");
}

TEST_F(Scripted, ASpoiltLinkGetsAPlaceholderAndThenIsForced) {
    const std::string held = "See " + placeholder() + " now.";
    const Translation result = play("See a@b.de now.", {{"See a@b.de now.", {"Siehe a@c.de jetzt."}},
                                                        {held, {"Siehe das jetzt."}},
                                                        {held, {"Siehe " + placeholder() + " jetzt."}}});
    EXPECT_EQ(result.text, "Siehe a@b.de jetzt.");
    EXPECT_EQ(result.flags, Flags());
}

TEST_F(Scripted, AChangedUnitGivesWayToAChoiceThatHasItOrIsMended) {
    const std::string source = "It is 3 miles.";
    EXPECT_EQ(
        play(source, {{source, {"Es sind 3 km."}}, {source, {"Das ist 3 km.", "Das sind 3 Meilen."}}}).text,
        "Das sind 3 Meilen.");
    EXPECT_EQ(play(source, {{source, {"Es sind 3 km."}}, {source, {"Das ist 3 km."}}}).text,
              "Es sind 3 Meilen.");
}

TEST_F(Scripted, ALostNumberIsHeldByAPlaceholder) {
    const std::string source = "We sold 4,500 cars.";
    const Translation result = play(
        source, {{source, {"Wir verkauften Autos."}},
                 {source, {"Wir verkauften viele Autos."}},
                 {"We sold " + placeholder() + " cars.", {"Wir verkauften " + placeholder() + " Autos."}}});
    EXPECT_EQ(result.text, "Wir verkauften 4.500 Autos.");
    EXPECT_EQ(result.flags, Flags());
}

TEST_F(Scripted, AnAdditionIsRetriedInAFrameAndElseFlaggedWhereItIs) {
    const Turn first{"Thank you", {"Danke <für den Beitrag>"}};
    EXPECT_EQ(
        play("Thank you", {first, {"\"Thank you\"", {"„Vielen Dank“"}}, {"- Thank you", {"- Danke"}}}).text,
        "Vielen Dank");
    const Translation kept = play(
        "Thank you", {first, {"\"Thank you\"", {"\"Thank you\""}}, {"- Thank you", first.answers}, first});
    EXPECT_EQ(kept.text, "Danke für den Beitrag");
    EXPECT_EQ(kept.flagSpans, (FlagSpans{{Flag::Addition, {}, {6, kept.text.size()}}}));
}

TEST_F(Scripted, ANameIsCopiedIfTheModelCopiesItInASentence) {
    EXPECT_EQ(play("John Smith", {{"John Smith", {"John Smith <(auf Englisch)>"}}}).text, "John Smith");
    EXPECT_EQ(play("Jose\u0301 Smith", {{"José Smith", {"José Smith <(auf Englisch)>"}}}).text,
              "Jose\u0301 Smith");
    const std::string about = "I read about Boston yesterday.";
    EXPECT_EQ(
        play("Boston", {{"Boston", {"Rio de Janeiro"}}, {about, {"Ich las über Boston gestern."}}}).text,
        "Boston");
    EXPECT_EQ(play("Munich", {{"Munich", {"München"}},
                              {"I read about Munich yesterday.", {"Ich las über München gestern."}}})
                  .text,
              "München");
    EXPECT_EQ(play("Cape Town", {{"Cape Town", {"Kapstadt"}},
                                 {"I read about Cape Town yesterday.", {"Ich las über Kapstadt gestern."}}})
                  .text,
              "Kapstadt");
}

}  // namespace
}  // namespace dragoman::testing
