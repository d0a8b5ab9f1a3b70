#include <gmock/gmock.h>
#include <ranges>

#include "engine/document_jobs/carrying_over.h"
#include "engine/storage/near_matches.h"
#include "engine/text/edit_distance.h"
#include "tests/support/fixtures.h"

namespace dragoman::testing {
namespace {

TEST(SimilarSentences, FindsWhatAPlainScanDoes) {
    std::mt19937 random(1);
    const auto madeUp = [&] {
        std::u32string words(1 + random() % 12, 0);
        for (char32_t& word : words) word = random() % 4;
        return words;
    };
    SimilarSentences index;
    for (int i = 0; i < 300; ++i) index.add(madeUp());
    int found = 0;
    for (int i = 0; i < 300; ++i) {
        const std::u32string words = madeUp();
        double best = 0;
        for (std::size_t other = 0; other < index.size(); ++other)
            best =
                std::max(best, 1 - editDistances(words, index.at(other)).back() /
                                       static_cast<double>(std::max(words.size(), index.at(other).size())));
        const auto match = index.find(words);
        EXPECT_EQ(match ? match->similarity : 0, best >= minSimilarity - 1e-9 ? best : 0);
        found += match ? 1 : 0;
    }
    EXPECT_THAT(found, ::testing::AllOf(::testing::Gt(50), ::testing::Lt(300)));
}

TEST(NearMatches, FollowTheMemoryAndKeepToTheirLanguages) {
    const ScratchFolder scratch;
    TranslationMemory memory(Folders::under(scratch.path()));
    NearMatches index;
    const auto found = [&](const std::string& source, const Direction& direction = {"en", "pt"}) {
        const auto match = index.find(memory, direction, source);
        return match ? fmt::format("{} {:.0f}", match->unit.target, 100 * match->similarity) : "";
    };
    memory.add(
        {{{"en", "pt-BR"}, "a b c d e f g h i j", "first"}, {{"en", "de"}, "a b c d e f g h i X", "German"}});
    EXPECT_EQ(found("A b c d e f g x y z"), "first 70");
    EXPECT_EQ(found("a b c d e f w x y z"), "");
    EXPECT_EQ(found("a b c d e f g h i j"), "");
    // The id of a deleted unit is given out again.
    memory.remove({"en", "de"}, "a b c d e f g h i X");
    memory.add({{{"zh", "en"}, "我们明天去学校上课。", "school"}});
    EXPECT_EQ(found("我们今天去学校上课。", {"zh", "en"}), "school 90");
    memory.add({{{"en", "pt-BR"}, "a b c d e f g h i j", "second"}});
    EXPECT_EQ(found("a b c d e f g h i"), "second 90");
    memory.clear({"", "pt"});
    EXPECT_EQ(found("a b c d e f g h i"), "");
    EXPECT_EQ(found("我们今天去学校上课。", {"zh", "en"}), "school 90");
}

TEST(CarryingOver, TakesNumbersNamesAndEndMarksAndNothingElse) {
    struct Case {
        std::string to, old, remembered, source, ofModel;
        std::string expected;  // with brackets around what is marked; blank for nothing
    };
    const std::vector<Case> cases{
        {"de", "Pay 1,250.50 euros in 30 days.", "In 30 Tagen 1.250,50 Euro.",
         "Pay 2,400.75 euros in 45 days.", "", "In [45] Tagen [2.400,75] Euro."},
        {"de", "Pay 1,250.50 euros in 30 days.", "1\u00A0250,50 Euro in 30 Tagen.",
         "Pay 1,250.50 euros in 45 days!", "Zahlen!", "1\u00A0250,50 Euro in [45] Tagen[!]"},
        {"de", "Pay 1,250.50 euros now.", "Jetzt 1 250,50 Euro.", "Pay 980.25 euros now.", "",
         "Jetzt [980,25] Euro."},
        {"de", "Pay 950 euros now.", "Jetzt 950 Euro.", "Pay 12 500 euros now.", "", "Jetzt [12.500] Euro."},
        {"de", "Pay 12 500 euros now.", "Jetzt 12 500 Euro.", "Pay 950 euros now.", "", "Jetzt [950] Euro."},
        {"de", "It weighs 12 kg.", "Es wiegt 12 kg.", "It weighs 12.5 kg.", "", "Es wiegt [12,5] kg."},
        {"de", "Write to Anna today.", "Schreib heute Anna.", "Write to Maria today.", "Schreiben Sie Maria.",
         "Schreib heute [Maria]."},
        {"de", "Use the A320 here.", "Nimm den A320.", "Use the A350 here.", "Den A350 nehmen.",
         "Nimm den [A350]."},
        {"fr", "Come in.", "Entrez donc.", "Come in!", "Entrez\u00A0!", "Entrez donc[\u00A0!]"},
        {"es", "You are coming.", "Vienes.", "You are coming?", "¿Usted viene?", "[¿]Vienes[?]"},
        {"de", "Save the file.", "Datei sichern.", "Save the file", "Speichern", "Datei sichern"},
        // The noun would need another form.
        {"de", "Wait 2 day(s).", "2 Tage warten.", "Wait 1 day(s).", "", ""},
        {"pl", "It has 2 rooms.", "Ma 2 pokoje.", "It has 5 rooms.", "", ""},
        {"de", "Wait 2 days.", "Zwei Tage warten.", "Wait 3 days.", "", ""},
        {"de", "Take 5 of the 5 parts.", "Von 5 Teilen 5 nehmen.", "Take 4 of the 5 parts.", "", ""},
        {"pt", "We fly to Paris.", "Voamos a Paris.", "We fly to London.", "Voamos para Londres.", ""},
        {"de", "It is open now.", "Es ist offen.", "It is closed now.", "Es ist closed.", ""},
        {"de", "Add 5 kg now.", "5 kg zugeben.", "Add 6 g now.", "6 g zugeben.", ""},
        {"de", "It is 5 degrees.", "Es sind 5 Grad.", "It is -6 degrees.", "", ""}};
    for (const Case& each : cases) {
        CarriedOver carried =
            carriedOver({{"en", each.to}, each.old, each.remembered}, each.source, each.ofModel)
                .value_or(CarriedOver());
        for (const TextSpan& span : carried.changes | std::views::reverse)
            carried.text.insert(span.end, "]").insert(span.begin, "[");
        EXPECT_EQ(carried.text, each.expected) << each.source;
    }
}

}  // namespace
}  // namespace dragoman::testing
