#include "engine/bitext/glossary_files.h"
#include "engine/library/archive.h"
#include "tests/support/installing.h"

namespace dragoman::testing {
namespace {

class Keeping : public WithLibrary {
protected:
    std::vector<std::string> names() const {
        std::vector<std::string> all;
        for (const InstalledModel& model : Library(folders).list()) all.push_back(model.name + model.problem);
        return all;
    }

    static std::ptrdiff_t filesUnder(const fs::path& folder) {
        return std::ranges::count_if(fs::recursive_directory_iterator(folder),
                                     [](const auto& each) { return each.is_regular_file(); });
    }
};

TEST_F(Keeping, AnImportCopiesOnlyTheModelAndTakesAFreeName) {
    writeFile(published / "optimizer.pt", "large");
    const InstalledModel model = import({published});
    EXPECT_EQ(std::tie(model.name, model.format, model.source),
              std::tuple("tiny", "Hugging Face Marian", ""));
    EXPECT_FALSE(fs::exists(model.folder / "optimizer.pt"));
    EXPECT_EQ(import({published / ""}).name, "tiny-2");
    EXPECT_TRUE(failsSaying([&] { import({published, "tiny"}); }, {"already"}));
    EXPECT_TRUE(failsSaying([&] { import({published, "../out"}); }, {"cannot be a model's name"}));
    EXPECT_TRUE(hub.requests().empty());
}

TEST_F(Keeping, PiecesAndLanguagesCanComeFromOutside) {
    fs::rename(published / "source.spm", scratch / "english.model");
    fs::rename(published / "target.spm", scratch / "german.model");
    fs::remove(published / "tokenizer_config.json");
    EXPECT_THROW(import({published}), PiecesMissing);
    ImportRequest request{
        .path = published,
        .hints = {.source = {scratch / "english.model"}, .target = {scratch / "german.model"}},
        .needsLanguages = true};
    EXPECT_THROW(import(request), LanguagesMissing);
    request.hints.direction = {"eng", "nor"};
    request.hints.prompt = "a b";
    const InstalledModel model = import(request);
    fs::remove(scratch / "english.model");
    const Checkpoint checkpoint = openCheckpoint(model.folder);
    EXPECT_EQ(model.languages, LanguagePairs::of({"en", "nb"}));
    EXPECT_EQ(checkpoint.promptFor({"en", "nb"}).before, checkpoint.sourceTokenizer->encode("a b"));
}

TEST_F(Keeping, AnExportImportsWholeElsewhereUnlessItWasDamaged) {
    const InstalledModel original = install();
    for (const char* name : {"tiny.tar", "tiny.zip"}) {
        exportModel(original, scratch / name, {});
        const InstalledModel copy =
            Installer(Folders::under(scratch / "other" / name), Hub(options)).import({scratch / name}, {});
        EXPECT_EQ(std::tie(copy.name, copy.source, copy.languages),
                  std::tie(original.name, original.source, original.languages));
        EXPECT_EQ(contentOf(copy.folder / "model.safetensors"), contentOf(published / "model.safetensors"));
    }
    runIn(scratch.path(), "tar tf tiny.tar | grep -q tiny/vocab.json");
    replaceIn(scratch / "tiny.tar", "swish", "gelu\"");
    EXPECT_TRUE(
        failsSaying([&] { import({scratch / "tiny.tar"}); }, {"tiny.tar/tiny/config.json", "checksum"}));
}

TEST_F(Keeping, ArchiveEntriesCannotLeaveTheirFolder) {
    writeFile(scratch / "hub/outside", "x");
    runIn(published,
          "tar cPf ../../../up.tar . ../../outside && zip -qr ../../../up.zip . ../../outside && "
          "tar cPf ../../../root.tar . \"$PWD/vocab.json\"");
    for (const char* name : {"up.tar", "up.zip", "root.tar"})
        EXPECT_TRUE(failsSaying([&] { import({scratch / name}); }, {name, "leads outside"}));

    // A link, and then a file that would be written through it.
    runIn(scratch.path(),
          "mkdir a b b/link target && ln -s \"$PWD/target\" a/link && touch b/link/file && tar cf link.tar "
          "-C a link -C ../b link/file");
    unpackArchive(scratch / "link.tar", scratch / "unpacked", {});
    EXPECT_TRUE(fs::is_empty(scratch / "target"));
    EXPECT_EQ(filesUnder(folders.models), 0);
}

TEST_F(Keeping, ADamagedCompressedArchiveIsFoundByItsChecksum) {
    runIn(published.parent_path(), "tar czf ../../m.tar.gz tiny && tar --zstd -cf ../../m.tar.zst tiny");
    for (const char* name : {"m.tar.gz", "m.tar.zst"}) {
        EXPECT_EQ(import({scratch / name}).problem, "");
        std::string bytes = contentOf(scratch / name);
        bytes[bytes.size() - (std::string_view(name).ends_with("gz") ? 6 : 2)] ^= 1;
        writeFile(scratch / name, bytes);
        EXPECT_TRUE(failsSaying([&] { import({scratch / name}); }, {name, "damaged"}));
    }
}

TEST_F(Keeping, VerifyingFindsAChangedByteAndInstallingMendsIt) {
    const fs::path vocabulary = install().folder / "vocab.json";
    EXPECT_EQ(library.verify("tiny", {}).problem, "");
    replaceIn(vocabulary, "<pad>", "<pod>");
    EXPECT_EQ(library.at("tiny").problem, "");
    EXPECT_NE(library.verify("tiny", {}).problem.find("vocab.json: has changed"), std::string::npos);
    EXPECT_NE(library.at("tiny").problem, "");
    EXPECT_EQ(install().problem, "");
}

TEST_F(Keeping, RemovingLeavesNothingBehind) {
    install();
    library.remove("acme/tiny");
    hub.setFault(FakeHub::Fault::DropsHalfway);
    EXPECT_THROW(install(), NetworkError);
    library.remove("tiny");
    EXPECT_EQ(filesUnder(scratch / "home"), 0);
    EXPECT_TRUE(failsSaying([&] { library.remove("tiny"); }, {"no installed model"}));
}

TEST_F(Keeping, TheLibraryMovesWithItsModels) {
    install();
    EXPECT_TRUE(
        failsSaying([&] { library.moveTo(folders.models / "tiny/sub", {}); }, {"inside the library"}));
    writeFile(scratch / "taken/tiny/notes.txt", "mine");
    EXPECT_TRUE(failsSaying([&] { library.moveTo(scratch / "taken", {}); }, {"in the way"}));
    writeModel(scratch / "hub/acme/paused");
    hub.setFault(FakeHub::Fault::DropsHalfway);
    EXPECT_THROW(install("acme/paused"), NetworkError);
    library.moveTo(scratch / "disk", {});
    EXPECT_GT(library.unfinished().at(0).bytes, 0);
    EXPECT_EQ(Library(folders).verify("tiny", {}).folder, fs::canonical(scratch / "disk/tiny"));
    EXPECT_EQ(filesUnder(folders.models), 0);
    fs::rename(scratch / "disk", scratch / "unplugged");
    EXPECT_TRUE(failsSaying([&] { names(); }, {"the folder is gone"}));
    Library(folders).moveTo(scratch / "unplugged", {});
    EXPECT_EQ(names(), std::vector<std::string>{"tiny"});
}

TEST_F(Keeping, TwoProcessesCannotWorkOnOneModel) {
    install();
    const StagingFolder other = library.stage("acme/tiny");
    EXPECT_TRUE(failsSaying([&] { library.remove("tiny"); }, {"another Dragoman"}));
    EXPECT_TRUE(failsSaying([&] { install(); }, {"another Dragoman"}));
    EXPECT_EQ(import({published}).name, "tiny-2");
}

TEST_F(Keeping, WhatVersionOneStoredOpensWhole) {
    writeFile(folders.models / "old/weights", "12345");
    writeFile(
        folders.models / "old/dragoman-model.json",
        R"({"version": 1, "source": "acme/old", "revision": "abc", "directions": [["en", "fr"], ["en", "cmn-Hans"]], "files": {"weights": 5}})");
    const InstalledModel model = library.verify("old", {});
    EXPECT_EQ(std::tuple(model.source, model.revision, model.bytes(), model.problem),
              std::tuple("acme/old", "abc", 5U, ""));
    EXPECT_EQ(model.languages.directions(), (std::vector<Direction>{{"en", "fr"}, {"en", "zh"}}));
    writeFile(folders.settings / "glossaries/en_cmn-Hans.json",
              R"({"version": 1, "terms": [{"source": "tea", "target": "茶"}]})");
    EXPECT_EQ(loadSavedTerms(folders, {"en", "zh"}), (std::vector<Term>{{"tea", "茶"}}));
}

TEST_F(Keeping, WhatVersionTwoStoredOpensWholeAndALaterOneIsNamed) {
    writeFile(scratch / "disk/new/weights", "12345");
    writeFile(folders.settings / "library.json", Json{{"version", 1}, {"folder", scratch / "disk"}}.dump());
    writeFile(scratch / "disk/new/dragoman-model.json",
              R"({"version": 2, "source": "", "revision": "", "format": "Argos", "licence": "MIT",
        "suspicion": "odd", "damaged_file": "", "languages": [{"from": ["th", "id"], "to": ["en"]}],
        "files": {"weights": {"size": 5, "checksum": "5994471abb01112afcc18159f6cc74b4f511b99806da59b3caf5a9c173cacfc5"}}})");
    const InstalledModel model = Library(folders).verify("new", {});
    EXPECT_EQ(std::tie(model.format, model.licence, model.suspicion, model.problem),
              std::tuple("Argos", "MIT", "odd", ""));
    EXPECT_EQ(model.languages.sources(), (std::vector<std::string>{"th", "id"}));
    replaceIn(scratch / "disk/new/dragoman-model.json", "2", "4");
    EXPECT_NE(names().at(0).find("newer Dragoman"), std::string::npos);
    EXPECT_TRUE(failsSaying([&] { import({published, "new"}); }, {"already"}));
}

TEST_F(Keeping, AModelThatDoesNotEndOrWritesAnotherLanguageIsSuspect) {
    EXPECT_NE(install().suspicion.find("did not end by itself"), std::string::npos);
    SKIP_WITHOUT_REAL_MODEL();
    const fs::path real = realModelFolders().models / "t5-small";
    EXPECT_EQ(InstalledModel::inspect(real).suspicion, "");
    const InstalledModel wrong =
        import({.path = real, .hints = {{"en", "it"}, "translate English to French:"}});
    EXPECT_NE(wrong.suspicion.find("asked for Italian, it translated a sample into French"),
              std::string::npos)
        << wrong.suspicion;
}

}  // namespace

}  // namespace dragoman::testing
