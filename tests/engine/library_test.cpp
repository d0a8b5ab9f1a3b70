#include <algorithm>

#include "engine/service/installer.h"
#include "tests/support/fake_hub.h"
#include "tests/support/fixtures.h"
#include "tests/support/tiny_model.h"

namespace dragoman::testing {
namespace {

using Fault = FakeHub::Fault;

class Installing : public ::testing::Test {
protected:
    InstalledModel install(const std::string& id = "acme/tiny") const {
        return Installer(folders, Hub(options)).install(id, {});
    }

    void expectNothingInstalledSaying(const std::vector<std::string>& parts) const {
        EXPECT_TRUE(failsSaying([&] { install(); }, parts));
        EXPECT_TRUE(library.list().empty());
    }

    std::ptrdiff_t requestsEndingIn(const std::string& end) const {
        return std::ranges::count_if(hub.requests(),
                                     [&](const std::string& each) { return each.ends_with(end); });
    }

    void fillHubCache() const {
        const fs::path cached = options.cache / "models--acme--tiny";
        writeModel(cached / "snapshots" / FakeHub::commit);
        writeFile(cached / "refs/main", FakeHub::commit);
    }

    ScratchFolder scratch;
    fs::path published = writeModel(scratch / "hub/acme/tiny");
    FakeHub hub{scratch / "hub"};
    HubOptions options = hub.options();
    Folders folders = Folders::under(scratch / "home");
    Library library{folders.models};
};

TEST_F(Installing, FetchesOnlyWhatIsReadAndOnlyOnce) {
    writeFile(published / "tf_model.h5", "unused");
    EXPECT_EQ(install().directions, (std::vector<Direction>{{"en", "de"}}));
    install();
    EXPECT_EQ(library.list().at(0).name, "tiny");
    EXPECT_EQ(requestsEndingIn(".safetensors"), 1);
    EXPECT_EQ(requestsEndingIn(".h5"), 0);
}

TEST_F(Installing, ResumesAfterADroppedConnection) {
    hub.setFault(Fault::DropsHalfway);
    expectNothingInstalledSaying({"cannot reach"});
    hub.setFault(Fault::None);
    EXPECT_EQ(contentOf(install().folder / "model.safetensors"), contentOf(published / "model.safetensors"));
    EXPECT_EQ(requestsEndingIn(".safetensors"), 1);
    EXPECT_GT(requestsEndingIn(fmt::format("bytes={}-", fs::file_size(published / "model.safetensors") / 2)),
              0);
}

TEST_F(Installing, EachFailureNamesItsCauseAndInstallsNothing) {
    hub.setFault(Fault::CorruptsWeights);
    expectNothingInstalledSaying({"model.safetensors", "checksum"});
    hub.setFault(Fault::ShowsSignInPage);
    expectNothingInstalledSaying({"sign-in page"});
    hub.setFault(Fault::None);
    replaceIn(published / "config.json", R"("d_model":32)", R"("d_model":16)");
    expectNothingInstalledSaying({"not installed", "does not match"});
    replaceIn(published / "config.json", "marian", "bert");
    expectNothingInstalledSaying({"model type"});
    hub.stop();
    expectNothingInstalledSaying({"cannot reach", "network"});
    EXPECT_TRUE(failsSaying([&] { install("../acme/tiny"); }, {"hub id"}));
}

TEST_F(Installing, ACancelledInstallLeavesNoModel) {
    std::stop_source stop;
    const Progress progress{.onStep =
                                [&](const std::string& activity, double) {
                                    if (activity.starts_with("Preparing")) stop.request_stop();
                                },
                            .stop = stop.get_token()};
    EXPECT_THROW(Installer(folders, Hub(options)).install("acme/tiny", progress), Cancelled);
    EXPECT_TRUE(library.list().empty());
}

TEST_F(Installing, ReusesTheHubCacheButNotADamagedCopy) {
    fillHubCache();
    replaceIn(options.cache / "models--acme--tiny/snapshots" / FakeHub::commit / "vocab.json", "<unk>",
              "<knu>");
    install();
    EXPECT_EQ(requestsEndingIn(".safetensors"), 0);
    EXPECT_EQ(requestsEndingIn("vocab.json"), 1);
}

TEST_F(Installing, OfflineUsesOnlyTheHubCache) {
    options.offline = true;
    expectNothingInstalledSaying({"HF_HUB_OFFLINE"});
    fillHubCache();
    EXPECT_EQ(install().problem, "");
    EXPECT_TRUE(hub.requests().empty());
}

TEST_F(Installing, TheStarterFallsBackAndSaysWhy) {
    writeModel(scratch / "hub/acme/wrong");
    const Catalogue catalogue{{"acme/refused", "acme/wrong", "acme/tiny"},
                              {{"acme/wrong", 1, {{"en", "de"}, "Hello", "Hallo"}}}};
    std::vector<std::string> notices;
    const Progress progress{.onNotice = [&](const std::string& notice) { notices.push_back(notice); }};
    EXPECT_EQ(Installer(folders, Hub(options), catalogue).installStarter(progress).name, "tiny");
    ASSERT_EQ(notices.size(), 2);
    EXPECT_NE(notices[0].find("refused acme/refused"), std::string::npos);
    EXPECT_NE(notices[1].find("failed its check"), std::string::npos);
    EXPECT_EQ(library.list().size(), 1);
}

TEST_F(Installing, ADamagedModelIsReportedAndMended) {
    fs::resize_file(install().folder / "model.safetensors", 10);
    EXPECT_NE(library.list().at(0).problem.find("model.safetensors: is truncated"), std::string::npos);
    EXPECT_EQ(install().problem, "");
}

TEST_F(Installing, TwoOwnersMayUseOneName) {
    writeModel(scratch / "hub/other/tiny");
    install();
    EXPECT_EQ(install("other/tiny").name, "other--tiny");
    EXPECT_EQ(library.list().size(), 2);
}

TEST_F(Installing, AVersionOneManifestOpensWhole) {
    writeFile(folders.models / "old/weights", "12345");
    writeFile(
        folders.models / "old/dragoman-model.json",
        R"({"version": 1, "source": "acme/old", "revision": "abc", "directions": [["en", "fr"]], "files": {"weights": 5}})");
    const InstalledModel model = library.list().at(0);
    EXPECT_EQ(std::tie(model.source, model.revision, model.bytes, model.problem),
              std::tuple("acme/old", "abc", 5U, ""));
    EXPECT_TRUE(model.serves({"en", "fr"}));
}

TEST_F(Installing, TooLittleSpaceIsFoundBeforeWriting) {
    EXPECT_TRUE(failsSaying([&] { requireSpace(folders.models, std::uint64_t{1} << 60U); },
                            {"disk is too full", "free"}));
}

}  // namespace
}  // namespace dragoman::testing
