#include <sys/resource.h>

#include <csignal>

#include "engine/network/weight_cache.h"
#include "tests/support/installing.h"

namespace dragoman::testing {
namespace {

using Fault = FakeHub::Fault;

class Installing : public WithLibrary {
protected:
    void expectNothingInstalledSaying(const std::vector<std::string>& parts) const {
        EXPECT_TRUE(failsSaying([&] { install(); }, parts));
        EXPECT_TRUE(library.list().empty());
    }

    void fillHubCache() const {
        const fs::path cached = options.cache / "models--acme--tiny";
        writeModel(cached / "snapshots" / FakeHub::commit);
        writeFile(cached / "refs/main", FakeHub::commit);
    }
};

TEST_F(Installing, FetchesOnlyWhatIsReadAndOnlyOnce) {
    writeFile(published / "tf_model.h5", "unused");
    EXPECT_EQ(install().languages, LanguagePairs::of({"en", "de"}));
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
    const Catalogue catalogue{
        {"acme/refused", "acme/wrong", "acme/tiny"},
        {{.id = "acme/wrong", .knownAnswer = KnownAnswer{{"en", "de"}, "Hello", "Hallo"}}}};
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

TEST_F(Installing, AnIgnoredRangeStartsAgain) {
    hub.setFault(Fault::DropsHalfway);
    expectNothingInstalledSaying({"cannot reach"});
    EXPECT_EQ(library.unfinished().at(0).source, "acme/tiny");
    hub.setFault(Fault::IgnoresRange);
    EXPECT_EQ(contentOf(install().folder / "model.safetensors"), contentOf(published / "model.safetensors"));
    EXPECT_TRUE(library.unfinished().empty());
}

TEST_F(Installing, RefusalsAreNamedAndABusyServerIsAskedAgain) {
    EXPECT_TRUE(failsSaying([&] { install("acme/secret"); }, {"HTTP 403", "permission"}));
    hub.setFault(Fault::WantsToken);
    expectNothingInstalledSaying({"HTTP 401"});
    hub.setFault(Fault::IsBusy);
    expectNothingInstalledSaying({"HTTP 429", "later"});
    EXPECT_TRUE(library.unfinished().empty());
    hub.setFault(Fault::IsBusyTwice);
    EXPECT_EQ(install().problem, "");
}

TEST_F(Installing, TheTokenDoesNotFollowARedirectToAnotherServer) {
    const FakeHub other(scratch / "hub");
    hub.redirectTo(other);
    hub.setFault(Fault::WantsToken);
    options.token = "secret";
    install();
    EXPECT_EQ(requestsEndingIn(".safetensors Bearer secret"), 1);
    EXPECT_EQ(other.requests(),
              std::vector{fmt::format("/acme/tiny/resolve/{}/model.safetensors", FakeHub::commit)});
}

TEST_F(Installing, ADiskThatFillsUpCostsNothingThatHasArrived) {
    const std::uint64_t half = fs::file_size(published / "model.safetensors") / 2;
    std::signal(SIGXFSZ, SIG_IGN);
    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    const rlimit tight{half, limit.rlim_max};
    setrlimit(RLIMIT_FSIZE, &tight);
    const auto failed = failsSaying([&] { install(); }, {"cannot write"});
    setrlimit(RLIMIT_FSIZE, &limit);
    EXPECT_TRUE(failed);
    EXPECT_EQ(install().problem, "");
    EXPECT_EQ(requestsEndingIn(fmt::format("bytes={}-", half)), 1);
}

TEST_F(Installing, ShardsAreFetchedButNoOddName) {
    fs::remove(published / "model.safetensors");
    shardWeights(published, tensorsOf({}));
    for (const char* name : {".hidden.spm", "a b.spm", "%2e%2e%2fup.spm"}) writeFile(published / name, "odd");
    const InstalledModel model = install();
    EXPECT_TRUE(model.files.contains("model-00002-of-00002.safetensors"));
    EXPECT_EQ(requestsEndingIn(".spm"), 2);
}

TEST_F(Installing, AModelThatCannotFitIsRefusedBeforeItsWeightsAreFetched) {
    replaceIn(published / "config.json", R"("d_model":32)", R"("d_model":65536)");
    replaceIn(published / "config.json", R"("encoder_layers":2)", R"("encoder_layers":256)");
    expectNothingInstalledSaying({"GB of memory", "this computer has"});
    EXPECT_EQ(requestsEndingIn(".safetensors"), 0);
}

TEST_F(Installing, TooLittleSpaceIsFoundBeforeWriting) {
    EXPECT_TRUE(failsSaying([&] { requireSpace(folders.models, std::uint64_t{1} << 60U); },
                            {"disk is too full", "free"}));
}

TEST_F(Installing, AStaleTokenDoesNotBlockAPublicModel) {
    options.token = "expired";
    options.tokenOrigin = "/home/token";
    hub.setFault(Fault::RefusesTokens);
    EXPECT_EQ(install().problem, "");
    EXPECT_TRUE(
        failsSaying([&] { install("acme/private"); }, {"needs permission", "/home/token", "expired"}));
    setenv("HF_TOKEN", "secret", 1);
    EXPECT_EQ(HubOptions::fromEnvironment().token, "secret");
    setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1", 1);
    EXPECT_EQ(HubOptions::fromEnvironment().token, "");
    for (const char* variable : {"HF_TOKEN", "HF_HUB_DISABLE_IMPLICIT_TOKEN"}) unsetenv(variable);
}

TEST_F(Installing, FollowsTheHubsWaysToWaitToGateAndToPage) {
    hub.setFault(Fault::IsBusyForAMinute);
    expectNothingInstalledSaying({"try again in 55 seconds"});
    hub.setFault(Fault::HidesChecksums);
    expectNothingInstalledSaying({"acme/tiny is gated", "HF_TOKEN"});
    hub.setFault(Fault::ListsInPages);
    EXPECT_EQ(install().problem, "");
}

TEST_F(Installing, AnImportIsNamedByItsMetadataAndCanBeRenamed) {
    const auto firefox = [&](const std::string& folder) {
        writeFile(writeModel(scratch / folder) / "metadata.json",
                  R"({"sourceLanguage": "en", "architecture": "base"})");
        return import({scratch / folder});
    };
    EXPECT_EQ(firefox("mine-en-de").name, "mine-en-de");
    EXPECT_EQ(firefox("stuff").name, "firefox-en-de-base");
    EXPECT_EQ(library.at("stuff").name, "firefox-en-de-base");
    EXPECT_EQ(import({writeModel(scratch / "Downloads")}).name, "marian-en-de");
    const InstalledModel renamed = library.rename("firefox-en-de-base", "best");
    EXPECT_EQ(renamed.problem, "");
    EXPECT_TRUE(fs::exists(WeightCache(folders.cache, openCheckpoint(renamed.folder)).fileFor("int8")));
    EXPECT_TRUE(failsSaying([&] { library.rename("best", "mine-en-de"); }, {"already has"}));
    EXPECT_TRUE(failsSaying([&] { library.rename("best", "../out"); }, {"cannot be a model's name"}));
}

TEST_F(Installing, AModelOfAGroupReadsItsMembers) {
    for (const auto& [group, member] : {std::pair("zle", "uk"), {"hbs", "hr"}, {"hbs", "sr"}})
        EXPECT_TRUE(openCheckpoint(writeModel(scratch / group, {.from = group, .to = "en"}))
                        .languages.serves({member, "en"}));
}

}  // namespace
}  // namespace dragoman::testing
