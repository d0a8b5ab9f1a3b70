#include <zip.h>

#include <random>

#include "tests/support/loaded_model.h"

namespace dragoman::testing {
namespace {

using namespace std::string_literals;

std::string littleEndian(std::uint64_t value, std::size_t bytes) {
    return {reinterpret_cast<const char*>(&value), bytes};
}
std::string integer(std::size_t value) {
    return "J" + littleEndian(value, 4);
}
std::string text(const std::string& value) {
    return "X" + littleEndian(value.size(), 4) + value;
}

/// A state dictionary as torch.save pickles it, in which each tensor's storage has the tensor's name.
std::string pickleOf(const std::map<std::string, PlainTensor>& tensors) {
    std::string pickle =
        "\x80\x02"
        "ccollections\nOrderedDict\n)R(";
    for (const auto& [name, tensor] : tensors) {
        std::string shape;
        for (const int extent : tensor.shape) shape += integer(extent);
        const std::string strides =
            tensor.shape.size() == 2 ? integer(tensor.shape[1]) + integer(1) : integer(1);
        pickle += fmt::format(
            "{0}ctorch._utils\n_rebuild_tensor_v2\n(({1}ctorch\nFloatStorage\n{0}{2}{3}tQ{4}({5}t({6}t\x89}}"
            "tR",
            text(name), text("storage"), text("cpu"), integer(tensor.values.size()), integer(0), shape,
            strides);
    }
    return pickle + "u.";
}

class TorchFiles : public ::testing::Test {
protected:
    TorchFiles() { fs::remove(folder / "model.safetensors"); }

    void writeLegacy(const std::string& pickle) const {
        std::string keys = "](";
        std::string data;
        for (const auto& [name, tensor] : tensors) {
            keys += text(name);
            data += littleEndian(tensor.values.size(), 8) + bytesOf(tensor, "F32");
        }
        writeFile(file, "\x80\x02\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19."s + integer(1001) + ".}." +
                            pickle + keys + "e." + data);
    }

    void writeZip(const std::string& pickle) const {
        std::map<std::string, std::string> entries{{"archive/data.pkl", pickle}};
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
        zipped ? writeZip(pickleOf(tensors)) : writeLegacy(pickleOf(tensors));
        EXPECT_EQ(fingerprintOf(folder), expected);
        fs::resize_file(file, fs::file_size(file) - 40);
        EXPECT_TRUE(failsSaying([&] { loadModel(folder); }, {"pytorch_model.bin", "truncated"}));
    }
}

TEST_F(TorchFiles, AChangedByteFailsTheZipChecksum) {
    writeZip(pickleOf(tensors));
    const std::string bytes = bytesOf(tensors["model.shared.weight"], "F32");
    replaceIn(file, bytes, "\1" + bytes.substr(1));
    EXPECT_TRUE(failsSaying([&] { loadModel(folder); }, {"damaged", "model.shared.weight"}));
}

TEST_F(TorchFiles, APickleThatCallsAnythingElseIsRefused) {
    const fs::path marker = scratch / "made";
    writeZip("cos\nmkdir\n(" + text(marker) + "tR.");
    EXPECT_TRUE(failsSaying([&] { loadModel(folder); }, {"os.mkdir", "only plain weights"}));
    EXPECT_FALSE(fs::exists(marker));
}

TEST_F(TorchFiles, DamagedPicklesAreRefusedByNameOrStayInsideTheirData) {
    std::mt19937 random(4);
    int refused = 0;
    for (int round = 0; round < 150; ++round) {
        std::string pickle = pickleOf(tensors);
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

TEST_F(TorchFiles, MayHaveBeenSavedWithoutChecksums) {
    writeZip(pickleOf(tensors));
    std::string bytes = contentOf(file);
    for (const auto& [header, offset] : {std::pair("PK\3\4", 14), {"PK\1\2", 16}})
        for (std::size_t at = 0; (at = bytes.find(header, at)) != std::string::npos; ++at)
            bytes.replace(at + offset, 4, 4, '\0');
    writeFile(file, bytes);
    EXPECT_EQ(fingerprintOf(folder), fingerprintOf(writeModel(scratch / "plain")));
}

}  // namespace
}  // namespace dragoman::testing
