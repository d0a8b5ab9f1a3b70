#include "engine/bitext/spreadsheet.h"
#include "engine/support/json_file.h"
#include "tests/documents/document_fixture.h"

namespace dragoman::testing {
namespace {

MadeUpDocument withColumns(const std::string& table, const std::vector<std::string>& columns) {
    return translatedBy(inCapitals, Document(table, "a.csv", {.columns = columns}));
}

TEST(Tables, KeepTheirHeaderKeysNumbersAndQuoting) {
    const MadeUpDocument result = withColumns(
        "\uFEFFid;name;note;price;ok;land\r\nred;\"Red; oak\";\"Say \"\"hi\"\"\nNow\";1.50;true;NO\r\n\r\nb; "
        "Lamp;=A1&b;2;false;IT\r\n",
        {});
    EXPECT_EQ(result.bytes,
              "\uFEFFid;name;note;price;ok;land\r\nred;\"RED; OAK\";\"SAY "
              "\"\"HI\"\"\nNOW\";1.50;true;NO\r\n\r\nb; LAMP;=A1&b;2;false;IT\r\n");
    EXPECT_THAT(result.notices, Contains(HasSubstr(R"(columns "id", "land" are kept)")));
    EXPECT_EQ(translated("a.csv", "home.title,Good day.\nhome.bye,Bye\n"),
              "home.title,GOOD DAY.\nhome.bye,BYE\n");
    EXPECT_EQ(translated("a.csv", "key,en,de\nyes,Yes,Ja\n"), "key,en,de\nyes,YES,Ja\n");
    EXPECT_EQ(translated("a.csv", "Title,Status,Vendor\nhat,draft,Red Fox\n"),
              "Title,Status,Vendor\nHAT,draft,Red Fox\n");
    EXPECT_EQ(translated("a.tsv", "5\" disk\t\"open\t3\n"), "5\" DISK\t\"OPEN\t3\n");
}

TEST(Tables, ColumnsAreChosenByHeadingOrNumber) {
    EXPECT_EQ(withColumns("id,Name,note\na,b,c\n", {"name", "1"}).bytes, "id,Name,note\nA,B,c\n");
    EXPECT_TRUE(failsSaying([] { withColumns("a,b\nc,d\n", {"3"}); }, {"no column \"3\"", "1 to 2"}));
    EXPECT_TRUE(failsSaying([] { withColumns("a,b\n\"c,d\n", {}); }, {"a.csv", "line 2", "never closed"}));
    EXPECT_TRUE(failsSaying([] { Document("Hi", "a.md", {.columns = {"1"}}); }, {"only in CSV"}));
}

TEST(Tables, NoTranslationAddsAColumnOrAFormula) {
    EXPECT_EQ(translated("a.csv", "Minus one.\n", always("-1, or so")), "\"'-1, or so\"\n");
    std::mt19937 random(4);
    for (int round = 0; round < 300; ++round) {
        std::string text;
        for (int i = 0; i < 5; ++i) text += "a\"=,;\t@+ "[random() % 9];
        const std::string name = round % 2 == 0 ? "a.csv" : "a.tsv";
        const char separator = round % 2 == 0 ? ',' : '\t';
        const std::string result =
            translated(name, fmt::format("1{0}Go on.{0}2\n3{0}Stop.{0}4\n", separator), always(text + "z"));
        const DelimitedText table(result, separator);
        ASSERT_EQ(table.rows.size(), 2) << result;
        ASSERT_EQ(table.rows[0].cells.size(), 3) << result;
        ASSERT_FALSE(startsFormula(table.rows[0].cells[1])) << result;
    }
}

TEST(JsonMessages, OnlyValuesForPeopleChange) {
    EXPECT_EQ(translated("a.json",
                         R"({ "menu" : {"open": "Open \"{name}\"\\", "n": [1.50, null, "two"]}, // a "note"
 "type": "button", "kind": "A kind", "day": "MMM d"})"),
              R"({ "menu" : {"open": "OPEN \"{name}\"\\", "n": [1.50, null, "TWO"]}, // a "note"
 "type": "button", "kind": "A KIND", "day": "MMM d"})");
    EXPECT_EQ(
        translated(
            "a.arb",
            R"({"@@locale": "en", "a": "{n, plural, one{a cat} other{# cats}}", "@a": {"description": "Pets"}})",
            inCapitals, into("pt-BR")),
        R"({"@@locale": "pt_BR", "a": "{n, plural, one{A CAT} other{# CATS}}", "@a": {"description": "Pets"}})");
    EXPECT_EQ(translated("a.json", R"({"a": {"message": "Hi $user$", "description": "A greeting"}})"),
              R"({"a": {"message": "HI $user$", "description": "A greeting"}})");
    EXPECT_EQ(translated("a.json", R"(["caf\u00e9"])"), R"(["CAF\u00c9"])");
    EXPECT_EQ(Json::parse(translated("a.json", R"(["a"])", always("\"\\\t")))[0], "\"\\\t");
}

TEST(JsonMessages, BadFilesAndSpoiltPlaceholdersAreReported) {
    EXPECT_TRUE(failsSaying([] { Document("{\n\"a\": b}", "a.json"); }, {"a.json", "line 2"}));
    EXPECT_TRUE(failsSaying([] { Document("{\"a\": \"b", "a.json"); }, {"cut short"}));
    EXPECT_TRUE(failsSaying([] { Document(std::string(100'000, '['), "a.json"); }, {"nested"}));
    const MadeUpDocument result = translatedBy(always("none"), Document(R"(["Hi {name}"])", "a.json"));
    EXPECT_EQ(result.bytes, R"(["Hi {name}"])");
    EXPECT_THAT(result.notices, Contains(HasSubstr("1 of its messages")));
}

TEST(OtherFormats, AreRefusedUnlessTheyAreAskedForAsText) {
    for (const auto& [name, text] : Parts{{"a.yaml", "title: Hello\n"},
                                          {"a.XML", "Hello"},
                                          {"a.ts", "<?xml version='1.0'?><TS/>"},
                                          {"messages", "{\"a\": \"b\"}"},
                                          {"a.lang", "menu.open=Open\nmenu.quit=Quit\n"}}) {
        EXPECT_TRUE(failsSaying([&, file = name, bytes = text] { Document(bytes, file); },
                                {name, "read it as plain text"}));
        EXPECT_EQ(Document(text, name, {"text"}).format().name, "text");
    }
    for (const char* name : {"corpus.pl", "README", "notes.2024"})
        EXPECT_EQ(translated(name, "Note: it rains.\nAnn: so what?\n"), "NOTE: IT RAINS.\nANN: SO WHAT?\n");
}

}  // namespace
}  // namespace dragoman::testing
