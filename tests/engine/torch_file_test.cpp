#include <zip.h>

#include <random>

#include "engine/checkpoints/containers/pickle.h"
#include "tests/support/loaded_model.h"
#include "tests/support/toolkit_files.h"

namespace dragoman::testing {
namespace {

std::string pickleOfAll(const PlainTensors& tensors) {
    return pickleOf(stateDictionaryOf(tensors), tensors);
}

class TorchFiles : public ::testing::Test {
protected:
    TorchFiles() { fs::remove(folder / "model.safetensors"); }

    void writeLegacy(const std::string& pickle) const { writeFile(file, torchFileOf(pickle, tensors)); }

    void writeZip(const std::string& pickle) const {
        std::map<std::string, std::string> entries{{"archive/data.pkl", pickle + "."}};
        for (const auto& [name, tensor] : tensors) entries["archive/data/" + name] = bytesOf(tensor, "F32");
        zip_t* zip = zip_open(file.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
        for (const auto& [name, bytes] : entries) {
            const zip_int64_t index =
                zip_file_add(zip, name.c_str(), zip_source_buffer(zip, bytes.data(), bytes.size(), 0), 0);
            zip_set_file_compression(zip, index, ZIP_CM_STORE, 0);
        }
        ASSERT_EQ(zip_close(zip), 0);
    }

    ScratchFolder scratch;
    fs::path folder = writeModel(scratch / "model");
    double expected = fingerprintOf(folder);
    fs::path file = folder / "pytorch_model.bin";
    std::map<std::string, PlainTensor> tensors = tensorsOf({});
};

TEST_F(TorchFiles, BothFormsGiveTheSameNetworkAndNoticeTruncation) {
    for (const bool zipped : {false, true}) {
        zipped ? writeZip(pickleOfAll(tensors)) : writeLegacy(pickleOfAll(tensors));
        EXPECT_EQ(fingerprintOf(folder), expected);
        fs::resize_file(file, fs::file_size(file) - 40);
        EXPECT_TRUE(failsSaying([&] { loadModel(folder); }, {"pytorch_model.bin", "truncated"}));
    }
}

TEST_F(TorchFiles, AChangedByteFailsTheZipChecksum) {
    writeZip(pickleOfAll(tensors));
    const std::string bytes = bytesOf(tensors["model.shared.weight"], "F32");
    replaceIn(file, bytes, "\1" + bytes.substr(1));
    EXPECT_TRUE(failsSaying([&] { loadModel(folder); }, {"damaged", "model.shared.weight"}));
}

TEST_F(TorchFiles, APickleThatCallsAnythingElseIsRefused) {
    const fs::path marker = scratch / "made";
    writeZip("cos\nmkdir\n(" + pickledText(marker) + "tR");
    EXPECT_TRUE(failsSaying([&] { loadModel(folder); }, {"os.mkdir", "only plain weights"}));
    EXPECT_FALSE(fs::exists(marker));
}

TEST_F(TorchFiles, DamagedPicklesAreRefusedByNameOrStayInsideTheirData) {
    std::mt19937 random(4);
    int refused = 0;
    for (int round = 0; round < 150; ++round) {
        std::string pickle = pickleOfAll(tensors);
        for (int i = 0; i < 3; ++i) pickle[random() % pickle.size()] = static_cast<char>(random());
        writeLegacy(pickle);
        try {
            loadModel(folder);
        } catch (const FileError& error) {
            EXPECT_TRUE(std::string_view(error.what()).starts_with(file.string())) << error.what();
            ++refused;
        }
    }
    EXPECT_GT(refused, 100);
}

Json optionsOfPickle(const std::string& pickle) {
    PickleReader reader(Storage::holding("options", pickle + "."));
    return optionsIn(reader.next(), "options").root();
}

TEST(Pickles, GiveOptionsThroughOmegaConfsCyclesAndPassOverUnknownObjects) {
    using namespace std::string_literals;
    const std::string node =
        "comegaconf.nodes\nAnyNode\n)\x81}(" + pickledText("_parent") + "h\0"s + pickledText("_val");
    const std::string config = "comegaconf.dictconfig\nDictConfig\n)\x81q\0}"s + pickledText("_content") +
                               "}(" + pickledText("heads") + node + pickleOf(8) + "ub" + pickledText("self") +
                               node + "h\0ub"s + pickledText("hook") + "cos\nsystem\n)Rusb";
    EXPECT_EQ(optionsOfPickle(config), Json::parse(R"({"heads": 8, "self": null, "hook": null})"));
}

TEST(Pickles, AreBoundedInDepthAndInWhatTheyStandFor) {
    using namespace std::string_literals;
    EXPECT_TRUE(failsSaying([] { optionsOfPickle("N" + std::string(100'000, '\x85')); }, {"too deep"}));
    std::string doubling = "N";
    for (int i = 0; i < 30; ++i) doubling += "q\0h\0\x86"s;
    EXPECT_TRUE(failsSaying([&] { optionsOfPickle(doubling); }, {"too large"}));
    EXPECT_TRUE(failsSaying([] { optionsOfPickle("Nr\xFF\xFF\xFF\xFF"); }, {"too many objects"}));
}

TEST_F(TorchFiles, MayHaveBeenSavedWithoutChecksums) {
    writeZip(pickleOfAll(tensors));
    std::string bytes = contentOf(file);
    for (const auto& [header, offset] : {std::pair("PK\3\4", 14), {"PK\1\2", 16}})
        for (std::size_t at = 0; (at = bytes.find(header, at)) != std::string::npos; ++at)
            bytes.replace(at + offset, 4, 4, '\0');
    writeFile(file, bytes);
    EXPECT_EQ(fingerprintOf(folder), fingerprintOf(writeModel(scratch / "plain")));
}

}  // namespace
}  // namespace dragoman::testing
