#include "engine/bitext/glossary_files.h"
#include "tests/support/fixtures.h"

namespace dragoman::testing {
namespace {

using Terms = std::vector<Term>;
using namespace std::string_literals;

std::string matchesIn(std::string_view text, const Glossary& glossary) {
    std::string found;
    for (const TermMatch& match : glossary.find(text))
        found += fmt::format("{}={};", match.span.in(text), match.term->target);
    return found;
}

TEST(Glossaries, MatchCapitalsPluralsAndTheLongestTerm) {
    const Glossary glossary(
        {{"city", "1"}, {"city  hall", "2"}, {"Apple", "3"}, {"box", "old"}, {"box", "4"}, {"C++", "5"}},
        "en");
    EXPECT_EQ(matchesIn("Cities, CITY, the city halls and velocity", glossary),
              "Cities=1;CITY=1;city halls=2;");
    EXPECT_EQ(matchesIn("Apple's apple boxes, boxer, C++.", glossary), "Apple=3;boxes=4;C++=5;");
    EXPECT_EQ(matchesIn("an apple, us, a shop", Glossary({{"Shop", "1"}, {"US", "2"}, {"Apple", ""}}, "en")),
              "shop=1;");
    EXPECT_EQ(matchesIn("A city-hall clerk's e mail", Glossary({{"city hall", "1"}, {"e-mail", "2"}}, "en")),
              "city-hall=1;e mail=2;");
    EXPECT_EQ(matchesIn("两座大桥都关了", Glossary({{"大桥", "bridge"}}, "zh")), "大桥=bridge;");
    EXPECT_EQ(matchesIn("Die Häuser", Glossary({{"Krankenhaus", "1"}, {"Haus", "2"}}, "de")), "Häuser=2;");
}

class GlossaryFiles : public ::testing::Test {
protected:
    Terms imported(const std::string& content, const Direction& direction = {"en", "de"}) const {
        writeFile(scratch / "terms.csv", content);
        return importTerms(scratch / "terms.csv", direction);
    }

