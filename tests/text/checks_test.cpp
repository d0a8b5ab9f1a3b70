#include "engine/text/checks.h"

#include "engine/text/language_detection.h"
#include "engine/text/numbers.h"
#include "tests/support/fixtures.h"

namespace dragoman::testing {
namespace {

struct NumberCase {
    const char* source;
    const char* target;
    const char* to;
};

TEST(Numbers, CompareAcrossSeparatorsScriptsAndCustoms) {
    for (const auto& [source, target, to] : {NumberCase{"1,204.50", "1.204,5", "de"},
                                             {"1,204,000", "1\u202F204\u202F000", "fr"},
                                             {"1987", "١٩٨٧", "ar"},
                                             {"450", "४५०", "hi"},
                                             {"450", "４５０", "ja"},
                                             {"35,000", "3万5000", "ja"},
                                             {"3.5 million", "350万", "zh"},
                                             {"40,000", "40 mil", "es"},
                                             {"in 2019", "พ.ศ. 2562", "th"},
                                             {"5:30 pm", "17.30 Uhr", "de"},
                                             {"200 miles", "320 km", "de"},
                                             {"1950-53", "1950 bis 1953", "de"},
                                             {"45", "fünfundvierzig", "de"}})
        EXPECT_EQ(lostNumbers(source, target, {"en", to}), NumberLoss::None) << source << " as " << target;
    for (const auto& [source, target, to] : {NumberCase{"450 cars", "Autos", "de"},
                                             {"100 euros", "1000 Euro", "de"},
                                             {"1.5 kg", "15 kg", "de"},
                                             {"7 days", "9 Tage", "de"},
                                             {"1987", "١٩٧٨", "ar"},
                                             {"63 and 95", "63", "ja"},
                                             {"200 miles", "500 km", "de"},
                                             {"£40", "40 €", "de"},
                                             {"£40", "40 Euro", "de"},
                                             {"platform 14", "Gleis", "de"}})
        EXPECT_EQ(lostNumbers(source, target, {"en", to}), NumberLoss::Sure) << source << " as " << target;
}

TEST(TextChecks, NameEachKindOfFault) {
    const std::string source = "The council closed the old bridge for 90 days after the storm.";
    const auto flagsFor = [&](const std::string& target) { return checkText(source, target, {"en", "de"}); };
    EXPECT_EQ(flagsFor("Der Rat sperrte die alte Brücke nach dem Sturm für 90 Tage."), Flags{});
    EXPECT_EQ(flagsFor("Der Rat sperrte die alte Brücke nach dem Sturm für 80 Tage."), Flags{Flag::Number});
    EXPECT_EQ(flagsFor("Für 90 Tage."), Flags{Flag::Length});
    EXPECT_EQ(flagsFor("Der Rat sperrte 90 Tage die Brücke und die Brücke und die Brücke und die Brücke."),
              Flags{Flag::Repetition});
    EXPECT_EQ(flagsFor(source), Flags{Flag::Untranslated});
    EXPECT_EQ(checkText("It weighs approx. 3 kg.", "Es wiegt ca.", {"en", "de"}), Flags{Flag::Omission});
    EXPECT_EQ(flagsFor("..."), Flags{Flag::Empty});
    EXPECT_EQ(checkText("borrowed", "geliehen geliehen", {"en", "de"}), Flags{Flag::Repetition});
    EXPECT_EQ(checkText("Open www.a.org/red now.", "Öffne www.a.org/rot jetzt.", {"en", "de"}),
              Flags{Flag::ProtectedSpan});
    EXPECT_EQ(checkText(source, "暴风雨后，议会将老桥关闭了90天。", {"en", "zh"}), Flags{});
}

TEST(TextChecks, FindWordsThatNothingAttendedTo) {
    const std::string source = "red apples yesterday";
    const std::vector<TextSpan> words{{0, 3}, {4, 10}, {11, 20}};
    const std::vector<float> weights{1, 0, 0, 0, 1, 0, 0, 0, 1};
    EXPECT_EQ(findOmissions(source, "", Attention(weights, {1, 3, 0, 3}, words)).longest, 0);
    EXPECT_EQ(findOmissions(source, "", Attention(weights, {1, 3, 0, 1}, words)).longest, 15);
}

const std::map<std::string, std::string> newsFiles{
    {"ar", "arb"}, {"de", "deu"}, {"fr", "fra"}, {"hi", "hin"}, {"id", "ind"},   {"ja", "jpn"},
    {"ro", "ron"}, {"ru", "rus"}, {"es", "spa"}, {"th", "tha"}, {"zh", "zho-CN"}};

TEST(TextChecks, PassHumanTranslationsInEachLanguageAndDirection) {
    SKIP_WITHOUT_TEST_DATA();
    const auto english = allNewsLines("eng");
    for (const auto& [language, file] : newsFiles) {
        const auto other = allNewsLines(file);
        for (const bool intoEnglish : {false, true}) {
            const Direction direction = intoEnglish ? Direction{language, "en"} : Direction{"en", language};
            const auto& [sources, targets] =
                intoEnglish ? std::tie(other, english) : std::tie(english, other);
            double flagged = 0;
            for (std::size_t i = 0; i < sources.size(); ++i) {
                Flags flags = checkText(sources[i], targets[i], direction);
                if (!otherLanguageOf(sources[i], direction.from).empty()) flags.insert(Flag::WrongLanguage);

                flagged += flags.empty() ? 0 : 1;
            }
            const double percent = 100 * flagged / static_cast<double>(sources.size());
            fmt::print("{}: {:.2f}% flagged\n", describe({direction}), percent);
            EXPECT_LT(percent, 2) << describe({direction});
        }
    }
}

TEST(LanguageDetection, IsSureOfSentencesAndPrefersWhatIsInstalledForWords) {
    const std::string french = "Le conseil a fermé le vieux pont après la tempête de lundi.";
    EXPECT_EQ(detectLanguage(french, {"en"}), (DetectedLanguage{"fr", true}));
    EXPECT_EQ(detectLanguage("今日はいい天気ですね。", {"en"}), (DetectedLanguage{"ja", true}));
    EXPECT_EQ(detectLanguage("מזג האוויר יפה היום ואנחנו הולכים לים", {"en"}).code, "he");
    EXPECT_EQ(detectLanguage("Guten Morgen", {"en", "de"}).code, "de");
    EXPECT_EQ(detectLanguage("Good morning", {"de", "en-GB"}).code, "en-GB");
    for (const char* text : {"", "42", "Hotel", "La La Land", "https://example.fr/le-vieux-pont-est-ferme"})
        EXPECT_EQ(otherLanguageOf(text, "en"), "") << text;
    EXPECT_EQ(otherLanguageOf(french, "en"), "fr");
    EXPECT_EQ(otherLanguageOf(french, "wa"), "");  // which it cannot know
}

TEST(LanguageDetection, KnowsTheLanguagesOfTheNews) {
    SKIP_WITHOUT_TEST_DATA();
    std::vector<std::string> all{"en"};
    for (const auto& [language, file] : newsFiles) all.push_back(language);
    for (const auto& [language, file] : newsFiles) {
        int right = 0;
        for (const std::string& line : newsLines(file, 200))
            right += detectLanguage(line, all).code == language ? 1 : 0;
        EXPECT_GE(right, 194) << language;
    }
}

}  // namespace
}  // namespace dragoman::testing
