#include "engine/quality/checks.h"

#include "engine/language/language_detection.h"
#include "engine/quality/accounting.h"
#include "engine/text/protected_spans.h"
#include "engine/text/unicode.h"
#include "tests/support/fixtures.h"

namespace dragoman::testing {
namespace {

FlagSpans checkText(std::string_view source, std::string_view target, const Direction& direction) {
    FlagSpans flags = checkWording(source, findProtectedSpans(source), target, direction);
    const SourceNumbers numbers(source, direction);
    std::ranges::copy(checkNumbers(pairNumbers(numbers, target)), std::back_inserter(flags));
    return flags;
}

Flags flagsIn(std::string_view source, std::string_view target, const Direction& direction) {
    Flags flags;
    for (const FlagSpan& span : checkText(source, target, direction)) flags.insert(span.flag);
    return flags;
}

TEST(TextChecks, NameEachKindOfFault) {
    const std::string source = "The council closed the old bridge for 90 days after the storm.";
    const auto flagsFor = [&](const std::string& target) { return flagsIn(source, target, {"en", "de"}); };
    EXPECT_EQ(flagsFor("Der Rat sperrte die alte Brücke nach dem Sturm für 90 Tage."), Flags{});
    EXPECT_EQ(flagsFor("Der Rat sperrte die alte Brücke nach dem Sturm für 80 Tage."), Flags{Flag::Number});
    EXPECT_EQ(flagsFor("Für 90 Tage."), Flags{Flag::Length});
    EXPECT_EQ(flagsFor("Der Rat sperrte 90 Tage die Brücke und die Brücke und die Brücke und die Brücke."),
              Flags{Flag::Repetition});
    EXPECT_EQ(flagsFor(source), Flags{Flag::Untranslated});
    EXPECT_EQ(flagsIn("It weighs approx. three.", "Es wiegt ca.", {"en", "de"}), Flags{Flag::Omission});
    EXPECT_EQ(flagsFor("..."), (Flags{Flag::Empty, Flag::Number}));
    EXPECT_EQ(flagsIn("borrowed", "geliehen geliehen", {"en", "de"}), Flags{Flag::Repetition});

    EXPECT_EQ(flagsIn(source, "暴风雨后，议会将老桥关闭了90天。", {"en", "zh"}), Flags{});
}

TEST(TextChecks, SayWhichWordsAreMeant) {
    EXPECT_EQ(checkText("It is 3 miles away.", "Es ist 3 km weit.", {"en", "de"}),
              (FlagSpans{{Flag::Number, {6, 13}, {7, 11}}}));
    EXPECT_EQ(checkText("Point", "Punkt Punkt", {"en", "de"}), (FlagSpans{{Flag::Repetition, {}, {6, 11}}}));
}

/// One token a word. Each row of `weights` has those on the source's words, and then that on its end token.
Accounting accountsOf(std::string_view source, std::string_view answer, const std::vector<float>& weights) {
    const std::vector<TextSpan> words = wordsOf(source);
    const std::vector<TextSpan> tokens = wordsOf(answer);
    return {source, answer, tokens, Attention(weights, {1, words.size() + 1, 0, tokens.size()}, words)};
}

TEST(Accounts, FindWordsThatNothingAttendedTo) {
    const std::string source = "red apples yesterday";
    EXPECT_EQ(accountsOf(source, "rote Äpfel gestern", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}).omission().score,
              0);
    EXPECT_EQ(accountsOf(source, "rote", {1, 0, 0, 0}).omission().span.in(source), "apples yesterday");
    EXPECT_EQ(accountsOf(source, "apples", {1, 0, 0, 0}).omission().span.in(source), "yesterday");
}

TEST(Accounts, FindWordsThatDrewOnNothingOrOnWhatAnotherWordStandsFor) {
    const std::string added = "Obrigado por enviar";
    EXPECT_EQ(accountsOf("Thanks", added, {1, 0, 0.1F, 0.9F, 0.2F, 0.8F}).addition(0.5).span.in(added),
              "por enviar");
    EXPECT_EQ(accountsOf("Thanks", added, {1, 0, 0.6F, 0.4F, 0.6F, 0.4F}).addition(0.5).span.in(added),
              "por enviar");
    EXPECT_EQ(accountsOf("Please", "Por favor", {0.9F, 0.1F, 0.9F, 0.1F}).addition(0.5).score, 0);
    const std::string aside = "Smith (em inglês)";
    const std::vector<float> weights{1, 0, 0.2F, 0.8F, 0.2F, 0.8F};
    EXPECT_EQ(accountsOf("Smith", aside, weights).addedAside(0.5).in(aside), "(em inglês)");
    EXPECT_TRUE(accountsOf("(Smith)", aside, weights).addedAside(0.5).empty());
}

const std::map<std::string, std::string> newsFiles{
    {"ar", "arb"}, {"de", "deu"}, {"fr", "fra"}, {"hi", "hin"}, {"id", "ind"},    {"ja", "jpn"},
    {"ro", "ron"}, {"ru", "rus"}, {"es", "spa"}, {"th", "tha"}, {"zh", "zho-CN"}, {"pt", "por-BR"}};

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
                Flags flags = flagsIn(sources[i], targets[i], direction);
                if (!otherLanguageOfSentence(sources[i], direction).empty())
                    flags.insert(Flag::WrongLanguage);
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

TEST(LanguageDetection, TellsASentenceInTheTargetLanguageFromOneThatQuotesIt) {
    for (const char* text :
         {"Eu não posso ir hoje.", "Qual é o preço?", "Onde fica a estação?", "Muito obrigado"})
        EXPECT_EQ(otherLanguageOfSentence(text, {"en", "pt"}), "pt") << text;
    EXPECT_EQ(otherLanguageOfSentence("Wo ist der Bahnhof?", {"en", "de"}), "de");
    EXPECT_EQ(otherLanguageOfSentence("Where is the station?", {"pt", "en"}), "en");
    for (const char* text :
         {"We ordered pão de queijo and a caipirinha.", "I love pão de queijo", "Rio de Janeiro",
          "She said \"muito obrigada pela sua ajuda de ontem\" and left."})
        EXPECT_EQ(otherLanguageOfSentence(text, {"en", "pt"}), "") << text;
    for (const char* text : {"Datas importantes", "Remover múltiplos objetos", "O que é o hip hop?"})
        EXPECT_EQ(otherLanguageOfSentence(text, {"pt", "en"}), "") << text;
    const std::string quoting = "He said “thank you so much” and “muito obrigado a todos”.";
    const std::vector<TextSpan> quotations = quotationsInTarget(quoting, {"en", "pt"});
    ASSERT_EQ(quotations.size(), 1);
    EXPECT_EQ(quotations[0].in(quoting), "muito obrigado a todos");
}

TEST(LanguageDetection, KnowsTheLanguagesOfTheNews) {
    SKIP_WITHOUT_TEST_DATA();
    std::vector<std::string> all{"en"};
    for (const auto& [language, file] : newsFiles) all.push_back(language);
    for (const auto& [language, file] : newsFiles) {
        int right = 0;
        for (const std::string& line : newsLines(file, 200))
            right += detectLanguage(line, all).code == language ? 1 : 0;
        // CLD2 takes some Portuguese for Galician or English.
        EXPECT_GE(right, language == "pt" ? 188 : 194) << language;
    }
}

}  // namespace
}  // namespace dragoman::testing