    ScratchFolder scratch;
    Folders folders = Folders::under(scratch.path());
};

TEST_F(GlossaryFiles, AreReadAsSpreadsheetsSaveThem) {
    const Terms expected{{"door", "Tür"}, {"a, b", "\"c\""}, {"Acme", ""}};
    for (const char* content :
         {"door,Tür\n\"a, b\",\"\"\"c\"\"\"\nAcme\n",
          "\uFEFFEnglish,German,Client\r\ndoor,Tür,x\r\n\"a,\nb\",\"\"\"c\"\"\",\r\n,,\r\nAcme,,\r\n",
          "Englisch;Deutsch\r\ndoor;T\xFCr\r\na, b;\"\"\"c\"\"\"\r\nAcme;\r\n",
          "sep=|\ndoor|Tür\na, b|\"\"\"c\"\"\"\nAcme|",
          "de-DE\ten_US\rTür\tdoor\r\"\"\"c\"\"\"\ta, b\r\tAcme\r",
          "Source,Target\n door , Tür\n\"a, b\", \"\"\"c\"\"\"\nAcme,"})
        EXPECT_EQ(imported(content), expected) << content;
    EXPECT_EQ(imported("\xFF\xFEo\0\t\0\xF6\0\r\0\n\0"s), (Terms{{"o", "ö"}}));
    EXPECT_EQ(imported(",door,Tu\u0308r\n"), (Terms{{"door", "Tür"}}));
    for (const char* content : {"ID,Term (EN),Term (DE)\n1,door,Tür\n",
                                "My words,\n,\nGerman,English\nTür,door\n", "door,T\x9Fr\r"})
        EXPECT_EQ(imported(content), (Terms{{"door", "Tür"}})) << content;
    EXPECT_EQ(imported("Note,English,German\nbrand,Acme,\n"), (Terms{{"Acme", "", "brand"}}));
    EXPECT_EQ(imported("yes;\xE4\xE0", {"en", "ru"}), (Terms{{"yes", "да"}}));
    EXPECT_EQ(imported("fr,en,de\nporte,door,Tür\npont,bridge,\n"), (Terms{{"door", "Tür"}}));
    EXPECT_EQ(imported("English,Englisch\nit,es\n"), (Terms{{"English", "Englisch"}, {"it", "es"}}));
}

TEST_F(GlossaryFiles, BadOnesAreRefusedWithTheCause) {
    for (const auto& [content, message] : {std::pair{"a,b\n\"c,d\ne,f\n"s, "line 2: a quotation mark"},
                                           {"a,b\n,c\n", "line 2: the term is missing"},
                                           {"en,fr\ndoor,porte\n", "no column for German"},
                                           {"a," + std::string(300, 'b'), "line 1: a term is longer"},
                                           {"a,#N/A", "line 1: a cell holds the error"},
                                           {"1,a,b\n2,c,d", "column of numbers"},
                                           {"PK\3\4", "workbook"},
                                           {"a\0b"s, "not text"}})
        EXPECT_TRUE(failsSaying([&, &text = content] { imported(text); }, {"terms.csv", message}));
}

TEST_F(GlossaryFiles, AnExportHoldsNoFormulaAndImportsAsItWas) {
    const Terms terms{{"=SUM(A1)", "+1"}, {"'@x", "a;\"b\""}, {"'tis", ""}};
    exportTerms(scratch / "out.csv", {"en", "de"}, terms);
    EXPECT_NE(contentOf(scratch / "out.csv").find("\"'=SUM(A1)\",\"'+1\""), std::string::npos);
    EXPECT_EQ(importTerms(scratch / "out.csv", {"en", "de"}), terms);
}

TEST_F(GlossaryFiles, VersionOneOpensWholeAndEachPairHasItsOwn) {
    writeFile(
        scratch / "glossaries/en_de.json",
        R"({"version": 1, "terms": [{"source": "door", "target": "Tür"}, {"source": "Acme", "target": ""}]})");
    saveTerms(folders, {"en", "../fr"}, {{"door", "porte"}});
    EXPECT_EQ(loadSavedTerms(folders, {"en", "de"}), (Terms{{"door", "Tür"}, {"Acme", ""}}));
    EXPECT_EQ(loadSavedTerms(folders, {"en", "fr"}), (Terms{{"door", "porte"}}));
    EXPECT_EQ(loadSavedTerms(folders, {"de", "en"}), Terms());
}

TEST_F(GlossaryFiles, ASavedOneThatCannotBeReadIsNamedAndNeverLost) {
    const fs::path file = scratch / "glossaries/en_de.json";
    const std::string later = R"({"version": 2})";
    writeFile(file, later);
    EXPECT_TRUE(failsSaying([&] { saveTerms(folders, {"en", "de"}, {}); }, {"en_de.json", "newer Dragoman"}));
    EXPECT_EQ(contentOf(file), later);
    const std::string damaged = R"({"version": 1, "terms": [{}]})";
    writeFile(file, damaged);
    EXPECT_TRUE(failsSaying([&] { loadSavedTerms(folders, {"en", "de"}); }, {"en_de.json", "term 1"}));
    saveTerms(folders, {"en", "de"}, {});
    EXPECT_EQ(contentOf(scratch / "glossaries/en_de.json.unreadable"), damaged);
}

TEST(GlossaryNotes, AreSavedExportedAndFoundByTheirHeading) {
    const ScratchFolder scratch;
    const std::vector<Term> terms{{"claim", "Anspruch", "=legal; not \"Behauptung\""}, {"Acme", ""}};
    saveTerms(Folders::under(scratch.path()), {"en", "de"}, terms);
    EXPECT_EQ(loadSavedTerms(Folders::under(scratch.path()), {"en", "de"}), terms);
    exportTerms(scratch / "terms.csv", {"en", "de"}, terms);
    EXPECT_EQ(importTerms(scratch / "terms.csv", {"en", "de"}), terms);
    writeFile(scratch / "other.csv", "Comment;German;English\nlegal;Anspruch;claim\n");
    EXPECT_EQ(importTerms(scratch / "other.csv", {"en", "de"}),
              (std::vector<Term>{{"claim", "Anspruch", "legal"}}));
}

}  // namespace

}  // namespace dragoman::testing
