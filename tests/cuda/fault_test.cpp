#include <thread>

#include "engine/api/engine.h"
#include "tests/cuda/emulated_gpus.h"

namespace dragoman::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class GpuJobs : public EmulatedGpus {
protected:
    std::shared_ptr<const Model> load(const std::string& device) const {
        return Model::load(requestOn(device, folder));
    }

    /// Lines that all differ, so that one in another's place would show.
    static TextJob jobFor(std::shared_ptr<const Model> model, int lines, int beam = 1) {
        TextJob job{std::move(model)};
        for (int i = 0; i < lines; ++i)
            job.text += fmt::format("{} {}\n", static_cast<char>('a' + i % 26), i);
        job.options = {.search = SearchMode::Beam, .beam = beam, .raw = true, .fixedLength = 3};
        return job;
    }

    /// Runs a job whose every sentence must come once, and be the CPU's.
    JobReport expectRight(const TextJob& job, ModelRunner& runner) {
        TextJob onCpu = job;
        onCpu.model = cpuModel;
        const TranslatedText expected = ModelRunner().translate(onCpu);
        const TranslatedText found = runner.translate(job);
        EXPECT_EQ(found.report.sentences, expected.report.sentences);
        for (std::size_t i = 0; i < expected.sentences.size(); ++i) {
            EXPECT_EQ(found.sentences[i]->text, expected.sentences[i]->text) << i;
            EXPECT_NEAR(found.sentences[i]->hypothesis.total(), expected.sentences[i]->hypothesis.total(),
                        1e-3);
        }
        return found.report;
    }
    JobReport expectRight(const TextJob& job) {
        ModelRunner runner;
        return expectRight(job, runner);
    }

    fs::path folder = writeModel(scratch / "model");
    std::shared_ptr<const Model> cpuModel = loadModel(folder, Precision::Float32);
};

TEST_F(GpuJobs, FinishWhicheverAllocationRunsOutOfMemory) {
    const TextJob job = jobFor(load("auto"), 2);
    counts = {};
    EXPECT_THAT(expectRight(job).notices, IsEmpty());
    const long allocations = counts.allocations;
    std::map<bool, int> endedOnGpu;
    for (machine.failingAllocation = 1; machine.failingAllocation <= allocations;
         ++machine.failingAllocation) {
        SCOPED_TRACE(machine.failingAllocation);
        counts = {};
        const JobReport report = expectRight(job);
        ++endedOnGpu[!report.used.cards.empty()];
        if (report.used.cards.empty()) {
            EXPECT_THAT(report.notices, ElementsAre(AllOf(HasSubstr("too little free memory"),
                                                          HasSubstr("the CPU goes on"))));
        }
        EXPECT_EQ(emulation::bytesInUse(0), 0);
    }
    // The weights' allocations move the model, and those of the working memory only make it smaller.
    EXPECT_GT(endedOnGpu[false], 50);
    EXPECT_GT(endedOnGpu[true], 20);
}

TEST_F(GpuJobs, StayOnTheCardWhenEitherLaneRunsOutOfMemory) {
    const auto model = load("cuda");
    for (long allocation = 1;; allocation += 5) {
        ModelRunner runner;
        runner.translate(jobFor(model, 1));
        counts = {};
        machine.failingAllocation = allocation;
        EXPECT_EQ(expectRight(jobFor(model, 16, 4), runner).used.cards.size(), 1);
        machine.failingAllocation = 0;
        if (counts.allocations < allocation) break;
    }
}

TEST_F(GpuJobs, TakeSmallerBatchesFromLessFreeMemory) {
    std::vector<long> steps;
    for (const std::size_t megabytes : {4000, 14}) {
        restart();
        machine.cards[0].memory = megabytes * 1'000'000;
        const TextJob job = jobFor(load("cuda"), 40);
        counts = {};
        expectRight(job);
        steps.push_back(counts.graphLaunches);
    }
    EXPECT_GT(steps[1], steps[0]);
}

TEST_F(GpuJobs, TakeLargerBatchesAgainWhenMemoryComesBack) {
    machine.cards[0].memory = 14'000'000;
    const TextJob job = jobFor(load("cuda"), 40);
    ModelRunner runner;
    runner.translate(job);
    const std::size_t inShortage = emulation::bytesInUse(0);
    machine.cards[0].memory = 4'000'000'000;
    expectRight(job, runner);
    EXPECT_GT(emulation::bytesInUse(0), inShortage + 4'000'000);
}

