#include "engine/install/model_speed.h"

#include "engine/library/checksum.h"
#include "engine/metrics/differences.h"
#include "engine/model/samples.h"
#include "engine/support/json_file.h"
#include "platform/files.h"

namespace dragoman {
namespace {

constexpr int speedVersion = 1;
constexpr std::size_t maxTimedSentences = 16;
// A model that takes this long for one sentence is timed on that alone.
constexpr double slowSeconds = 1;

fs::path speedFileOf(const InstalledModel& model, const Folders& folders) {
    std::string listing;
    for (const auto& [name, file] : model.files)
        listing += fmt::format("{} {} {}\n", name, file.size, file.checksum);
    return folders.cache / ("speed-" + sha256OfBytes(listing).substr(0, 16) + ".json");
}

}  // namespace

std::optional<double> measureSpeed(const Translator& translator, const Progress& progress) {
    const std::string sample = sampleSentenceIn(translator.direction().from);
    if (sample.empty() || !translator.model().fits(sample)) return {};
    Sentences sentences = calibrationSentencesIn(translator.direction().from);
    std::erase_if(sentences, [&](const std::string& each) { return !translator.model().fits(each); });
    sentences.resize(maxTimedSentences, sample);
    double speed = 0;
    for (const Sentences& timed : {Sentences{sample}, sentences}) {
        progress.step("Measuring its speed", speed > 0 ? 0.5 : 0);
        Job job{.useCache = false, .stop = progress.stop};
        double words = 0;
        for (const std::string& each : timed) {
            job.segments.push_back({each});
            words += static_cast<double>(countWords(each));
        }
        const double seconds = translator.run(std::move(job)).report.seconds;
        speed = words / seconds;
        if (seconds > slowSeconds) break;
    }
    return speed;
}

std::optional<double> knownSpeedOf(const InstalledModel& model, const Folders& folders) try {
    const JsonFile file(speedFileOf(model, folders));
    file.requireVersion(speedVersion);
    return file.get<double>("words_per_second");
} catch (const FileError&) {
    return {};
}

void noteSpeed(const InstalledModel& model, const Folders& folders, double wordsPerSecond) {
    writeFile(speedFileOf(model, folders),
              Json{{"version", speedVersion}, {"words_per_second", wordsPerSecond}}.dump());
}

}  // namespace dragoman
