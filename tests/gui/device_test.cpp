#include <QMenu>

#include "engine/devices/self_test.h"
#include "tests/cuda/emulation/emulation.h"
#include "tests/gui/window_fixture.h"

namespace dragoman::testing {
namespace {

class DevicePickers : public Window {
protected:
    DevicePickers() {
        emulation::reset();
        emulation::machine().cards = {{}, {.capability = 61}};
        gpus = std::make_shared<Gpus>(EMULATED_PLUGINS "/libemulated_plugin.so");
        Verdicts(folders.cache, gpus->setupOf(gpus->survey().cards.at(0))).findOrReach({}, [] { return ""; });
        writeModel(scratch / "hub/acme/tiny");
        Installer(folders, Hub(hub.options())).install("acme/tiny", {});
        Settings{.search = SearchMode::Greedy}.save(folders);
    }

    QPushButton& button() const { return find<QPushButton>("device"); }
    bool comesToShow(const QString& device) const {
        return eventually([&] { return button().text().startsWith(device); });
    }

    /// Null if the menu has no such entry.
    QAction* entry(const QString& part) const {
        const QList<QAction*> actions = button().menu()->actions();
        const auto found =
            std::ranges::find_if(actions, [&](QAction* each) { return each->text().startsWith(part); });
        return found == actions.end() ? nullptr : *found;
    }

    void choose(const QString& part) const {
        Q_EMIT button().menu()->aboutToShow();
        ASSERT_TRUE(eventually([&] { return entry("GPU 0") != nullptr; }));
        entry(part)->trigger();
    }
};

TEST_F(DevicePickers, MoveAModelWithoutARestartAndRememberIt) {
    open();
    paste("Snow.");
    translation();
    EXPECT_EQ(button().text(), "GPU 0 · Emulated GPU");
    EXPECT_TRUE(button().toolTip().contains("On a GPU: float16"));
    choose("CPU");
    EXPECT_FALSE(entry("GPU 1")->isEnabled());
    EXPECT_TRUE(entry("GPU support is unproven on hardware")->text().contains("too old"));
    translation();
    EXPECT_TRUE(comesToShow("CPU"));
    EXPECT_EQ(emulation::bytesInUse(0), 0);

    open();
    paste("Snow.");
    translation();
    EXPECT_TRUE(comesToShow("CPU"));
    choose("As in Settings: Automatic");
    EXPECT_TRUE(comesToShow("GPU 0 · Emulated"));
    pick("defaultDevice", "CPU");
    EXPECT_TRUE(comesToShow("CPU"));
    window.reset();
    EXPECT_EQ(Settings::load(folders).device.text(), "cpu");
    EXPECT_TRUE(Settings::load(folders).modelDevices.empty());
}

TEST_F(DevicePickers, TellOfACardThatFailsAndOfferAWayOut) {
    open();
    ASSERT_TRUE(comesToShow("GPU 0 · Emulated"));
    emulation::machine().faultingKernel = 1;
    paste("Snow.");
    EXPECT_NE(translation(), "");
    EXPECT_TRUE(labelComesToSay("notice", "the CPU goes on"));
    EXPECT_TRUE(comesToShow("CPU"));

    window.reset();
    Settings{.device = *DeviceChoice::parse("cuda:1")}.save(folders);
    open();
    ASSERT_TRUE(labelComesToSay("modelNotice", "too old"));
    find<QPushButton>("modelNoticeAction").click();
    EXPECT_TRUE(comesToShow("CPU"));
    window.reset();
    EXPECT_EQ(Settings::load(folders).deviceFor("any model").text(), "auto");
}

TEST_F(DevicePickers, TestACardAgainAndUseItOnceItPasses) {
    const Verdicts verdicts(folders.cache, gpus->setupOf(gpus->survey().cards.at(0)));
    verdicts.forget();
    verdicts.findOrReach({}, [] { return "it was too hot"; });
    Settings{.search = SearchMode::Greedy, .int8OnGpu = true}.save(folders);
    open();
    paste("Snow.");
    translation();
    EXPECT_TRUE(comesToShow("CPU"));
    Q_EMIT button().menu()->aboutToShow();
    auto& retest = find<QPushButton>("retestGpus");
    ASSERT_TRUE(eventually([&] { return retest.isEnabled(); }));
    EXPECT_TRUE(entry("GPU support")->text().contains("GPU 0 failed its self-test: it was too hot"));
    retest.click();
    EXPECT_FALSE(retest.isEnabled());
    ASSERT_TRUE(QTest::qWaitFor([&] { return retest.isEnabled(); }, 1'000'000));
    EXPECT_TRUE(entry("GPU support")->text().contains("GPU 0 passed its self-test"));
    EXPECT_TRUE(eventually([&] { return button().toolTip().contains("On a GPU: int8"); }));
    EXPECT_NE(translation(), "");
}

TEST_F(DevicePickers, ShowBothDevicesOfAChainAndLetGoOfAChosenCardThatDies) {
    writeModel(scratch / "hub/acme/french", {.from = "fr", .to = "en"});
    Installer(folders, Hub(hub.options())).install("acme/french", {});
    Settings{.search = SearchMode::Greedy,
             .direction = {"fr", "de"},
             .device = *DeviceChoice::parse("cuda:0"),
             .modelDevices = {{"french", {}}}}
        .save(folders);
    open();
    ASSERT_TRUE(eventually([&] { return button().text().contains("CPU + GPU 0"); }));
    emulation::machine().faultingKernel = 1;
    paste("Le chat dort dans la maison.");
    ASSERT_TRUE(labelComesToSay("notice", "restarted"));
    find<QPushButton>("noticeAction").click();
    EXPECT_NE(translation(), "");
    EXPECT_FALSE(button().text().contains("GPU"));
}

}  // namespace

}  // namespace dragoman::testing
