#pragma once

#include <condition_variable>
#include <list>
#include <thread>

#include "engine/service/job_run.h"

namespace dragoman {

struct TranslatedText {
    std::vector<Segment> spans;
    std::vector<SharedTranslation> sentences;
    JobReport report;
};

struct TranslatorOptions {
    /// A model that has had no job for this long leaves its GPUs, and comes back with the next.
    std::chrono::milliseconds gpuIdleTime = std::chrono::minutes(5);
    /// How many models keep their working memory, and their place on a GPU. A chain needs two.
    std::size_t modelsAtHand = 2;
    /// At least so many recent sentences are remembered, and at most twice that. Long typed text raises it.
    std::size_t cachedSentences = 30000;
    /// After so long without a job, the working memory on the CPU is given back.
    std::chrono::milliseconds restTime = std::chrono::seconds(3);
};

/// The one way into the engine for every front end. It owns the inference thread, which sleeps when idle.
class Translator {
public:
    explicit Translator(const TranslatorOptions& options = {});
    /// Cancels what is left.
    ~Translator();

    /// Returns at once. Any thread may call this and cancel().
    JobId submit(Job job);
    void cancel(JobId id);

    /// While one exists, jobs wait, but can be cancelled. Making it waits for the running job to step aside.
    class Pause {
    public:
        explicit Pause(Translator& translator);
        Pause(const Pause&) = delete;
        Pause& operator=(const Pause&) = delete;
        ~Pause();

    private:
        Translator& translator_;
    };
    bool isPaused();

    /// Frees the working memory of models that have been unloaded.
    void tidy();

    /// Submits a job, in place of whose listener it collects the results, and waits. Throws if it fails.
    TranslatedText translate(Job job);

private:
    struct Entry {
        JobRun run;
        bool cancelled = false;
    };

    void serve(const std::stop_token& shutdown);
    bool waitForWork(std::unique_lock<std::mutex>& lock, const std::stop_token& shutdown);
    bool work(JobRun& run, const std::stop_token& interrupt);

    std::mutex mutex_;
    std::condition_variable_any wake_;
    std::list<Entry> queue_;
    JobId lastId_ = 0;
    JobId running_ = 0;
    int pauses_ = 0;
    std::stop_source interrupt_;

    std::chrono::milliseconds gpuIdleTime_;
    std::chrono::milliseconds restTime_;
    bool wantsTidying_ = false;
    bool isRested_ = true;
    Workplaces workplaces_;  // only the inference thread touches them

    std::jthread thread_;
};

}  // namespace dragoman
