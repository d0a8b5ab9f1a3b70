#include "engine/compare/wording.h"

#include "engine/metrics/bleu.h"
#include "engine/metrics/chrf.h"
#include "platform/error.h"
#include "platform/files.h"

namespace dragoman {
namespace {

std::string qualityFinding(const Comparison& comparison, const Column& best, const Column& other) {
    const Gap& chrf = other.quality->chrfGap;
    const Gap& bleu = other.quality->bleuGap;
    if (chrf.size == 0) return fmt::format("{} and {} score the same.", best.label, other.label);
    const std::string lead = fmt::format("{:.{}f} chrF", chrf.size, chrf.size < 0.1 ? 2 : 1);
    if (comparison.rows.size() < minLinesToTell)
        return fmt::format("{} leads {} by {}.", best.label, other.label, lead);
    const bool bleuAgrees = bleu.isReal && bleu.size > 0;
    const char* aside = bleu.isReal && bleu.size < 0 ? " BLEU favours the other."
                        : bleuAgrees == chrf.isReal  ? ""
                        : bleuAgrees                 ? " In BLEU the gap is real."
                                                     : " In BLEU it could be chance.";
    if (!chrf.isReal)
        return fmt::format("{} leads {} by {}, which could be chance (p = {:.2f}).{}", best.label,
                           other.label, lead, chrf.p, aside);
    return fmt::format("{} is better than {} by {}, and the gap is real (p = {:.3f}).{}", best.label,
                       other.label, lead, chrf.p, aside);
}

std::string speedFinding(const Comparison& comparison) {
    const Column& fastest = *comparison.fastest();
    const Column* next = nullptr;
    for (const Column& column : comparison.columns)
        if (column.isDone() && &column != &fastest &&
            (next == nullptr || column.timing.seconds < next->timing.seconds))
            next = &column;
    // What the best quality costs matters more than who is second.
    if (comparison.best() != nullptr && comparison.best() != &fastest) next = comparison.best();
    const double ratio = comparison.slownessOf(*next);
    if (ratio < sameSpeed) return fmt::format("{} and {} are about as fast.", fastest.label, next->label);
    if (!Comparison::isSurelyFaster(fastest, *next))
        return fmt::format("{} was {:.1f} times as fast as {}, but repeated runs do not agree.",
                           fastest.label, ratio, next->label);
    return fmt::format("{} is {:.1f} times as fast as {}.", fastest.label, ratio, next->label);
}

std::string stateText(const Column& column) {
    return column.stage == Column::Stage::Failed ? "failed" : "not finished";
}

}  // namespace

std::string durationText(double seconds) {
    if (seconds < 0.9995) return numberText(1000 * seconds) + " ms";
    return fmt::format("{:.{}f} s", seconds, seconds < 100 ? 1 : 0);
}

std::string numberText(double value) {
    std::string text = fmt::format("{:.{}f}", value, value < 9.95 && value != std::round(value) ? 1 : 0);
    for (std::int64_t at = std::ssize(text) - 3; at > 0; at -= 3) text.insert(at, ",");
    return text;
}

std::string settingsText(const Column& column) {
    return fmt::format("{}, {}, {}", column.ranOnGpu ? "GPU" : "CPU", nameOf(column.precision),
                       column.system.settings().back());
}

std::string ratioText(const Comparison& comparison, const Column& column) {
    const double ratio = comparison.slownessOf(column);
    return &column == comparison.fastest() ? "fastest"
                                           : fmt::format("{:.{}f}× slower", ratio, ratio < sameSpeed ? 2 : 1);
}

std::string memoryText(const Timing& timing) {
    return formatBytes(timing.memoryBytes) +
           (timing.gpuMemoryBytes > 0 ? " + " + formatBytes(timing.gpuMemoryBytes) + " GPU" : "");
}

std::vector<std::vector<std::string>> figuresOf(const Comparison& comparison) {
    std::vector<std::vector<std::string>> table{
        {comparison.text->direction == Direction{} ? "" : describe({comparison.text->direction})}};
    for (const Column& column : comparison.columns) table[0].push_back(column.label);
    const auto add = [&](const char* name, const auto& figure) {
        std::vector<std::string>& row = table.emplace_back(1, name);
        for (const Column& column : comparison.columns)
            row.push_back(column.isDone() ? figure(column) : table.size() == 2 ? stateText(column) : "");
    };
    add("Settings", settingsText);
    if (!comparison.text->references.empty()) {
        add("chrF", [](const Column& each) { return fmt::format("{:.2f}", each.quality->chrf); });
        add("BLEU", [](const Column& each) { return fmt::format("{:.2f}", each.quality->bleu); });
    }
    add("Flagged rows", [](const Column& each) { return std::to_string(each.flaggedRows()); });
    add("Words a second", [](const Column& each) { return numberText(each.timing.wordsPerSecond()); });
    if (comparison.finishedColumns() > 1)
        add("Beside the fastest", [&](const Column& each) { return ratioText(comparison, each); });
    add("Tokens a second", [](const Column& each) { return numberText(each.timing.tokensPerSecond()); });
    add("Total time", [](const Column& each) { return durationText(each.timing.seconds); });
    if (const Column* any = comparison.fastest(); any != nullptr && any->timing.medianSeconds > 0) {
        add("One sentence, median",
            [](const Column& each) { return durationText(each.timing.medianSeconds); });
        add("95th percentile", [](const Column& each) { return durationText(each.timing.slowSeconds); });
    }
    add("Load time", [](const Column& each) { return durationText(each.timing.loadSeconds); });
    add("Memory", [](const Column& each) { return memoryText(each.timing); });
    return table;
}

std::vector<std::vector<std::string>> figuresOf(const Sweep& sweep) {
    std::vector<std::vector<std::string>> table{{"Model", "Settings", "Words/s", "chrF", "Trade-off"}};
    for (const Column& column : sweep.results.columns) {
        const auto asked = column.system.settings();
        if (column.isDone())
            table.push_back({column.system.name, settingsText(column),
                             numberText(column.timing.wordsPerSecond()),
                             fmt::format("{:.1f}", column.quality->chrf),
                             sweep.results.isBestTradeOff(column) ? "best" : ""});
        else
            table.push_back({column.system.name, fmt::format("{}, {}, {}", asked[0], asked[1], asked[2]), "",
                             "", column.stage == Column::Stage::Failed ? "failed" : ""});
    }
    return table;
}

std::vector<std::string> findingsOf(const Comparison& comparison) {
    std::vector<std::string> findings = comparison.doubts;
    for (std::string& doubt : findings) doubt.insert(0, "⚠ ");
    if (comparison.finishedColumns() < 2) return findings;
    for (const Column& column : comparison.columns)
        if (column.quality && &column != comparison.best())
            findings.push_back(qualityFinding(comparison, *comparison.best(), column));
    if (comparison.best() != nullptr && comparison.differingRows() > 0 &&
        comparison.rows.size() < minLinesToTell)
        findings.push_back(
            fmt::format("With fewer than {} rows, a gap in chrF may be chance.", minLinesToTell));
    findings.push_back(speedFinding(comparison));
    const std::size_t differing = comparison.differingRows();
    findings.push_back(differing == 0
                           ? "No row differs."
                           : fmt::format("{} of {} {} {}.", numberText(static_cast<double>(differing)),
                                         numberText(static_cast<double>(comparison.rows.size())),
                                         comparison.rows.size() == 1 ? "row" : "rows",
                                         differing == 1 ? "differs" : "differ"));
    return findings;
}

std::vector<std::string> methodOf(const Comparison& comparison) {
    std::vector<std::string> method{
        "Columns ran one at a time, warmed up and with no cache. The total is for all rows in batches, and "
        "the median and "
        "95th percentile for a sample of them, one at a time. Words are the source's, so they count the same "
        "for every model. A gap in speed is real if it also shows in each of three further runs of a sample.",
    };
    if (comparison.text->references.empty()) return method;
    method.push_back(
        fmt::format("chrF: {}. BLEU: {}. Gaps: a paired bootstrap of {} resamples, real if p < 0.05.",
                    chrfSettings, bleuSettings(bleuTokensFor(comparison.text->direction.to)), resamples));
    return method;
}

}  // namespace dragoman