TEST_F(GpuJobs, DropAFullCardOfTwoAndSaySo) {
    machine.cards.resize(2);
    const auto model = load("cuda:0,1");
    ModelRunner runner;
    runner.translate(jobFor(model, 1));
    machine.cards[1].memory = emulation::bytesInUse(1);
    const JobReport report = expectRight(jobFor(model, 80, 4), runner);
    EXPECT_EQ(report.device, "GPU 0 (Emulated GPU)");
    EXPECT_THAT(report.notices, ElementsAre(AllOf(HasSubstr("GPU 1"), HasSubstr("too little free memory"))));
}

TEST_F(GpuJobs, GoOnIfTheCacheCannotBeWritten) {
    const ModelRequest request = requestOn("auto", folder, Precision::Int8);
    const WeightCache cache(request.cacheFolder, openCheckpoint(folder));
    fs::create_directories(cache.fileFor("float16") / "in the way");
    EXPECT_THAT(Model::load(request)->devicePlan().notices(), ElementsAre(HasSubstr("float16.packed")));
    fs::remove_all(cache.fileFor("float16"));
    const fs::path verdicts = *fs::directory_iterator(request.cacheFolder / "gpu-tests");
    fs::create_directories(verdicts / (cache.key() + "-float16.json") / "in the way");
    EXPECT_EQ(Model::load(request)->devicePlan().cards().size(), 1);
}

TEST_F(GpuJobs, KeepTwoBatchesInFlightWithOneCopyOfTheWeights) {
    const auto model = load("cuda");
    std::size_t weights = 0;
    {
        const auto card = openCard();
        const std::size_t before = emulation::bytesInUse(0);
        const Weights uploaded = model->devicePlan().upload(model->weights().spec, *card);
        weights = emulation::bytesInUse(0) - before;
    }
    counts = {};
    machine.gatheredStreams = 2;
    EXPECT_EQ(expectRight(jobFor(model, 32, 4)).device, "GPU 0 (Emulated GPU)");
    EXPECT_EQ(machine.gatheredStreams, 0);
    EXPECT_LT(counts.uploadedBytes, weights * 3 / 2);
}

TEST_F(GpuJobs, MoveToTheCpuAfterAnErrorAnywhereInADocument) {
    TextJob job = jobFor(load("auto"), 8);
    job.options.batch = 2;
    counts = {};
    expectRight(job);
    const emulation::Counts sound = counts;
    for (int part = 0; part <= 24; ++part) {
        for (const bool isReportedLater : {false, true}) {
            restart();
            job.model = load("auto");
            (isReportedLater ? machine.faultingKernel : machine.refusedLaunch) =
                1 + ((isReportedLater ? sound.kernels : sound.launches) - 1) * part / 24;
            const JobReport report = expectRight(job);
            EXPECT_THAT(report.device, HasSubstr("CPU"));
            EXPECT_THAT(report.notices, ElementsAre(AllOf(HasSubstr("GPU 0"), HasSubstr("it reported"),
                                                          HasSubstr("the CPU goes on"))));
            EXPECT_THAT(emulation::misuses(), IsEmpty());
            EXPECT_THAT(gpus->survey().cards[0].problem, HasSubstr("it reported"));
        }
    }
}

TEST_F(GpuJobs, ShareTwoCardsAndGoOnWhenEitherFails) {
    for (const int failing : {0, 1}) {
        restart();
        machine.cards.resize(2);
        const TextJob job = jobFor(load("cuda:0,1"), 32, 4);
        ModelRunner runner;
        machine.gatheredStreams = 4;
        EXPECT_EQ(expectRight(job, runner).device, "GPU 0 (Emulated GPU) and GPU 1 (Emulated GPU)");
        EXPECT_GT(emulation::bytesInUse(1), 0);
        machine.gatheredStreams = 4;
        machine.failingCard = failing;
        machine.faultingKernel = counts.kernels + 1;
        const JobReport report = expectRight(job, runner);
        EXPECT_EQ(report.device, fmt::format("GPU {} (Emulated GPU)", 1 - failing));
        EXPECT_THAT(report.notices, ElementsAre(AllOf(HasSubstr(fmt::format("GPU {}", failing)),
                                                      HasSubstr("goes on without it"))));
        EXPECT_THAT(emulation::misuses(), IsEmpty());
    }
}

