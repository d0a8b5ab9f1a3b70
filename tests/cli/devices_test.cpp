#include <gmock/gmock.h>

#include "tests/cli/command_line.h"

namespace dragoman::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Devices : public CommandLine {
protected:
    /// On an emulated computer, which `machine` describes.
    Result runOn(const std::string& machine, const std::string& arguments) const {
        return shell(fmt::format("DRAGOMAN_CUDA_PLUGIN='{}' DRAGOMAN_EMULATION='{}' $cli {}",
                                 EMULATED_PLUGINS "/libemulated_plugin.so", machine, arguments),
                     "Snow.\n");
    }
};

TEST_F(Devices, SayInPlainWordsWhyAGpuCannotBeUsed) {
    const std::string onCpu = run("translate -m acme/tiny --raw", "Snow.\n").output;
    for (const auto& [machine, reason] : {std::pair{"driver=0", "no NVIDIA driver is installed"},
                                          {"driver=12040", "driver is too old: it supports CUDA 12.4"},
                                          {"cards=0", "finds no card"},
                                          {"blas=0", "cuBLAS is missing"},
                                          {"capability=61", "the card is too old"}}) {
        EXPECT_THAT(runOn(machine, "devices").output, HasSubstr(reason));
        const Result demanded = runOn(machine, "translate -m acme/tiny --raw --device cuda");
        EXPECT_TRUE(ends(demanded, 1, reason));
        EXPECT_EQ(demanded.output, "");
        const Result automatic = runOn(machine, "translate -m acme/tiny --raw");
        EXPECT_EQ(automatic.output + automatic.errors, onCpu);
    }
    writeFile(scratch / "broken.so", "not a library");
    for (const auto& [file, reason] : {std::pair{"absent.so", "is missing"},
                                       {"broken.so", "does not load"},
                                       {EMULATED_PLUGINS "/libcuda_emulation.so", "not the GPU plug-in"}})
        EXPECT_THAT(shell(fmt::format("DRAGOMAN_CUDA_PLUGIN='{}' $cli devices", file)).output,
                    HasSubstr(reason));
}

TEST_F(Devices, NoLibraryIsLookedForInTheCurrentFolder) {
    const Result result = shell("LD_LIBRARY_PATH= LD_DEBUG=libs $cli devices");
    EXPECT_THAT(result.errors, AllOf(HasSubstr("trying file=/"), Not(HasSubstr("trying file=lib"))));
}

TEST_F(Devices, AreListedTestedAndChosen) {
    const auto card = [&] {
        const std::string lines = runOn("", "devices --json").output;
        return Json::parse(lines.substr(lines.find('\n')));
    };
    EXPECT_EQ(
        card(),
        Json::parse(
            R"({"device": "cuda:0", "name": "Emulated GPU", "usable": true, "problem": "", "self_test": null,
        "memory_bytes": 4000000000, "compute_capability": "8.6", "driver": ")" +
            card()["driver"].get<std::string>() + R"(", "library": "cuBLAS 13.0.0"})"));
    EXPECT_TRUE(ends(runOn("percent_wrong=1", "devices --self-test"), 1, "unproven on hardware"));
    EXPECT_EQ(card()["self_test"], "failed");
    const std::string translate = "translate -m acme/tiny --raw --stats";
    EXPECT_THAT(runOn("", translate).errors, AllOf(HasSubstr("failed its self-test"), HasSubstr("CPU (")));
    EXPECT_EQ(runOn("", "devices --self-test").status, 0);
    EXPECT_EQ(card()["self_test"], "passed");

    for (const auto& [options, where] :
         {std::pair{"", "GPU 0 (Emulated GPU), float16"},
          {" --device cuda:0 --precision float32", "GPU 0 (Emulated GPU), float32"},
          {" --precision float16", "GPU 0 (Emulated GPU), float16"},
          {" --precision int8", "CPU ("},
          {" --precision int8 --device auto", "CPU ("},
          {" --precision int8 --device cuda", "GPU 0 (Emulated GPU), int8"},
          {" --device cpu", "CPU ("}})
        EXPECT_TRUE(ends(runOn("", translate + options), 0, where));
    const Result fallback = runOn("faulting_kernel=90", translate);
    EXPECT_TRUE(ends(fallback, 0, "the CPU goes on"));
    EXPECT_TRUE(ends(fallback, 0, "GPU 0 (Emulated GPU), float16, then CPU ("));
    writeFile(scratch / "line", "Snow.\n");
    EXPECT_EQ(Json::parse(runOn("spoilt_captures=9", "bench -m acme/tiny --raw --fixed-length 4 --json line")
                              .output)["steps"],
              Json::parse(R"({"graph": 0, "plain": 0, "uncaptured": 4})"));
    EXPECT_TRUE(ends(runOn("faulting_kernel=250", "bench -m acme/tiny --raw --fixed-length 4 line"), 1,
                     "the device changed"));
    EXPECT_EQ(fallback.output, runOn("", translate + " --device cpu").output);
    EXPECT_TRUE(ends(runOn("faulting_kernel=90", translate + " --device cuda"), 1, "a kernel failed"));
    writeModel(scratch / "other", {Family::T5});
    EXPECT_TRUE(ends(runOn("percent_wrong=30", "translate -m ./other --raw"), 0, "--self-test"));
    EXPECT_THAT(runOn("", "devices").output, HasSubstr("failed its test with other"));
    for (const char* options : {" --device cpu --precision float16", " --device cuda:0,0"})
        EXPECT_EQ(runOn("", translate + options).status, 2) << options;
}

TEST_F(Devices, NeedNoCudaLibraryToStart) {
    std::string programs = CLI_PATH;
#ifdef WINDOW_PATH
    programs += "' '" WINDOW_PATH;
#endif
    EXPECT_THAT(shell("ldd '" + programs + "' | awk '{print $1}' | grep '^lib'").output,
                AllOf(HasSubstr("libc."), Not(HasSubstr("libcud")), Not(HasSubstr("libcublas"))));
#ifdef HAS_CUDA_PLUGIN
    // Only the real plug-in knows of NVIDIA's driver.
    EXPECT_THAT(run("devices").output, HasSubstr("NVIDIA driver"));
#endif
}

}  // namespace

}  // namespace dragoman::testing
