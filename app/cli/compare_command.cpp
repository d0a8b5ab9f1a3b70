#include "app/cli/commands.h"
#include "app/cli/line_reader.h"
#include "engine/bitext/text_file.h"
#include "engine/compare/comparing.h"
#include "engine/compare/report.h"
#include "engine/compare/wording.h"
#include "engine/library/library.h"
#include "engine/text/unicode.h"

namespace dragoman::cli {
namespace {

struct Files {
    std::string text;
    std::string reference;
    std::string report;
};

void requireOwnPlace(const Files& files) {
    if (files.report.empty()) return;
    try {
        requireReportName(files.report);
    } catch (const FileError& error) {
        throw UsageError("{}", error.what());
    }
    std::error_code absent;
    for (const std::string& input : {files.text, files.reference})
        if (fs::equivalent(files.report, input, absent))
            throw UsageError("{} would replace an input", files.report);
    if (const fs::path folder = fs::absolute(files.report).parent_path(); !fs::is_directory(folder, absent))
        throw FileError(folder, "is no folder, so the report cannot be written there");
}

ParallelText readText(const Files& files, const Direction& given) {
    requireOwnPlace(files);
    ParallelText text{directionOrCodes(given)};
    const bool isStandardInput = files.text.empty() || files.text == "-";
    if (files.text.empty() && holdsPairs(files.reference))
        return readReferences(files.reference, text.direction);
    if (holdsPairs(files.text))
        text = readReferences(files.text, text.direction);
    else if (std::error_code unknown; fs::is_regular_file(files.text, unknown))
        text.sources = linesOf(readTextFile(files.text, {text.direction.from, ""}, "text"));
    else
        text.sources = readLines(isStandardInput ? "-" : files.text);
    if (files.reference.empty()) return text;
    return aligned(readReferences(files.reference, text.direction), files.reference, std::move(text.sources),
                   isStandardInput ? "standard input" : files.text);
}

/// Fills in the blanks of the text's direction, so that later systems get the same.
System systemOf(Session& session, ParallelText& text) {
    if (const std::string remark = session.followLanguageOf(joinLines(text.sample(200).sources));
        !remark.empty())
        tell("the text " + remark);
    const Direction own = session.translator().direction();
    if (text.direction.from.empty()) text.direction.from = own.from;
    if (text.direction.to.empty()) text.direction.to = own.to;
    const TranslatorInfo& info = session.translator().info();
    System system{info.hosts.empty() ? info.name : info.name + " on " + info.hosts, session.requests(),
                  session.arguments().options};
    std::ranges::for_each(info.notices, tell);
    for (ModelRequest& request : system.models)
        if (request.device.kind == DeviceChoice::Kind::Auto)
            request.device.kind =
                info.devices.cards.empty() ? DeviceChoice::Kind::Cpu : DeviceChoice::Kind::Gpu;
    return system;
}

void printTable(const std::vector<std::vector<std::string>>& rows) {
    std::vector<std::size_t> widths(rows.front().size());
    for (const auto& row : rows)
        for (std::size_t i = 0; i < row.size(); ++i)
            widths[i] = std::max(widths[i], countCharacters(row[i]) + 3);
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i)
            line += row[i] + std::string(widths[i] - countCharacters(row[i]), ' ');
        print(line.erase(line.find_last_not_of(' ') + 1) + "\n");
    }
}

std::string withMarks(const Cell& cell) {
    std::string text = cell.text;
    for (std::size_t i = cell.differing.size(); i-- > 0;)
        text.insert(cell.differing[i].end, "⟧").insert(cell.differing[i].begin, "⟦");
    return text;
}

void printMostDifferent(const Comparison& comparison, std::size_t maximum) {
    std::vector<std::size_t> order(comparison.rows.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::size_t row) { return comparison.rows[row].difference; });
    order.resize(std::min(maximum, comparison.differingRows()));
    for (const std::size_t row : order) {
        std::vector<std::vector<std::string>> lines{
            {fmt::format("Line {}", row + 1), comparison.text->sources[row]}};
        if (!comparison.text->references.empty())
            lines.push_back({"  reference", comparison.text->references[row]});
        for (const Column& column : comparison.columns)
            if (column.isDone()) lines.push_back({"  " + column.label, withMarks(*column.cells[row])});
        print("\n");
        printTable(lines);
    }
}

/// Says what went wrong with any column.
ExitStatus statusOf(const Comparison& comparison) {
    for (const Column& column : comparison.columns) {
        for (const std::string& notice : column.notices) tell(notice);
        if (!column.isDone()) tell(fmt::format("{} failed: {}", column.label, column.error));
    }
    return comparison.finishedColumns() == comparison.columns.size() ? Done : Failed;
}

}  // namespace

ExitStatus compareModels(const std::vector<EngineArguments>& engines, const CompareArguments& arguments) {
    ParallelText text =
        readText({arguments.file, arguments.reference, arguments.output}, engines.front().direction);
    text.requireUsable();
    std::vector<System> systems;
    for (EngineArguments engine : engines) {
        engine.direction = text.direction;
        try {
            Session session(engine);
            systems.push_back(systemOf(session, text));
        } catch (const std::exception& error) {
            systems.push_back({engine.model,
                               {{.precision = engine.precision,
                                 .device = engine.device,
                                 .gpuPrecision = engine.gpuPrecision}},
                               engine.options,
                               messageOf(error)});
        }
    }
    const Comparison comparison =
        compare(std::move(text), systems, {static_cast<std::size_t>(arguments.singles)}, {},
                ConsoleProgress().progress());
    if (arguments.json) {
        print(lineOf(jsonOf({&comparison})));
    } else if (comparison.finishedColumns() > 0) {
        printTable(figuresOf(comparison));
        print("\n");
        for (const std::string& finding : findingsOf(comparison)) print(finding + "\n");
        if (!comparison.text->references.empty()) print(methodOf(comparison).back() + "\n");
        printMostDifferent(comparison, arguments.rows);
    }
    const ExitStatus status = statusOf(comparison);
    if (!arguments.output.empty() && comparison.finishedColumns() > 0)
        writeReport(arguments.output, {&comparison});
    return status;
}

ExitStatus sweepModels(const EngineArguments& engine, const BenchArguments& arguments) {
    ParallelText text = readText({arguments.file, arguments.reference, arguments.output}, engine.direction);
    text.requireUsable();
    std::vector<System> models;
    {
        EngineArguments first = engine;
        first.direction = text.direction;
        Session session(first);
        models = {systemOf(session, text)};
        if (engine.model.empty())
            models = systemsFor(routesFor(Library(Folders::fromEnvironment()).list(), text.direction),
                                models.front().options, std::bind_front(&Session::requestFor, &session));
    }
    const Sweep found =
        sweep(std::move(text), variantsOf(models, engine.device), nullptr, {}, ConsoleProgress().progress());
    for (const std::string& doubt : found.results.doubts) tell(doubt);
    if (arguments.json) {
        print(lineOf(jsonOf({.sweep = &found})));
    } else {
        printTable(figuresOf(found));
        if (!found.yardstick.empty())
            print(fmt::format("\nWith no --reference, chrF shows only how near each comes to {}.\n",
                              found.yardstick));
    }
    const ExitStatus status = statusOf(found.results);
    if (!arguments.output.empty()) writeReport(arguments.output, {.sweep = &found});
    return status;
}

}  // namespace dragoman::cli
