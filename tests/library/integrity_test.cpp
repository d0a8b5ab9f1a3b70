#include <fstream>

#include "engine/model/model_pool.h"
#include "platform/mapped_file.h"
#include "tests/support/installing.h"
#include "tests/support/loaded_model.h"

namespace dragoman::testing {
namespace {

/// As a failing disk would, or a program that puts the time back.
void changeBytesOf(const fs::path& file) {
    const auto time = fs::last_write_time(file);
    std::fstream(file, std::ios::in | std::ios::out | std::ios::binary)
            .seekp(static_cast<std::streamoff>(fs::file_size(file) / 2))
        << "damaged bytes";
    fs::last_write_time(file, time);
}

class Integrity : public WithLibrary {
protected:
    std::string translationBy(const std::shared_ptr<const Model>& model) {
        return runner.translate({model, "The river is deep.", {.raw = true}}).sentences.at(0)->text;
    }
    fs::path preparedWeights() const {
        return WeightCache(folders.cache, openCheckpoint(request.folder)).fileFor("int8");
    }

    ModelRequest request{install().folder, folders.cache};
    ModelRunner runner;
    std::string good = translationBy(Model::load(request));
};

TEST_F(Integrity, ChangedPreparedWeightsAreMadeAgain) {
    const std::string bytes = contentOf(preparedWeights());
    changeBytesOf(preparedWeights());
    EXPECT_EQ(translationBy(Model::load(request)), good);
    EXPECT_EQ(contentOf(preparedWeights()), bytes);
    changeBytesOf(preparedWeights());
    std::string notice;
    EXPECT_EQ(library.verify("tiny", {.onNotice = [&](const std::string& text) { notice = text; }}).problem,
              "");
    EXPECT_TRUE(notice.starts_with("1 of the prepared files of tiny was damaged")) << notice;
    EXPECT_FALSE(fs::exists(preparedWeights()));
}

TEST_F(Integrity, AFileThatIsCutOrChangedInUseIsNamedAndThenMadeAgain) {
    surviveCutFiles();
    ModelPool pool;
    for (const bool cuts : {true, false}) {
        const auto model = pool.acquire({request}).front();
        EXPECT_EQ(translationBy(model), good);
        cuts ? fs::resize_file(preparedWeights(), 100) : changeBytesOf(preparedWeights());
        EXPECT_TRUE(pool.find({request}).empty());
        EXPECT_TRUE(failsSaying([&] { translationBy(model); }, {"int8.packed", "cut or changed"}));
    }
    EXPECT_EQ(translationBy(pool.acquire({request}).front()), good);
}

TEST_F(Integrity, AChangedFileOfAnInstalledModelMarksItAsDamaged) {
    for (const char* name : {"model.safetensors", "source.spm"}) {
        changeBytesOf(request.folder / name);
        EXPECT_TRUE(failsSaying([&] { Model::load(request); }, {name, "checksum is wrong"}));
        EXPECT_EQ(library.at("tiny").damagedFile, name);
        EXPECT_EQ(install().problem, "");
    }
}

TEST_F(Integrity, AVocabularyThatIsCutAnywhereIsRefused) {
    SKIP_WITHOUT_TEST_DATA();
    const fs::path folder = copyOf(modelFile("marian-tiny"), scratch / "toy");
    const std::string whole = contentOf(folder / "vocab.spm");
    for (std::size_t size = 100; size < 400; ++size) {
        writeFile(folder / "vocab.spm", whole.substr(0, size));
        ASSERT_TRUE(failsSaying([&] { openCheckpoint(folder); }, {"vocab.spm", "truncated"})) << size;
    }
}

}  // namespace
}  // namespace dragoman::testing
