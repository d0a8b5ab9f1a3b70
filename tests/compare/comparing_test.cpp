#include <gmock/gmock.h>
#include <future>
#include <pugixml.hpp>

#include "engine/bitext/spreadsheet.h"
#include "engine/compare/blind_test.h"
#include "engine/compare/comparing.h"
#include "engine/compare/plot.h"
#include "engine/compare/recommendation.h"
#include "engine/compare/report.h"
#include "engine/compare/wording.h"
#include "tests/support/loaded_model.h"

namespace dragoman::testing {
namespace {

using Strings = std::vector<std::string>;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class Comparing : public ::testing::Test {
protected:
    System systemOf(const std::string& name, Family family) const {
        return {name,
                {{.folder = writeModel(scratch / name, {family}),
                  .cacheFolder = scratch / "cache",
                  .direction = {"en", "de"}}},
                {SearchMode::Greedy}};
    }

    static Strings textsOf(const Column& column) {
        Strings texts;
        for (const auto& cell : column.cells) texts.push_back(cell.value().text);
        return texts;
    }

    ScratchFolder scratch;
    System marian = systemOf("marian", Family::Marian);
    System t5 = systemOf("t5", Family::T5);
    ParallelText text = [] {
        ParallelText rows{{"en", "de"}, {"Snow falls. It is cold.", "", "  - 12", "  - An item"}};
        for (int i = 0; i < 20; ++i)
            rows.sources.push_back(
                fmt::format("The {} fox", std::string(1 + i % 3, static_cast<char>('a' + i))));
        return rows;
    }();
};

TEST_F(Comparing, GivesEachRowWhatTranslatingItAloneGives) {
    std::map<std::size_t, std::string> streamed;
    const Comparison found =
        compare(text, {marian, t5}, {.singles = 2},
                {.onCells =
                     [&](std::size_t column, const RowCells& cells) {
                         for (const auto& [row, cell] : cells)
                             EXPECT_TRUE(column == 0 || streamed.emplace(row, cell.text).second);
                     }},
                {});
    const auto model = Model::load(t5.models[0]);
    for (std::size_t row = 0; row < text.sources.size(); ++row) {
        const TranslatedText alone = ModelRunner().translate({model, text.sources[row], t5.options});
        EXPECT_EQ(found.columns[1].cells[row]->text,
                  assemble(text.sources[row], alone.spans, alone.sentences));
        EXPECT_EQ(streamed.at(row), found.columns[1].cells[row]->text);
    }
    EXPECT_EQ(found.differingRows(), text.sources.size() - 2);
    EXPECT_EQ(found.columns[0].timing.words, 5 + 1 + 2 + 3 * 20);
    EXPECT_EQ(found.columns[0].timing.words, found.columns[1].timing.words);
    EXPECT_EQ(found.slownessOf(*found.fastest()), 1);
}

TEST_F(Comparing, AModelBesideItselfHasNoDifferenceAndNoGap) {
    text.references = textsOf(compare(text, {t5}, {.singles = 0}, {}, {}).columns[0]);
    const Comparison same = compare(text, {marian, marian}, {.singles = 0}, {}, {});
    EXPECT_EQ(same.differingRows(), 0);
    EXPECT_FALSE(same.columns[1].quality->chrfGap.isReal);
    // A cache would have left the second column nothing to do.
    EXPECT_EQ(same.columns[0].timing.tokens, same.columns[1].timing.tokens);
    EXPECT_THAT(findingsOf(same),
                AllOf(Contains("marian #1 and marian #2 score the same."), Contains("No row differs.")));

    const Comparison other = compare(text, {marian, t5}, {.singles = 0}, {}, {});
    EXPECT_NEAR(other.columns[1].quality->chrf, 100, 1e-9);
    EXPECT_THAT(findingsOf(other),
                Contains(AllOf(HasSubstr("t5 is better than marian"), HasSubstr("the gap is real"))));
}

TEST_F(Comparing, RecommendsOnlyOnGapsThatAreReal) {
    Comparison found({{"en", "de"}, {"One."}}, {marian, t5});
    found.rows[0].difference = 1;
    for (Column& column : found.columns) column.stage = Column::Stage::Done;
    found.columns[0].timing = {.seconds = 1, .repeats = {1, 1.1, 2.5}};
    found.columns[1].timing = {.seconds = 2, .repeats = {2, 2.1, 2.2}};
    EXPECT_EQ(recommendationOf(found).column, nullptr);
    EXPECT_THAT(findingsOf(found), Contains(HasSubstr("repeated runs do not agree")));
    found.columns[0].timing.repeats.back() = 1.2;
    EXPECT_THAT(recommendationOf(found).sentence,
                HasSubstr("marian is 2.0 times as fast, but only a reference"));

    found.columns[0].quality = {.chrf = 50, .chrfGap = {.size = 2}};
    found.columns[1].quality = {.chrf = 52};
    EXPECT_EQ(recommendationOf(found).sentence,
              "marian is 2.0 times as fast, and this text does not show it to be worse.");
    found.columns[0].quality->chrfGap.isReal = true;
    EXPECT_EQ(recommendationOf(found).sentence,
              "t5 translates this text better, though it takes 2.0 times as long.");
}

TEST_F(Comparing, ScoringAfterwardsGivesWhatScoringAtOnceDoes) {
    ParallelText lines{
        {"en", "de"}, {"Snow falls. It is cold.", "", "- An item"}, {"Es schneit.", "", "- Ding"}};
    const Comparison bySentence = compare({lines.direction, {"Snow falls.", "It is cold.", "An item"}},
                                          {marian, t5}, {.singles = 0}, {}, {});
    const Comparison atOnce = compare(lines, {marian, t5}, {.singles = 0}, {}, {});
    const Comparison later = rescored(bySentence, lines, {});
    EXPECT_EQ(textsOf(later.columns[1]), textsOf(atOnce.columns[1]));
    EXPECT_EQ(later.columns[1].quality->chrf, atOnce.columns[1].quality->chrf);
    lines.sources = {"Snow falls. It is", "cold.", "An item"};
    EXPECT_EQ(textsOf(rescored(bySentence, lines, {}).columns[1]),
              textsOf(compare(lines, {t5}, {.singles = 0}, {}, {}).columns[0]));
}

TEST_F(Comparing, OneFailingColumnLeavesTheOthers) {
    System gone = t5;
    gone.models[0].folder = scratch / "gone";
    const Comparison found = compare(text, {gone, marian, t5}, {.singles = 0}, {}, {});
    EXPECT_THAT(found.columns[0].error, HasSubstr("gone"));
    EXPECT_EQ(found.finishedColumns(), 2);
    EXPECT_GT(found.differingRows(), 0);
    EXPECT_EQ(jsonOf({&found})["systems"][0]["translations"][0], nullptr);
}

TEST_F(Comparing, PausesOtherJobsOnlyWhileItTimesAndCanBeCancelled) {
    Engine others;
    const Translator translator = others.load(marian.models);
    std::future<TranslatedText> waiting;
    std::stop_source stop;
    const auto onStep = [&](const std::string& activity, double /*fraction*/) {
        EXPECT_EQ(others.isPaused(), !activity.starts_with("Loading") && !activity.starts_with("Preparing"))
            << activity;
        if (activity.starts_with("Warming"))
            waiting = std::async(std::launch::async, [&] { return translator.translate("Snow."); });
        if (!activity.ends_with("at a time")) return;
        EXPECT_EQ(waiting.wait_for(std::chrono::seconds(0)), std::future_status::timeout);
        stop.request_stop();
    };
    EXPECT_THROW(
        compare(text, {t5, marian}, {.others = &others}, {}, {.onStep = onStep, .stop = stop.get_token()}),
        Cancelled);
    EXPECT_EQ(waiting.get().report.sentences, 1);
}

TEST_F(Comparing, FindsEachTokenInTheRestoredText) {
    SKIP_WITHOUT_REAL_MODEL();
    const System real{"t5-small",
                      {{realModelFolders().models / "t5-small", realModelFolders().cache, {"en", "de"}}}};
    const Cell cell = *compare({{"en", "de"}, {"The door at https://example.org/a?b=1 is green. Open it."}},
                               {real}, {.singles = 0}, {}, {})
                           .columns[0]
                           .cells[0];
    std::string covered;
    for (const auto& [span, probability] : cell.confidence) {
        covered += span.in(cell.text);
        EXPECT_TRUE(probability > 0 && probability <= 1);
    }
    EXPECT_THAT(covered, AllOf(HasSubstr("DieTür"), HasSubstr("grün."), Not(HasSubstr("example"))));
}

TEST_F(Comparing, ASweepTriesEachSettingAndSaysWhatItScoredAgainst) {
    text.sources.resize(6);
    const Sweep found = sweep(text, variantsOf({marian, t5}, {}), nullptr, {}, {});
    ASSERT_EQ(found.results.finishedColumns(), 10);
    EXPECT_EQ(found.yardstick, "marian (float32, beam 4)");
    EXPECT_EQ(found.results.columns[9].label, "t5 (int8, greedy)");
    EXPECT_NEAR(found.results.columns[0].quality->chrf, 100, 1e-9);
    EXPECT_LT(found.results.columns[9].quality->chrf, 60);
    EXPECT_THAT(htmlOf({.sweep = &found}), HasSubstr("chrF against marian (float32, beam 4)"));
}

/// Finished columns with these names, translations, and (seconds, chrF).
Comparison madeUp(const Strings& sources,
                  const std::vector<std::tuple<std::string, Strings, double, double>>& columns) {
    std::vector<System> systems;
    systems.reserve(columns.size());
    for (const auto& each : columns) systems.push_back({std::get<0>(each)});
    Comparison comparison({{"en", "de"}, sources, sources}, systems);
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const auto& [name, texts, seconds, chrf] = columns[i];
        Column& column = comparison.columns[i];
        column.stage = Column::Stage::Done;
        column.timing = {.seconds = seconds, .words = 1000};
        column.quality = {chrf};
        for (std::size_t row = 0; row < texts.size(); ++row) {
            column.cells[row] = {.text = texts[row], .differing = {{0, 1}}};
            if (texts[row] != std::get<1>(columns[0])[row]) comparison.rows[row].difference = 1;
        }
    }
    return comparison;
}

TEST(TradeOffs, AreThoseThatNothingBeatsOnBothCounts) {
    const Comparison points =
        madeUp({}, {{"quick", {}, 1, 50}, {"beaten", {}, 3, 49}, {"good", {}, 9, 57}, {"tied", {}, 12, 57}});
    Strings best;
    for (const Column& column : points.columns)
        if (points.isBestTradeOff(column)) best.push_back(column.label);
    EXPECT_THAT(best, ElementsAre("quick", "good"));
    std::map<std::size_t, Plot::Point> at;
    for (const Plot::Point& point : plotTradeOffs(points, "chrF").points) at[point.column] = point;
    EXPECT_NEAR(at[0].x - at[1].x, at[1].x - at[2].x, 1e-6);
    EXPECT_TRUE(at[0].x > at[1].x && at[2].y < at[0].y);
}

TEST(TradeOffs, AreNamedInACrowdedPlot) {
    const Comparison points = madeUp({}, {{"t5-base (float32, greedy)", {}, 43, 42.1},
                                          {"t5-base (int8, greedy)", {}, 12.7, 42.0},
                                          {"t5-small (int8, greedy)", {}, 3.5, 41.9},
                                          {"t5-base (int8, auto)", {}, 19.6, 41.6},
                                          {"t5-small (int8, auto)", {}, 5.1, 41.3},
                                          {"t5-base (float32, beam 4)", {}, 62, 37.0}});
    const std::string svg = plotTradeOffs(points, "chrF", {.width = 440, .height = 480}).svg;
    for (const Column& column : std::span(points.columns).first(3))
        EXPECT_THAT(svg, HasSubstr(column.label + "</text>"));
}

TEST(Reports, KeepUserTextAsText) {
    const Strings nasty{"<script>alert(1)</script> & \"so\"", "=1+1", "+x", "-x", "@x", "'=x", "a\x01,b"};
    const Comparison comparison = madeUp(nasty, {{"<img src=x>", nasty, 1, 50}, {"=cmd()", nasty, 2, 60}});
    const std::string html = htmlOf({&comparison});
    EXPECT_THAT(html, AllOf(Not(HasSubstr("<script")), Not(HasSubstr("<img")), Not(HasSubstr("href")),
                            HasSubstr("<svg")));
    pugi::xml_document page;
    ASSERT_TRUE(page.load_string(
        html.substr(html.find("<body>"), html.find("</html>") - html.find("<body>")).c_str()));
    EXPECT_EQ(page.select_node("//table[@class='rows']/tr[2]/td[2]/div").node().child_value(), nasty[0]);

    const std::string csv = csvOf({&comparison});
    for (const char* start : {"\"=", "\"+", "\"-", "\"@"}) EXPECT_THAT(csv, Not(HasSubstr(start)));
    const ScratchFolder scratch;
    writeReport(scratch / "a.CSV", {&comparison});
    const std::vector<SheetRow> rows = readSpreadsheet(scratch / "a.CSV", {});
    for (std::size_t i = 0; i < nasty.size(); ++i) EXPECT_EQ(rows.at(i + 1).cells.at(4), nasty[i]);
    EXPECT_EQ(jsonOf({&comparison})["systems"][1]["translations"].get<Strings>(), nasty);
    EXPECT_TRUE(failsSaying([&] { writeReport(scratch / "a.pdf", {&comparison}); }, {".html"}));
}

TEST(BlindTests, ShuffleEachRowAndCreditTheRightColumns) {
    Strings good(40, "good");
    Strings bad(40, "bad");
    bad[0] = "good";
    BlindTest test(madeUp(Strings(40, "source"), {{"a", bad, 1, 0}, {"b", good, 1, 0}, {"c", bad, 1, 0}}), 1);
    ASSERT_EQ(test.questions(), 39);
    EXPECT_EQ(test.verdict(), "Your picks favour no column.");
    std::array<int, 2> places{};
    for (test.pick({}); test.question() != nullptr;) {
        ASSERT_EQ(test.question()->translations.size(), 2);
        const std::size_t place = test.question()->translations[0] == "good" ? 0 : 1;
        ++places[place];
        test.pick(test.answered() == 1 ? 1 - place : place);
        EXPECT_EQ(test.verdict().find("too often for chance") != std::string::npos, test.answered() >= 10)
            << test.answered();
    }
    EXPECT_GT(std::min(places[0], places[1]), 10);
    EXPECT_THAT(test.tally(), ElementsAre(std::pair("b", 37), std::pair("a", 1), std::pair("c", 1)));
    EXPECT_EQ(test.ties(), 1);
}

}  // namespace

}  // namespace dragoman::testing
