#include <gmock/gmock.h>

#include "tests/cli/command_line.h"

#include "engine/text/encodings.h"

namespace dragoman::testing {
namespace {

TEST_F(CommandLine, InstallsListsAndThenTranslatesOffline) {
    EXPECT_TRUE(ends(run("translate"), 1, "models install"));
    ASSERT_TRUE(ends(run("models install acme/tiny"), 0, "Downloading"));
    const std::size_t requests = hub.requests().size();
    EXPECT_EQ(Json::parse(run("models list --json").output)["directions"][0]["to"], "de");
    const Result result = run("translate --to de --lines --stats", "One. Two.\n\nThree.\n");
    EXPECT_TRUE(ends(result, 0, "tokens/s"));
    EXPECT_EQ(std::ranges::count(result.output, '\n'), 3);
    EXPECT_TRUE(ends(run("translate --to fr"), 1, "no installed model translates"));
    EXPECT_EQ(hub.requests().size(), requests);
}

TEST_F(CommandLine, WrongUsageIsStatusTwo) {
    for (const char* arguments :
         {"", "dance", "translate --beam 0", "translate --threads x", "translate --device tpu",
          "translate --beam 4 --search greedy", "translate --precision float16", "translate --raw --strict",
          "score only-one"})
        EXPECT_EQ(run(arguments).status, 2) << arguments;
    EXPECT_TRUE(ends(run("dance"), 2, "no command \"dance\"; see --help"));
    EXPECT_TRUE(ends(run("history dance"), 2, "no command \"history dance\"; see history --help"));
}

TEST_F(CommandLine, JsonHasARecordForEachSentenceAndStrictCountsFlags) {
    const Result result = run("translate -m acme/tiny --json --alternatives 2 --strict", "\n• Snow falls.\n");
    EXPECT_TRUE(ends(result, 3, "1 sentence flagged"));
    const Json record = Json::parse(result.output);
    EXPECT_EQ(record["line"], 2);
    EXPECT_EQ(record["offset"], 2);
    EXPECT_EQ(record["source"], "Snow falls.");
    EXPECT_FALSE(record["alternatives"].empty());
    EXPECT_LT(record["score"], 0);
    EXPECT_LT(record["tokens"][0]["score"], 0);
    EXPECT_FALSE(record["flags"].empty());
    EXPECT_TRUE(record["alignment"].is_array());
}

TEST_F(CommandLine, AlignmentIsCountedInCharacters) {
    SKIP_WITHOUT_REAL_MODEL();
    home = environment({"DRAGOMAN_TEST_HOME"});
    const Json record = Json::parse(run("translate -m t5-small --to de --json", "Zoë is tired.").output);
    EXPECT_EQ(record["text"], "Zoë ist müde.");
    EXPECT_EQ(record["alignment"].back(), Json::parse(R"({"source": [7, 12], "target": [8, 12]})"));
    EXPECT_EQ(Json::parse(run("models show t5-small --json").output)["aligns"], true);
}

TEST_F(CommandLine, AFlagHasItsSpanInCharacters) {
    SKIP_WITHOUT_REAL_MODEL();
    home = environment({"DRAGOMAN_TEST_HOME"});
    const Json record = Json::parse(run("translate -m t5-small --to de --json", "Zoë: 03/04/2024").output);
    EXPECT_EQ(record["flag_spans"],
              Json::parse(R"([{"flag": "number", "source": [5, 15], "target": [5, 15]}])"));
}

TEST_F(CommandLine, WrappedLinesAreRejoinedAcrossReadsUnlessLinesAreAskedFor) {
    const std::string paragraph =
        "The library will stay closed for a week while the\nheating is replaced.\n\n";
    std::string text;
    for (int i = 0; i < 7000; ++i) text += paragraph;
    EXPECT_EQ(
        std::ranges::count(
            run("translate -m acme/tiny --search greedy", text.substr(0, paragraph.size())).output, '\n'),
        2);
    EXPECT_EQ(std::ranges::count(run("translate -m acme/tiny --lines", paragraph).output, '\n'), 3);
    EXPECT_EQ(std::ranges::count(run("translate -m acme/tiny --search greedy", text).output, '\n'), 14000);
}

TEST_F(CommandLine, TheLanguageIsDetectedAndAMissingOneIsNamed) {
    writeModel(scratch / "acme/back", {.from = "de", .to = "en"});
    ASSERT_EQ(shell("$cli models install acme/tiny && $cli models install acme/back").status, 0);
    writeFile(scratch / "a.txt", "The bridge was closed after the storm.\n");
    writeFile(scratch / "b.txt", "Die Brücke wurde nach dem Sturm gesperrt.\n");
    EXPECT_TRUE(ends(run("translate a.txt b.txt"), 0, "b.txt looks like German"));
    EXPECT_TRUE(fs::exists(scratch / "a.de.txt") && fs::exists(scratch / "b.en.txt"));
    EXPECT_TRUE(ends(shell("cat b.txt | $cli translate --stats"), 0, "back de-en"));
    EXPECT_TRUE(ends(run("translate --strict", "Le vieux pont a été fermé après la tempête de lundi."), 3,
                     "looks like French, but no installed model translates that"));
}

TEST_F(CommandLine, TakesAGlossaryFileAndTheSavedOne) {
    writeFile(scratch / "terms.tsv", "door\tPforte\n");
    writeFile(home / "glossaries/en_de.json",
              R"({"version": 1, "terms": [{"source": "gate", "target": "Gatter"}]})");
    const std::string both =
        run("translate -m acme/tiny --glossary terms.tsv --saved-glossary", "A door, a gate.").output;
    EXPECT_TRUE(both.find("Pforte") != std::string::npos && both.find("Gatter") != std::string::npos) << both;
    EXPECT_EQ(run("translate -m acme/tiny", "A gate.").output.find("Gatter"), std::string::npos);
    EXPECT_TRUE(ends(run("translate -m acme/tiny --glossary missing.csv"), 1, "missing.csv"));
    EXPECT_EQ(run("translate -m acme/tiny --glossary terms.tsv --raw").status, 2);
}

TEST_F(CommandLine, FilesAreWrittenBesideTheirSourcesAndNeverOverThem) {
    writeFile(scratch / "a.txt", "Hello.\n");
    EXPECT_TRUE(ends(run("translate -m acme/tiny missing.txt a.txt"), 1, "missing.txt: cannot open"));
    EXPECT_EQ(contentOf(scratch / "a.de.txt"), run("translate -m acme/tiny", "Hello.\n").output);
    EXPECT_TRUE(ends(run("translate -m acme/tiny a.txt -o ./a.txt"), 2, "would replace"));
    EXPECT_TRUE(ends(run("translate -m acme/tiny -o a.txt <a.txt"), 2, "would replace"));
    EXPECT_EQ(contentOf(scratch / "a.txt"), "Hello.\n");

    writeFile(scratch / "b.part", "Kept.\n");
    EXPECT_TRUE(ends(run("translate -m acme/tiny b.part -o b"), 0, ""));
    EXPECT_TRUE(ends(run("translate -m acme/tiny a.txt -o /dev/stdout >>b.part"), 0, ""));
    EXPECT_EQ(contentOf(scratch / "b.part"), "Kept.\n" + contentOf(scratch / "a.de.txt"));
}

TEST_F(CommandLine, AFileReadsTheSameByNameByPipeAndAsJson) {
    const std::string text = "Die Brücke wurde nach dem Sturm gesperrt, heißt es größtenteils.\n";
    const std::string expected = run("translate -m acme/tiny --json", text).output;
    const std::string plain = run("translate -m acme/tiny", text).output;
    for (const auto& [encoding, start, flag] : {std::tuple{"windows-1252", "", ""},
                                                {"UTF-16LE", "\uFEFF", ""},
                                                {"UTF-16BE", "", ""},
                                                {"IBM850", "", "--encoding cp850"}}) {
        SCOPED_TRACE(encoding);
        writeFile(scratch / "a.txt", *encodedIn(encoding, start + text));
        const std::string command = fmt::format("translate -m acme/tiny {} -o - ", flag);
        EXPECT_EQ(run(command + "--json a.txt").output, expected);
        const Result piped = run(command + "<a.txt");
        EXPECT_EQ(piped.output, plain);
        EXPECT_EQ(piped.errors.find("--encoding") != std::string::npos,
                  encoding == std::string("windows-1252"));
        EXPECT_EQ(withoutByteOrderMark(decodeText(run(command + "a.txt").output, {.given = encoding}).text),
                  plain);
    }
    EXPECT_THAT(
        run("translate -m acme/tiny --json --encoding ISO-2022-JP", *encodedIn("ISO-2022-JP", "橋\n")).output,
        ::testing::HasSubstr("橋"));
    EXPECT_TRUE(ends(run("translate --encoding klingon"), 2, "no known encoding"));
}

TEST_F(CommandLine, InvalidUtf8IsNamedAndKeepsTheOldResult) {
    writeFile(scratch / "a.txt", "Zoë.\nCaf\xE9.\n");
    writeFile(scratch / "a.de.txt", "old");
    EXPECT_TRUE(
        ends(run("translate -m acme/tiny --raw a.txt"), 1, "a.txt: has a byte that is not UTF-8 on line 2"));
    EXPECT_EQ(contentOf(scratch / "a.de.txt"), "old");
    EXPECT_FALSE(fs::exists(scratch / ".a.de.txt.dragoman-part"));
}

TEST_F(CommandLine, WritesThatFailAreNamedAndInstallNothing) {
    EXPECT_TRUE(ends(run("translate -m acme/tiny >/dev/full", "Hello.\n"), 1, "No space left on device"));
    EXPECT_TRUE(
        ends(shell("ulimit -f 40; $cli models install acme/tiny"), 1, "cannot write: File too large"));
    EXPECT_EQ(run("models list").output, "");
    EXPECT_TRUE(ends(run("models install acme/tiny"), 0, ""));
}

TEST_F(CommandLine, ALineIsAnsweredBeforeTheInputEnds) {
    const Result result = shell(
        "mkfifo reply; { echo Hello.; read -r line <reply; echo \"$line\" >seen; } | $cli translate -m "
        "acme/tiny | tee reply");
    EXPECT_EQ(contentOf(scratch / "seen"), result.output);
    EXPECT_GT(result.output.size(), 1);
}

TEST_F(CommandLine, ScoreAndBenchCheckThatFilesAlign) {
    writeFile(scratch / "one", "a\n");
    writeFile(scratch / "two", "a\nb\n");
    EXPECT_LT(std::stod(run("score -m acme/tiny one one").output), 0);
    EXPECT_TRUE(ends(run("score -m acme/tiny one two"), 1, "number of lines: 1 and 2"));
    EXPECT_TRUE(ends(run("bench -m acme/tiny one --reference two"), 1, "number of lines: 1 and 2"));
    const Json figures = Json::parse(
        run("bench -m acme/tiny two --reference two --raw --fixed-length 7 --typed 1 --json").output);
    EXPECT_EQ(figures["target_tokens"], 14);
    for (const char* key :
         {"chrf", "single_median_ms", "typed_word_ms", "peak_memory_mb", "stage_seconds", "share_of_ceiling"})
        EXPECT_TRUE(figures.contains(key)) << key;
}

TEST_F(CommandLine, AnUnknownInstructionSetIsRefused) {
    EXPECT_TRUE(ends(shell("DRAGOMAN_ISA=neon $cli translate -m acme/tiny"), 1, "DRAGOMAN_ISA"));
}

// The sanitizers' shadow memory does not fit in the emulator.
#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
TEST_F(CommandLine, AProcessorWithoutAvx2Translates) {
    SKIP_WITHOUT_REAL_MODEL();
    home = environment({"DRAGOMAN_TEST_HOME"});
    const Result result =
        shell("qemu-x86_64 -cpu core2duo $cli translate -m t5-small --to de --stats", "The water is cold.\n");
    EXPECT_TRUE(ends(result, 0, "CPU (scalar)"));
    EXPECT_EQ(result.output, "Das Wasser ist kalt.\n");
}
#endif

}  // namespace
}  // namespace dragoman::testing
