#include "engine/document_jobs/corrections.h"
#include "engine/document_jobs/document_translation.h"
#include "engine/documents/pdf/tools.h"
#include "engine/storage/sentence_store.h"
#include "engine/storage/translation_memory.h"
#include "engine/support/json_file.h"
#include "tests/documents/document_fixture.h"
#include "tests/support/loaded_model.h"
#include "tests/support/made_up_pdf.h"
#include "tests/support/text_cases.h"

namespace dragoman::testing {
namespace {

class DocumentJob : public ::testing::Test {
protected:
    struct Outcome {
        std::string bytes;
        Index sentences = 0;  // that the model worked on
    };

    Outcome translate(const std::string& name, const std::string& bytes) {
        const Document document(bytes, name);
        DocumentTranslation translation(document, setup.translator);
        const JobReport report = translation.run(
            setup, {.onNotice = [this](const std::string& message) { notices.push_back(message); }});
        return {translation.write(document, DocumentTranslation::Languages::Target).bytes, report.sentences};
    }

    ScratchFolder scratch;
    ModelRunner runner;
    DocumentSetup setup{.translator = runner.of(loadModel(writeModel(scratch / "tiny"))),
                        .options = {.search = SearchMode::Greedy},
                        .folders = Folders::under(scratch / "home")};
    std::vector<std::string> notices;
};

TEST_F(DocumentJob, ASentenceKnowsItsBoldItalicsAndLinksInEachFormat) {
    const auto emphasesIn = [&](const std::string& name, const std::string& bytes) {
        const DocumentTranslation translation(Document(bytes, name), setup.translator);
        std::string all;
        for (const auto& sentence : translation.sentences())
            for (const auto& [span, emphasis] : sentence.emphases)
                all += fmt::format("{}:{}{}{} ", span.in(sentence.text), emphasis.isBold ? "b" : "",
                                   emphasis.isItalic ? "i" : "", emphasis.isLink ? "l" : "");
        return all;
    };
    EXPECT_EQ(emphasesIn("a.md", "Run `x` **now**. Then *see* ~~all~~ [it](u).\n"), "now:b see:i it:l ");
    EXPECT_EQ(emphasesIn("a.html", "<p>Café <b>is <a href=u>open</a></b> today."), "is :b open:bl ");
    EXPECT_EQ(
        emphasesIn(
            "a.docx",
            wordFile(R"(<w:p><w:r><w:rPr><w:b w:val="0"/></w:rPr><w:t xml:space="preserve">It </w:t></w:r>)"
                     "<w:r><w:rPr><w:b/></w:rPr><w:t>rains</w:t></w:r></w:p>")),
        "rains:b ");
}

TEST_F(DocumentJob, ASnapshotOfAnEarlierReleaseOpensAndIsNoRevision) {
    const Document document("Snow falls.", "a.txt");
    DocumentTranslation translation(document, setup.translator);
    translation.run(setup, {});
    translation.correct(0, "Es schneit.");
    Json record = Json::from_cbor(translation.snapshot());
    record["sentences"][0].erase(2);
    std::string old;
    Json::to_cbor(record, old);
    EXPECT_EQ(DocumentTranslation(document, old).sentences().at(0).ofUser->text, "Es schneit.");
    translation.compareWith(old);
    EXPECT_EQ(translation.countWordsByNovelty()[0], 2);
}

TEST_F(DocumentJob, FlagsWhatOcrIsUnsureOfAndWhatIsSetTooSmall) {
    const std::string page = pdfOf(
        {"48 696 40 14 re S " + linesAt(50, 100, {"Go on."}) + linesAt(50, 300, {"The door is open."})});
    const Document document(page, "a", {.pdfResult = "pdf"});
    DocumentTranslation translation(document, setup.translator);
    translation.run(setup, {});
    translation.correct(0, "Fahren Sie bitte mit dem nächsten Schritt dieser Anleitung fort.");
    translation.correct(1, "Die Tür ist offen.");
    translation.flagShrunk(translation.write(document, DocumentTranslation::Languages::Target));
    EXPECT_EQ(translation.sentences()[0].translation()->flags, Flags{Flag::Shrunk});
    EXPECT_EQ(translation.sentences()[1].translation()->flags, Flags{});

    const std::string blotted = pdfOf({linesAt(50, 100, {"The door of the old house is open today."}) +
                                       "BT /F 10 Tf 72 700.8 Td (wxzq) Tj ET"});
    const Document scan(pdf::rendered(blotted, {{1, 0, 50, 300, 100}, 200, pdf::Rendering::Format::Png}, {}),
                        "a");
    DocumentTranslation read(scan, setup.translator);
    read.run(setup, {});
    EXPECT_TRUE(read.sentences().at(0).translation()->flags.contains(Flag::UnsureReading))
        << read.sentences()[0].text;
}

TEST_F(DocumentJob, ARevisedDocumentCostsOnlyItsChanges) {
    const std::string page = "<p>The door is <b>open</b>. The door is open.<p>It rains.";
    const Outcome first = translate("a.html", page);
    EXPECT_EQ(first.sentences, 2);
    const Outcome again = translate("a.html", page);
    EXPECT_EQ(again.sentences, 0);
    EXPECT_EQ(again.bytes, first.bytes);
    EXPECT_EQ(translate("a.html", page + " We stay.").sentences, 1);
    EXPECT_EQ(SentenceStore::sizeIn(setup.folders).sentences, 3);
    EXPECT_EQ(fs::status(SentenceStore::fileIn(setup.folders)).permissions() & fs::perms::others_all,
              fs::perms::none);
    SentenceStore::clear(setup.folders);
    EXPECT_EQ(translate("a.html", page).sentences, 2);
}

TEST_F(DocumentJob, NumbersInCellsAreWrittenByTheTargetsRulesAndReadByTheDocuments) {
    EXPECT_EQ(translate("a.html", "<td>1,250.50<td><b>2,125</b><td>(3.5%)<td>2024<td>1.2.3").bytes,
              "<td>1.250,50<td><b>2.125</b><td>(3,5%)<td>2024<td>1.2.3");
    const std::string european = "<td>1.250,50<td>2,125";
    EXPECT_EQ(translate("b.html", european).bytes, european);
    const std::string outline = "<td>1.1<td>1.2<td>2.1";
    EXPECT_EQ(translate("c.html", outline).bytes, outline);
}

TEST_F(DocumentJob, TheStoreKeepsWhereAFlagIs) {
    const Translation stored{.text = "am 03/04/24",
                             .flags = {Flag::Number, Flag::Addition},
                             .flagSpans = {{Flag::Number, {3, 11}, {3, 11}}}};
    SentenceStore store(setup.folders);
    store.add(
        std::vector<SentenceStore::Entry>{{"key", "on 03/04/24", std::make_shared<Translation>(stored)}});
    const SharedTranslation found = store.find("key", "on 03/04/24");
    ASSERT_NE(found, nullptr);
    EXPECT_EQ(found->flags, stored.flags);
    EXPECT_EQ(found->flagSpans, stored.flagSpans);
}

TEST_F(DocumentJob, NothingIsReusedFromAnotherModelSearchOrGlossary) {
    translate("a.txt", "It rains.");
    setup.options.search = SearchMode::Beam;
    EXPECT_EQ(translate("a.txt", "It rains.").sentences, 1);
    setup.options.glossary = std::make_shared<Glossary>(std::vector<Term>{{"rains", "regnet"}}, "en");
    EXPECT_EQ(translate("a.txt", "It rains.").sentences, 1);
    setup.translator = runner.of(loadModel(writeModel(scratch / "other")));
    EXPECT_EQ(translate("a.txt", "It rains.").sentences, 1);
}

TEST_F(DocumentJob, PlainTextComesOutAsIfItWerePasted) {
    setup.usesStore = false;
    const std::string text =
        "  - The library will stay closed for a week while the\n    heating is replaced. See "
        "www.example.org.\n\n1. Go\tthere\n";
    const TranslatedText pasted = setup.translator.translate(text, {setup.options});
    EXPECT_EQ(translate("a.txt", text).bytes, assemble(text, pasted.spans, pasted.sentences));
    EXPECT_FALSE(fs::exists(SentenceStore::fileIn(setup.folders)));
}

TEST_F(DocumentJob, AStoppedJobGoesOnToTheSameResult) {
    std::string text;
    for (int i = 0; i < 60; ++i) text += fmt::format("This is line {}.\n\n", i);
    const Document document(text, "a.txt");
    DocumentTranslation translation(document, setup.translator);
    {
        const auto pause = runner.pause();
        std::stop_source stop;
        EXPECT_THROW(
            translation.run(setup, {.onStep = [&](const std::string&, double) { stop.request_stop(); },
                                    .stop = stop.get_token()}),
            Cancelled);
    }
    EXPECT_TRUE(failsSaying([&] { translation.write(document, DocumentTranslation::Languages::Target); },
                            {"not yet translated"}));
    translate("a.txt", text.substr(0, text.size() / 2));
    EXPECT_LT(translation.run(setup, {}).sentences, 40);
    setup.usesStore = false;
    EXPECT_EQ(translation.write(document, DocumentTranslation::Languages::Target).bytes,
              translate("a.txt", text).bytes);
}

TEST_F(DocumentJob, AStoreOrAMemoryThatCannotBeReadIsReportedAndDoneWithout) {
    const std::string junk(5000, 'x');
    writeFile(SentenceStore::fileIn(setup.folders), junk);
    writeFile(TranslationMemory::fileIn(setup.folders), junk);
    EXPECT_EQ(translate("a.txt", "It rains.").sentences, 1);
    EXPECT_THAT(notices, ::testing::ElementsAre(HasSubstr("memory is not used"), HasSubstr("is damaged")));
    EXPECT_EQ(contentOf(TranslationMemory::fileIn(setup.folders)), junk);
    translate("a.txt", "It rains.");
    EXPECT_EQ(translate("a.txt", "It rains.").sentences, 0);
}

TEST_F(DocumentJob, TheMemoryOutranksTheModelUnlessItLacksAnObject) {
    TranslationMemory(setup.folders)
        .add({{{"en-GB", "de"}, "It  rains.", "Es regnet."},
              {{"en", "de"}, "Run {1} now.", "Los."},
              {{"en", "fr"}, "Go.", "Va."}});
    const Outcome outcome = translate("a.md", "It\nrains.\n\nRun `make` now.\n\nGo.");
    EXPECT_THAT(outcome.bytes, ::testing::AllOf(::testing::StartsWith("Es regnet.\n"), HasSubstr("`make`"),
                                                Not(HasSubstr("Va."))));
    EXPECT_EQ(outcome.sentences, 2);
    EXPECT_THAT(notices, Contains(HasSubstr("needs {1} exactly once")));
}

TEST(Corrections, TakeOverTheLinksOfTheWordsThatTheyKeepOrReplace) {
    const Translation model{.text = "Das rote Haus",
                            .alignment = {{{0, 3}, {0, 3}}, {{4, 7}, {4, 8}}, {{8, 13}, {9, 13}}}};
    EXPECT_THAT(corrected("Ein rotes altes Haus", &model).alignment,
                ::testing::ElementsAre(Link{{0, 3}, {0, 3}}, Link{{4, 7}, {4, 9}}, Link{{8, 13}, {16, 20}}));
}

TEST(Memory, GoesThroughTmxWhole) {
    const ScratchFolder scratch;
    TranslationMemory first(Folders::under(scratch / "first"));
    first.add({{{"en", "de"}, "a <b> & 'c'", "\"ä\" ]]>"},
               {{"ja", "en"}, "猫", "cat"},
               {{"en", "de"}, "a <b> & 'c'", "later"}});
    EXPECT_EQ(first.exportTmx(scratch / "all.tmx"), 2);
    TranslationMemory second(Folders::under(scratch / "second"));
    EXPECT_EQ(second.importTmx(scratch / "all.tmx"), 2);
    EXPECT_EQ(second.find({"en", "de"}, "a <b> & 'c'"), "later");
    EXPECT_EQ(second.find({"ja", "en"}, "猫"), "cat");
    EXPECT_EQ(second.clear({"", "de"}), 1);
    EXPECT_EQ(second.list().size(), 1);
    first.add({{{"en", "de"}, "It rains. We stay.", "Es regnet. Wir bleiben."}});
    first.exportTmx(scratch / "all.tmx");
    second.importTmx(scratch / "all.tmx", {"en", "de"});
    EXPECT_EQ(second.find({"en", "de"}, "We stay."), "Wir bleiben.");
}

TEST(Memory, Version1OpensAndALaterOneIsLeftAlone) {
    const ScratchFolder scratch;
    const Folders folders = Folders::under(scratch.path());
    Database written(scratch / "memory.sqlite",
                     {0x4472544D, 1,
                      "CREATE TABLE units (source TEXT NOT NULL, source_language TEXT NOT NULL, "
                      "target_language TEXT NOT NULL, target TEXT NOT NULL,"
                      "PRIMARY KEY (source, source_language, target_language)); INSERT INTO units VALUES "
                      "('Yes', 'en', 'de', 'Ja')"});
    EXPECT_EQ(TranslationMemory(folders).find({"en", "de"}, "Yes"), "Ja");
    written.query("PRAGMA user_version = 2");
    EXPECT_TRUE(failsSaying([&] { const TranslationMemory later(folders); }, {"version 2", "later release"}));
}

TEST_F(DocumentJob, WithARealModelPassesEachDocumentCase) {
    SKIP_WITHOUT_REAL_MODEL();
    SKIP_WITHOUT_TEST_DATA();
    setup = {.translator = runner.of(loadRealModel()), .usesStore = false, .usesMemory = false};
    int checked = 0;
    for (const Json& each : textCases()) {
        if (!isDocumentCase(each)) continue;
        const std::string output = translate(each["kind"] == "markdown" ? "a.md"
                                             : each["kind"] == "html"   ? "a.html"
                                                                        : "a",
                                             each["input"])
                                       .bytes;
        SCOPED_TRACE(output);
        expectToPass(each, output);
        ++checked;
    }
    EXPECT_GT(checked, 0);
    EXPECT_EQ(translate("a.html", "I have <b>seen</b> the <i>red</i> house.").bytes,
              "Ich habe das <i>rote</i> Haus <b>gesehen</b>.");
}

TEST_F(DocumentJob, TheMemoryOfTheClosestRegionWins) {
    TranslationMemory memory(setup.folders);
    memory.add({{{"en", "de-AT"}, "January", "Jänner"},
                {{"en", "de-DE"}, "January", "Januar"},
                {{"en", "de-CH"}, "January", "Jenner"}});
    EXPECT_EQ(translate("a.txt", "January").bytes, "Januar");
    setup.wanted = {"en", "de-AT"};
    EXPECT_EQ(translate("a.txt", "January").bytes, "Jänner");
    memory.add({{{"en", "pt-PT"}, "Bus", "Autocarro"}, {{"en-GB", "pt-BR"}, "Bus", "Ônibus"}});
    EXPECT_EQ(memory.find({"en", "pt-BR"}, "Bus"), "Ônibus");
    EXPECT_EQ(memory.find({"en", "pt-AO"}, "Bus"), "Autocarro");
}

TEST_F(DocumentJob, AParagraphOfAMemoryIsSplitOnlyWhereThePairsArePlain) {
    const auto unit = [](const std::string& source, const std::string& target) {
        return "<tu><tuv xml:lang='en'><seg>" + source + "</seg></tuv><tuv xml:lang='de'><seg>" + target +
               "</seg></tuv></tu>";
    };
    writeFile(scratch / "a.tmx",
              "<tmx><header srclang='en'/><body>" +
                  unit("Wait. Then remove the cover and clean the filter.",
                       "Warten Sie, und nehmen Sie den Deckel ab. Filter reinigen.") +
                  unit("Take 2 of them. Leave 3 of them.", "Lass 3 davon hier. Nimm 2 davon.") +
                  unit("It is late. We go home now.", "Es ist spät. Wir gehen jetzt heim.") +
                  "</body></tmx>");
    TranslationMemory memory(setup.folders);
    memory.add({{{"en", "de"}, "It is late.", "Spät ist es."}});
    TranslationMemory::Changes changes;
    memory.importTmx(scratch / "a.tmx", {}, &changes);
    // An undo and a redo leave what was inferred in doubt.
    memory.restore(changes.added, changes.removed);
    EXPECT_EQ(memory.size(), 1);
    memory.restore(changes.removed, changes.added);
    EXPECT_FALSE(memory.find({"en", "de"}, "Wait."));
    EXPECT_FALSE(memory.find({"en", "de"}, "Take 2 of them."));
    EXPECT_EQ(memory.find({"en", "de"}, "We go home now."), "Wir gehen jetzt heim.");
    EXPECT_EQ(memory.find({"en", "de"}, "It is late."), "Spät ist es.");
    // Once a person has given the same pair, no model may refute it.
    EXPECT_FALSE(memory.rivalsOf("We go home now.", "Wir gehen jetzt heim.").empty());
    memory.add({{{"en", "de"}, "We go home now.", "Wir gehen jetzt heim."}});
    EXPECT_TRUE(memory.rivalsOf("We go home now.", "Wir gehen jetzt heim.").empty());
}

TEST_F(DocumentJob, AnUndoInTheMemoryLeavesLaterCorrections) {
    TranslationMemory memory(setup.folders);
    const TranslationMemory::Unit first{{"en", "de"}, "It rains.", "Regen."};
    const TranslationMemory::Unit second{{"en", "de"}, "It rains.", "Es regnet."};
    memory.add({first});
    memory.replace({first}, {second});
    memory.add({{{"en", "de"}, "It rains.", "Es gießt."}});
    EXPECT_EQ(memory.restore({second}, {first}), 1);
    EXPECT_EQ(memory.restore({second}, {}), 0);
    EXPECT_EQ(memory.find({"en", "de"}, "It rains."), "Es gießt.");
}

TEST_F(DocumentJob, AChangedRecordOfTheStoreIsTranslatedAgain) {
    const std::string good = translate("a.txt", "It rains.").bytes;
    replaceIn(SentenceStore::fileIn(setup.folders), good, std::string(good.size(), 'x'));
    const Outcome again = translate("a.txt", "It rains.");
    EXPECT_EQ(again.bytes, good);
    EXPECT_EQ(again.sentences, 1);
    EXPECT_EQ(translate("a.txt", "It rains.").sentences, 0);
}

TEST_F(DocumentJob, ASnapshotGivesTheSameDocumentWithoutAModel) {
    std::string text = "One <b>two</b>. Three.<p>";
    for (int i = 0; i < 60; ++i) text += "QZXJV, ";
    const Document document(text, "a.html");
    DocumentTranslation translation(document, setup.translator);
    translation.run(setup, {});
    translation.correct(1, "Mine.");
    const auto bytesOf = [&](const DocumentTranslation& each) {
        return each.write(document, DocumentTranslation::Languages::Target).bytes;
    };
    EXPECT_EQ(bytesOf(DocumentTranslation(document, translation.snapshot())), bytesOf(translation));
    EXPECT_TRUE(failsSaying([&] { DocumentTranslation(Document("Other.", "a.txt"), translation.snapshot()); },
                            {"Add it again"}));
}

TEST_F(DocumentJob, TheModelRefutesSentencesThatAMemorysParagraphHadInAnotherOrder) {
    SKIP_WITHOUT_REAL_MODEL();
    setup.translator = runner.of(loadRealModel());
    const auto after = [&](const std::string& target) {
        writeFile(scratch / "a.tmx",
                  "<tmx><header srclang='en'/><body><tu><tuv xml:lang='en'><seg>The water is cold. The house "
                  "is old.</seg></tuv><tuv xml:lang='de'><seg>" +
                      target + "</seg></tuv></tu></body></tmx>");
        TranslationMemory(setup.folders).clear();
        TranslationMemory(setup.folders).importTmx(scratch / "a.tmx");
        return translate("a.txt", "The water is cold.").bytes;
    };
    EXPECT_EQ(after("Kalt ist das Wasser. Alt ist das Haus."), "Kalt ist das Wasser.");
    EXPECT_EQ(after("Alt ist das Haus. Kalt ist das Wasser."), "Das Wasser ist kalt.");
}

}  // namespace
}  // namespace dragoman::testing
