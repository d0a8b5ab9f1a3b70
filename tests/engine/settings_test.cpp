#include "engine/storage/settings.h"
#include "tests/support/fixtures.h"

namespace dragoman::testing {
namespace {

TEST(StoredSettings, VersionOneOpensWholeAndKeepsWhatItDoesNotKnow) {
    const ScratchFolder home;
    const Folders folders = Folders::under(home.path());
    EXPECT_EQ(Settings::load(folders), Settings{});
    writeFile(home / "settings.json", R"({"version": 1, "search": "beam", "beam": 6, "precision": "float32",
        "threads": 3, "model": "t5-base", "from": "en", "to": "fr", "sound": "bell"})");
    Settings settings = Settings::load(folders);
    EXPECT_EQ(settings, (Settings{SearchMode::Beam, 6, Precision::Float32, 3, "t5-base", {"en", "fr"}}));
    settings.threads = 1;
    settings.device = *DeviceChoice::parse("cuda:1,0");
    settings.modelDevices["t5-base"] = {};
    settings.save(folders);
    EXPECT_EQ(Settings::load(folders), settings);
    EXPECT_NE(contentOf(home / "settings.json").find("bell"), std::string::npos);
}

TEST(StoredSettings, ALaterReleaseFindsItsFileUntouched) {
    const ScratchFolder home;
    writeFile(home / "settings.json", R"({"version": 2})");
    EXPECT_TRUE(failsSaying([&] { Settings{}.save(Folders::under(home.path())); }, {"newer Dragoman"}));
    EXPECT_EQ(contentOf(home / "settings.json"), R"({"version": 2})");
}

TEST(StoredSettings, AChangeKeepsThoseOfAnotherProgram) {
    const ScratchFolder home;
    const Folders folders = Folders::under(home.path());
    Settings{.keepsHistory = false}.save(folders);
    Settings{.beam = 7}.saveChanges(folders, {});
    EXPECT_EQ(Settings::load(folders), (Settings{.beam = 7, .keepsHistory = false}));
}

TEST(StoredSettings, DamageDoesNotSwitchTheHistoryOn) {
    const ScratchFolder home;
    writeFile(home / "settings.json", R"({"beam": 7, "keep_history" : false, "mo)");
    EXPECT_EQ(Settings::salvage(Folders::under(home.path())), Settings{.keepsHistory = false});
}

TEST(StoredSettings, AFileThatCannotBeReadIsNamedAndNeverLost) {
    for (const auto& [content, message] : {std::pair{R"({"version": 1, "be)", "truncated"},
                                           {R"({"version": 1, "threads": -4})", "threads"},
                                           {R"({"version": 1, "model_devices": {"a": "tpu"}})", "tpu"}}) {
        const ScratchFolder home;
        const Folders folders = Folders::under(home.path());
        writeFile(home / "settings.json", content);
        EXPECT_TRUE(failsSaying([&] { Settings::load(folders); }, {"settings.json", message}));
        Settings{}.save(folders);
        EXPECT_EQ(contentOf(home / "settings.json.unreadable"), content);
    }
}

}  // namespace
}  // namespace dragoman::testing
