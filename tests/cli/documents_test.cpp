#include <fmt/format.h>

#include "tests/cli/command_line.h"
#include "tests/documents/document_fixture.h"

namespace dragoman::testing {
namespace {

class DocumentCommand : public CommandLine {
protected:
    DocumentCommand() {
        writeFile(scratch / "a.docx", wordFile("<w:p><w:r><w:t>It rains.</w:t></w:r></w:p>"));
    }

    Result translate(const std::string& arguments, const std::string& input = {}) const {
        return run("translate -m acme/tiny --search greedy " + arguments, input);
    }
};

TEST_F(DocumentCommand, AFolderIsTranslatedPastItsBadFiles) {
    writeFile(scratch / "in/1.docx", "PK\3\4 broken");
    writeFile(scratch / "in/deep/2.md", "# Hello\n");
    EXPECT_TRUE(ends(translate("in"), 1, "in/1.docx: is cut short"));
    EXPECT_TRUE(contentOf(scratch / "in/deep/2.de.md").starts_with("# "));
    EXPECT_TRUE(ends(translate("in -o out"), 1, "1 of 1 sentences were translated earlier"));
    EXPECT_EQ(contentOf(scratch / "out/deep/2.de.md"), contentOf(scratch / "in/deep/2.de.md"));
    EXPECT_FALSE(fs::exists(scratch / "out/deep/2.de.de.md"));
    for (const char* name : {"in/b.png", "in/a.png"}) writeFile(scratch / name, "x");
    EXPECT_TRUE(ends(translate("in -o out"), 1,
                     "left out 2 files that are not named as documents, such as in/a.png"));
}

TEST_F(DocumentCommand, AFolderKeepsAnyonesTextAndMayHoldItsResults) {
    writeFile(scratch / "in/b.txt", "Hello.\n");
    for (int time = 0; time < 2; ++time)
        EXPECT_TRUE(ends(translate("in -o in/de/"), 0, "wrote in/de/b.de.txt"));
    EXPECT_FALSE(fs::exists(scratch / "in/de/de"));
    writeFile(scratch / "in/de/b.de.txt", "mine");
    EXPECT_TRUE(ends(translate("in -o in/de/"), 1, "is there already"));
    EXPECT_TRUE(ends(translate("a.docx --json -o b.docx"), 2, "is no name for it"));
}

TEST_F(DocumentCommand, AProjectHasItsOwnMemoryAndOutputFolder) {
    writeFile(scratch / "b.md", "It rains.\n");
    EXPECT_TRUE(ends(run("projects add Acme --output-folder out"), 0, ""));
    EXPECT_TRUE(ends(run("projects add ' acme'"), 1, "there is a project \"Acme\" already"));
    run("memory add --from en --to de 'It rains.' Regen.");
    run("memory add --project acme --from en --to de 'It rains.' Nass.");
    EXPECT_TRUE(
        ends(translate("b.md --project Acme"), 0, "1 of 1 sentences are from the translation memory"));
    translate("b.md");
    EXPECT_EQ(contentOf(scratch / "out/b.de.md") + contentOf(scratch / "b.de.md"), "Nass.\nRegen.\n");

    EXPECT_TRUE(ends(translate("b.md --project Acme"), 1, "is there already"));
    run("projects set Acme --name Beta");
    run("memory export --project Beta beta.tmx");
    EXPECT_THAT(contentOf(scratch / "beta.tmx"),
                ::testing::AllOf(HasSubstr("Nass."), Not(HasSubstr("Regen."))));
    EXPECT_TRUE(
        ends(translate("b.md --project Acme"), 2, "there is no project \"Acme\", only Default, Beta"));
    EXPECT_TRUE(ends(run("projects remove Beta"), 2, "--yes confirms it"));
    EXPECT_TRUE(ends(run("projects remove default --yes"), 1, "cannot be removed"));
    EXPECT_TRUE(ends(run("projects remove Beta --yes"), 0, ""));
    EXPECT_TRUE(ends(run("memory list --project Beta"), 2, "only Default"));
}

TEST_F(DocumentCommand, AResultIsReplacedOnlyOnRequest) {
    writeFile(scratch / "a.de.docx", "mine");
    EXPECT_TRUE(ends(translate("a.docx"), 1, "a.de.docx: is there already; --overwrite replaces it"));
    EXPECT_TRUE(ends(translate("a.docx -o a.de.docx"), 1, "is there already"));
    EXPECT_EQ(contentOf(scratch / "a.de.docx"), "mine");
    EXPECT_TRUE(ends(translate("a.docx --overwrite"), 0, "wrote a.de.docx"));
    EXPECT_TRUE(ends(translate("a.docx --overwrite -o a.docx"), 2, "would replace"));
    EXPECT_TRUE(ends(translate("a.docx -o b.pdf"), 2, "is no name for it"));
}

TEST_F(DocumentCommand, ScriptsThatTranslateTextAgainKeepWorking) {
    for (const char* name : {"b.txt", "b.de.txt", "b.md"}) writeFile(scratch / name, "Hello.\n");
    for (int time = 0; time < 2; ++time) EXPECT_TRUE(ends(translate("b.txt b.md"), 0, "wrote b.de.md"));
    writeFile(scratch / "b.de.md", "mine");
    EXPECT_TRUE(ends(translate("b.md"), 1, "is there already"));
    EXPECT_TRUE(ends(translate("b.md -o b.de.md"), 0, ""));
    EXPECT_EQ(Json::parse(translate("b.md --json -o -").output)["line"], 1);
}

TEST_F(DocumentCommand, StandardInputTakesAFormatAndLeavesNoTrace) {
    EXPECT_THAT(translate("--format html --bilingual", "<h1>Hello</h1>").output,
                ::testing::MatchesRegex("<h1>Hello<br/>.+</h1>"));
    EXPECT_FALSE(fs::exists(home / "cache/sentences.sqlite"));
}

TEST_F(DocumentCommand, TheMemoryAndTheStoreAreManaged) {
    EXPECT_EQ(run("memory add --from en --to German 'It rains.' 'Es regnet.'").status, 0);
    const Json record = Json::parse(translate("a.docx --json -o -").output);
    EXPECT_EQ(record["text"], "Es regnet.");
    EXPECT_EQ(record["origin"], "memory");
    EXPECT_EQ(record["part"], "word/document.xml");
    EXPECT_EQ(Json::parse(translate("a.docx --json --no-memory -o -").output)["origin"], "model");
    EXPECT_EQ(
        shell("$cli memory export m.tmx && $cli memory clear && $cli memory import m.tmx && $cli memory list")
            .output,
        "en\tde\tIt rains.\tEs regnet.\n");
    EXPECT_TRUE(ends(run("memory remove Other"), 1, "not in the translation memory"));

    EXPECT_EQ(Json::parse(run("store show --json").output)["sentences"], 1);
    EXPECT_EQ(shell("$cli store clear && $cli store off").status, 0);
    translate("a.docx --no-memory");
    EXPECT_TRUE(run("store show").output.starts_with("Off, with 0 sentences"));
}

TEST_F(DocumentCommand, ACatalogueSaysWhichLanguageItIsFor) {
    writeModel(scratch / "acme/french", {.to = "fr"});
    ASSERT_EQ(shell("$cli models install acme/tiny && $cli models install acme/french").status, 0);
    for (const std::string language : {"de", "fr"})
        writeFile(scratch / (language + ".po"),
                  "msgid \"\"\nmsgstr \"Language: " + language + "\\n\"\n\nmsgid \"Hello\"\nmsgstr \"\"\n");
    EXPECT_EQ(run("translate fr.po de.po").status, 0);
    EXPECT_TRUE(fs::exists(scratch / "fr.fr.po") && fs::exists(scratch / "de.de.po"));
}

TEST_F(DocumentCommand, AResultIsAsPrivateAsItsSourceAndMayHaveALongName) {
    const std::string name(240, 'n');
    for (const std::string options : {"", " --raw"}) {
        writeFile(scratch / (name + ".txt"), "Hello.\n");
        fs::permissions(scratch / (name + ".txt"), fs::perms::owner_read);
        EXPECT_TRUE(ends(translate(fmt::format("{}.txt{}", name, options)), 0, "wrote"));
        EXPECT_EQ(fs::status(scratch / (name + ".de.txt")).permissions(),
                  fs::perms::owner_read | fs::perms::owner_write);
        fs::permissions(scratch / (name + ".de.txt"), fs::perms::others_read, fs::perm_options::add);
    }
}

TEST_F(DocumentCommand, AFolderSaysWhatItPassesOver) {
    for (const char* name : {"in/report.md", "in/report.it.md"}) writeFile(scratch / name, "Hello.\n");
    writeFile(scratch / "in/messages.json", R"({"hi": "Good day"})");
    writeFile(scratch / "in/package.json", R"({"name": "app", "version": "1.0", "private": true})");
    const Result result = translate("in");
    EXPECT_TRUE(ends(result, 0, "in/report.it.md, named as a translation"));
    EXPECT_TRUE(ends(result, 0, "left out in/package.json"));
    EXPECT_TRUE(fs::exists(scratch / "in/messages.de.json"));
}

TEST_F(DocumentCommand, TakesColumnsAndRefusesOtherFormats) {
    const std::string table = translate("--format csv --columns b,3", "a,b,c\nOne,Two,Six\n").output;
    EXPECT_TRUE(table.starts_with("a,b,c\nOne,") && table.find("Two") == std::string::npos) << table;
    EXPECT_TRUE(ends(translate("", "{\"a\": \"b\"}\n"), 0, "looks like JSON"));
    writeFile(scratch / "a.yml", "title: Hello\n");
    EXPECT_TRUE(ends(translate("a.yml"), 1, "--format text"));
    EXPECT_TRUE(ends(translate("a.yml --format text"), 0, "wrote a.de.yml"));
}

TEST_F(DocumentCommand, DamagedSettingsAreSetAsideAndTheirPrivacyKept) {
    writeFile(home / "settings.json", R"({"keep_history": false, "vers)");
    EXPECT_TRUE(ends(run("store off"), 0, "set aside"));
    EXPECT_TRUE(fs::exists(home / "settings.json.unreadable"));
    const JsonFile settings(home / "settings.json");
    EXPECT_FALSE(settings.get<bool>("store_sentences") || settings.get<bool>("keep_history"));
}

}  // namespace
}  // namespace dragoman::testing