TEST_F(GpuJobs, FailRatherThanUseTheCpuIfAGpuWasAskedFor) {
    const TextJob job = jobFor(load("cuda"), 2);
    ModelRunner runner;
    machine.failingAllocation = counts.allocations + 20;
    EXPECT_TRUE(failsSaying([&] { runner.translate(job); }, {"GPU 0", "too little free memory"}));
    EXPECT_EQ(runner.translate(job).report.used.cards.size(), 1);
    machine.faultingKernel = 1;
    for (int again = 0; again < 2; ++again)
        EXPECT_TRUE(failsSaying([&] { runner.translate(job); }, {"GPU 0", "a kernel failed"}));
    EXPECT_THROW(runner.translate(job), DeviceFailure);
    EXPECT_TRUE(failsSaying([&] { load("cuda"); }, {"GPU 0", "a kernel failed"}));
    EXPECT_TRUE(failsSaying([&] { load("cuda:1"); }, {"there is no GPU 1"}));
}

TEST_F(GpuJobs, LeaveACardThatGivesNoNumbers) {
    const TextJob job = jobFor(load("auto"), 9);
    machine.productError = std::nanf("");
    EXPECT_THAT(expectRight(job).notices, ElementsAre(HasSubstr("not a number")));
}

TEST_F(GpuJobs, AModelThatIsTooLargeRunsOnTheCpuAndSaysSo) {
    machine.cards[0].memory = 100'000;
    EXPECT_THAT(expectRight(jobFor(load("auto"), 2)).notices,
                ElementsAre(AllOf(HasSubstr("the card has 100 kB"), HasSubstr("the CPU is used"))));
    EXPECT_TRUE(failsSaying([&] { load("cuda"); }, {"the model needs"}));
}

TEST_F(GpuJobs, AModelThatIsTooLargeInFloat16RunsInInt8AndSaysSo) {
    ModelRequest request = requestOn("cuda", writeModel(scratch / "wide", {.width = 64}), Precision::Int8);
    const std::shared_ptr<const Model> roomy = Model::load(request);
    request.gpuPrecision = Precision::Int8;
    EXPECT_NE(Model::load(request)->identity(), roomy->identity());
    // Only what the card says of itself is to be small.
    restart();
    machine.cards[0].memory = memoryFor(roomy->weights().spec, Precision::Float16) * 5 / 4;
    gpus->survey();
    machine.cards[0] = {};
    request.gpus = gpus;
    request.gpuPrecision = Precision::Float16;
    EXPECT_EQ(Model::load(request)->devicePlan().precision(), Precision::Float16);
    request.gpuPrecision.reset();
    const JobReport report = ModelRunner().translate(jobFor(Model::load(request), 2)).report;
    EXPECT_EQ(report.precision, Precision::Int8);
    EXPECT_EQ(report.used.cards.size(), 1);
    EXPECT_THAT(report.notices, ElementsAre(HasSubstr("runs in int8")));
}

TEST_F(GpuJobs, CountAndTellOfStepsThatCannotBecomeGraphs) {
    TextJob job = jobFor(load("cuda"), 2);
    job.options.fixedLength = 8;
    const StepCounts sound = expectRight(job).profile.steps;
    EXPECT_EQ(std::tuple(sound.graph, sound.plain, sound.uncaptured), std::tuple(7, 1, 0));
    machine.spoiltCaptures = 1000;
    const JobReport report = expectRight(job);
    const StepCounts& spoilt = report.profile.steps;
    EXPECT_EQ(std::tuple(spoilt.graph, spoilt.plain, spoilt.uncaptured), std::tuple(0, 2, 6));
    EXPECT_THAT(report.notices, ElementsAre(HasSubstr("without a CUDA graph")));
}

TEST_F(GpuJobs, AnotherModelMakesRoom) {
    const auto first = load("cuda");
    const auto second = Model::load(requestOn("cuda", writeModel(scratch / "other", {Family::T5})));
    ModelRunner runner;
    runner.translate(jobFor(first, 1));
    machine.cards[0].memory = emulation::bytesInUse(0) + 1'000'000;
    EXPECT_EQ(runner.translate(jobFor(second, 1)).report.used.cards.size(), 1);
}

TEST_F(GpuJobs, AnIdleModelLeavesTheCardAndComesBack) {
    Engine engine;
    const Translator translator = engine.load({requestOn("cuda", folder)});
    for (int again = 0; again < 2; ++again) {
        EXPECT_EQ(translator.translate("a", {{.raw = true, .fixedLength = 3}}).report.used.cards.size(), 1);
        engine.retireIdle(Engine::Clock::now() + std::chrono::minutes(4));
        EXPECT_GT(emulation::bytesInUse(0), 0);
        engine.retireIdle(Engine::Clock::now() + std::chrono::minutes(6));
        EXPECT_EQ(emulation::bytesInUse(0), 0);
    }
}

