#include "app/server/server_config.h"
#include "tests/cuda/emulated_gpus.h"

namespace dragoman::testing {
namespace {

TEST_F(EmulatedGpus, AServedModelMovesToTheCpuAndBack) {
    const Folders folders = Folders::under(scratch / "home");
    const fs::path folder = writeModel(scratch / "tiny");
    Engine engine;
    server::ModelHost host(engine, folders);
    host.serve({server::servedModelNamed(folder,
                                         {.request = requestOn("cuda", folder),
                                          .idleTime = std::chrono::seconds(60),
                                          .whenIdle = server::ServedModel::WhenIdle::MoveToCpu},
                                         folders)});
    const auto isOn = [&](const std::string& device) {
        return host.reportOf("tiny").loaded.devices.hasCpu == (device == "cpu") &&
               (emulation::bytesInUse(0) > 0) == (device != "cpu");
    };
    const auto translate = [&] {
        host.lease({"en", "de"}, "").translator.translate("Hi.", {{.raw = true, .fixedLength = 1}});
    };
    host.load("tiny");
    EXPECT_TRUE(isOn("cuda:0"));
    engine.retireIdle(std::chrono::steady_clock::now() + std::chrono::seconds(61));
    EXPECT_TRUE(isOn("cpu"));
    translate();
    EXPECT_TRUE(isOn("cuda:0"));
    host.moveToCpu("tiny");
    translate();
    EXPECT_TRUE(isOn("cpu"));
    host.load("tiny");
    EXPECT_TRUE(isOn("cuda:0"));
}

}  // namespace
}  // namespace dragoman::testing
