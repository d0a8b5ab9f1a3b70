#include "engine/compare/report.h"

#include <fmt/format.h>

#include "engine/bitext/spreadsheet.h"
#include "engine/compare/recommendation.h"
#include "engine/compare/wording.h"
#include "engine/metrics/bleu.h"
#include "engine/metrics/chrf.h"
#include "engine/support/json_file.h"
#include "engine/text/unicode.h"
#include "platform/error.h"

namespace dragoman {
namespace {

using Record = nlohmann::ordered_json;

std::vector<std::string_view> namesOf(const Flags& flags) {
    std::vector<std::string_view> names;
    for (const Flag flag : flags) names.push_back(nameOf(flag));
    return names;
}

Record recordOf(const Gap& gap) {
    return {
        {"size", gap.size}, {"low", gap.low}, {"high", gap.high}, {"p", gap.p}, {"significant", gap.isReal}};
}

Record figuresOf(const Comparison& comparison, const Column& column) {
    Record record{
        {"model", column.system.name}, {"label", column.label}, {"search", column.system.settings().back()}};
    if (!column.isDone()) {
        record["error"] = column.stage == Column::Stage::Failed ? column.error : "it was not finished";
        return record;
    }
    const Timing& timing = column.timing;
    record.update({{"device", column.device},
                   {"precision", nameOf(column.precision)},
                   {"notices", column.notices},
                   {"seconds", timing.seconds},
                   {"ratio_to_fastest", comparison.slownessOf(column)},
                   {"words_per_second", timing.wordsPerSecond()},
                   {"tokens_per_second", timing.tokensPerSecond()},
                   {"repeat_seconds", timing.repeats},
                   {"load_ms", 1000 * timing.loadSeconds},
                   {"memory_bytes", timing.memoryBytes},
                   {"gpu_memory_bytes", timing.gpuMemoryBytes}});
    if (timing.medianSeconds > 0)
        record.update({{"single_median_ms", 1000 * timing.medianSeconds},
                       {"single_p95_ms", 1000 * timing.slowSeconds}});
    if (column.quality)
        record.update({{"chrf", column.quality->chrf},
                       {"bleu", column.quality->bleu},
                       {"best_trade_off", comparison.isBestTradeOff(column)}});
    return record;
}

Record systemOf(const Comparison& comparison, const Column& column) {
    Record record = figuresOf(comparison, column);
    if (column.quality && &column != comparison.best())
        record["behind_best"] = {{"chrf", recordOf(column.quality->chrfGap)},
                                 {"bleu", recordOf(column.quality->bleuGap)}};
    for (const std::optional<Cell>& cell : column.cells) {
        record["translations"].push_back(cell ? Record(cell->text) : Record());
        Record& row = record["rows"].emplace_back();
        if (cell) row = {{"score", cell->score}, {"flags", namesOf(cell->flags)}};
        if (cell && cell->chrf) row.update({{"chrf", *cell->chrf}, {"bleu", *cell->bleu}});
    }
    return record;
}

Record settingsOf(const Comparison& comparison) {
    return {{"chrf", chrfSettings},
            {"bleu", bleuSettings(bleuTokensFor(comparison.text->direction.to))},
            {"resamples", resamples}};
}

Record recordOf(const Comparison& comparison) {
    const ParallelText& text = *comparison.text;
    const Recommendation recommendation = recommendationOf(comparison);
    Record record{
        {"from", text.direction.from},
        {"to", text.direction.to},
        {"findings", findingsOf(comparison)},
        {"recommendation", recommendation.sentence},
        {"recommended", recommendation.column != nullptr ? Record(recommendation.column->label) : Record()},
        {"differing_rows", comparison.differingRows()},
        {"sources", text.sources}};
    if (!text.references.empty())
        record.update({{"references", text.references}, {"metrics", settingsOf(comparison)}});
    for (const RowSummary& row : comparison.rows) record["differences"].push_back(row.difference);
    for (const Column& column : comparison.columns) record["systems"].push_back(systemOf(comparison, column));
    return record;
}

Record recordOf(const Sweep& sweep) {
    Record record{{"lines", sweep.results.rows.size()},
                  {"scored_against", sweep.yardstick.empty() ? "reference" : sweep.yardstick},
                  {"metrics", settingsOf(sweep.results)}};
    for (const Column& column : sweep.results.columns)
        record["systems"].push_back(figuresOf(sweep.results, column));
    return record;
}

std::string formOf(const fs::path& file) {
    return lowerCase(file.extension().string());
}

}  // namespace

Record jsonOf(const Report& report) {
    Record record = report.comparison != nullptr ? recordOf(*report.comparison) : Record::object();
    if (report.sweep != nullptr) record["sweep"] = recordOf(*report.sweep);
    return record;
}

std::string csvOf(const Report& report) {
    if (report.comparison == nullptr) {
        auto table = figuresOf(*report.sweep);
        table[0][3] = report.sweep->measureName();
        for (auto& row : table) std::erase(row[2], ',');
        return spreadsheetOf(table);
    }
    const Comparison& comparison = *report.comparison;
    const bool hasReferences = !comparison.text->references.empty();
    std::vector<std::vector<std::string>> table(comparison.rows.size() + 1);
    const auto add = [&](const std::string& heading, const auto& valueAt) {
        table[0].push_back(heading);
        for (std::size_t row = 0; row < comparison.rows.size(); ++row) table[row + 1].push_back(valueAt(row));
    };
    const auto number = [](const std::optional<double>& value) {
        return value ? fmt::format("{:.2f}", *value) : "";
    };
    add("row", [](std::size_t row) { return std::to_string(row + 1); });
    add("source", [&](std::size_t row) { return comparison.text->sources[row]; });
    if (hasReferences) add("reference", [&](std::size_t row) { return comparison.text->references[row]; });
    add("difference",
        [&](std::size_t row) { return fmt::format("{:.3f}", comparison.rows[row].difference); });
    for (const Column& column : comparison.columns) {
        const auto ofCell = [&](const auto& value) {
            return [&column, value](std::size_t row) {
                return column.cells[row] ? value(*column.cells[row]) : std::string();
            };
        };
        add(column.label, ofCell([](const Cell& cell) { return cell.text; }));
        add(column.label + " flags",
            ofCell([](const Cell& cell) { return fmt::format("{}", fmt::join(namesOf(cell.flags), " ")); }));
        if (!hasReferences) continue;
        add(column.label + " chrF", ofCell([&](const Cell& cell) { return number(cell.chrf); }));
        add(column.label + " BLEU", ofCell([&](const Cell& cell) { return number(cell.bleu); }));
    }
    return spreadsheetOf(table);
}

void requireReportName(const fs::path& file) {
    if (formOf(file) != ".html" && formOf(file) != ".csv" && formOf(file) != ".json")
        throw FileError(file, "a report's name must end in .html, .csv or .json");
}

void writeReport(const fs::path& file, const Report& report) {
    requireReportName(file);
    writeFile(file, formOf(file) == ".html"  ? htmlOf(report)
                    : formOf(file) == ".csv" ? csvOf(report)
                                             : jsonText(jsonOf(report), 2) + "\n");
}

}  // namespace dragoman