TEST_F(GpuJobs, TwoQueuesThatDoNotFitTogetherTakeTurns) {
    const auto first = load("cuda");
    const auto second = Model::load(requestOn("cuda", writeModel(scratch / "other")));
    ModelRunner runner;
    runner.translate(jobFor(first, 1));
    machine.cards[0].memory = emulation::bytesInUse(0) + 100'000;
    using enum Priority;
    for (const auto& [other, priority] : {std::pair{second, Document}, {second, Typed}, {first, Typed}}) {
        const auto submit = [&](const std::shared_ptr<const Model>& model, Priority own) {
            return runner.of(model).submit({{.raw = true, .fixedLength = 12}, own, {{"a"}, {"b"}}});
        };
        const JobHandle one = submit(first, Priority::Document);
        EXPECT_EQ(submit(other, priority).wait().used.cards.size(), 1);
        EXPECT_EQ(one.wait().used.cards.size(), 1);
    }
}

TEST_F(GpuJobs, AModelThatMovesToTheCpuLeavesTheCard) {
    ModelRequest request = requestOn("cuda", folder);
    const auto prepared = std::make_shared<PreparedModel>(openCheckpoint(folder), request, Progress{});
    ModelRunner runner;
    for (const char* device : {"cuda", "cpu", "cuda"}) {
        request.device = *DeviceChoice::parse(device);
        runner.translate(
            jobFor(std::shared_ptr<const Model>(std::make_shared<Model>(prepared, request, Progress{})), 1));
        EXPECT_EQ(emulation::bytesInUse(0) > 0, device != std::string("cpu"));
    }
}

TEST_F(GpuJobs, AutoTakesTheLargestCardThatCanBeUsed) {
    machine.cards = {{.memory = 2'000'000'000}, {.memory = 3'000'000'000}, {.capability = 61}};
    EXPECT_EQ(load("auto")->devicePlan().cards().at(0).index, 1);
    EXPECT_TRUE(failsSaying([&] { load("cuda:1,2"); }, {"GPU 2", "too old", "6.1"}));
}

TEST_F(GpuJobs, ACardIsTestedOnceForEachDriverAndNotUsedIfItFails) {
    const auto loadUntested = [&](const std::string& device) {
        return Model::load({.folder = folder,
                            .cacheFolder = scratch / "cache",
                            .precision = Precision::Float32,
                            .onlyRaw = true,
                            .device = *DeviceChoice::parse(device),
                            .gpus = gpus});
    };
    EXPECT_EQ(loadUntested("auto")->devicePlan().cards().size(), 1);
    EXPECT_GT(counts.kernels, 1000);
    EXPECT_GT(counts.graphLaunches, 0);
    EXPECT_GT(counts.graphThreads.size(), 1) << "no second lane ran";
    restart();
    EXPECT_EQ(loadUntested("auto")->devicePlan().cards().size(), 1);
    EXPECT_EQ(counts.kernels + counts.allocations, 0);

    // Running out of memory is no verdict on the card.
    for (const long allocation : {1, 4, 100}) {
        restart();
        machine = {.driver = 13010, .failingAllocation = allocation};
        EXPECT_THAT(expectRight(jobFor(loadUntested("auto"), 1)).notices,
                    ElementsAre(HasSubstr("too little free memory")));
    }
    machine.productError = 0.01F;
    EXPECT_THAT(expectRight(jobFor(loadUntested("auto"), 1)).notices,
                ElementsAre(HasSubstr("failed its self-test")));
    EXPECT_TRUE(failsSaying([&] { loadUntested("cuda"); }, {"failed its self-test", "should be"}));
}

TEST_F(GpuJobs, AModelThatScoresOtherwiseThanOnTheCpuIsNotRunOnTheCard) {
    machine.productError = 0.02F;
    EXPECT_THAT(expectRight(jobFor(load("auto"), 1)).notices,
                ElementsAre(AllOf(HasSubstr("its test with model"), HasSubstr("log-probabilities"))));
}

TEST(DeviceChoices, AreReadAsTheyAreWritten) {
    for (const char* text : {"auto", "cpu", "cuda", "cuda:0", "cuda:12,3"})
        EXPECT_EQ(DeviceChoice::parse(text)->text(), text);
    for (const char* text : {"", "gpu", "cuda:", "cuda:a", "cuda:-1", "cuda:0,", "cuda:0,0", "cuda:1 2",
                             "cuda0", "cuda:99999999999"})
        EXPECT_FALSE(DeviceChoice::parse(text)) << text;
}

}  // namespace

}  // namespace dragoman::testing
