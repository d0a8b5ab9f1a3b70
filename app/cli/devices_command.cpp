#include <fmt/format.h>

#include "app/cli/commands.h"
#include "engine/devices/self_test.h"
#include "kernels/cpu/cpu_backend.h"
#include "platform/core_count.h"
#include "platform/memory.h"
#include "platform/system.h"

namespace dragoman::cli {
namespace {

/// What is said of any device.
struct Device {
    std::string id;  // for --device
    std::string name;
    std::string details;
    Record facts = Record::object();
    std::string problem;
    std::optional<std::string> fault;  // of its self-test, if it has had one
    std::vector<std::string> modelFaults;
};

Device processor(bool selfTest) {
    std::vector<std::string_view> sets;
    for (const InstructionSet each : supportedInstructionSets()) sets.push_back(nameOf(each));
    const std::string_view used = nameOf(defaultInstructionSet());
    Device device{
        "cpu",
        processorName(),
        fmt::format("{} {}, {}, uses {} of {}", usableCores(), usableCores() == 1 ? "core" : "cores",
                    formatBytes(usableMemory()), used, fmt::join(sets, ", ")),
        {{"memory_bytes", usableMemory()},
         {"cores", usableCores()},
         {"instruction_set", used},
         {"instruction_sets", sets}}};
    if (selfTest) device.fault = testOps(*makeCpuBackend(), OpTable::Cpu, ConsoleProgress().progress());
    return device;
}

Device graphicsCard(Gpus& gpus, const GpuCard& card, bool selfTest) {
    const GpuSurvey survey = gpus.survey();
    const std::string capability = fmt::format("{}.{}", card.capability / 10, card.capability % 10);
    Device device{fmt::format("cuda:{}", card.index),
                  card.name,
                  fmt::format("{}, compute capability {}, driver {}{}", formatBytes(card.memoryBytes),
                              capability, survey.driver, survey.library.empty() ? "" : ", " + survey.library),
                  {{"memory_bytes", card.memoryBytes},
                   {"compute_capability", capability},
                   {"driver", survey.driver},
                   {"library", survey.library}},
                  card.problem};
    if (!card.problem.empty()) return device;
    const fs::path cache = Folders::fromEnvironment().cache;
    const Verdicts verdicts(cache, gpus.setupOf(card));
    device.fault = selfTest ? retestCard(gpus, card, cache, ConsoleProgress().progress()) : verdicts.find();
    device.modelFaults = verdicts.modelFaults();
    return device;
}

void show(const Device& device, bool json) {
    const bool failed = device.fault && !device.fault->empty();
    const std::string problem = failed ? "it failed its self-test: " + *device.fault : device.problem;
    if (json) {
        Record record{{"device", device.id},
                      {"name", device.name},
                      {"usable", problem.empty()},
                      {"problem", problem},
                      {"self_test", device.fault ? Record(failed ? "failed" : "passed") : Record()}};
        record.update(device.facts);
        if (!device.modelFaults.empty()) record["model_problems"] = device.modelFaults;
        return print(lineOf(record));
    }
    std::vector<std::string> lines{device.name, device.details,
                                   !problem.empty() ? "Cannot be used: " + problem
                                   : device.fault   ? "Passed its self-test"
                                                    : ""};
    for (const std::string& fault : device.modelFaults) lines.push_back("But " + fault);
    std::string label = device.id;
    for (const std::string& line : lines)
        if (!line.empty()) print(fmt::format("{:<8}{}\n", std::exchange(label, {}), line));
}

}  // namespace

ExitStatus listDevices(const DevicesArguments& arguments) {
    Gpus& gpus = *gpusOfThisComputer();
    const GpuSurvey survey = gpus.survey();
    std::vector devices{processor(arguments.selfTest)};
    for (const GpuCard& card : survey.cards) devices.push_back(graphicsCard(gpus, card, arguments.selfTest));
    if (survey.cards.empty()) devices.push_back({.id = "cuda", .problem = survey.problem});
    for (const Device& device : devices) show(device, arguments.json);
    if (!survey.cards.empty()) tell(std::string(gpuCaveat));
    const bool failed =
        std::ranges::any_of(devices, [](const Device& each) { return !each.fault.value_or("").empty(); });
    return arguments.selfTest && failed ? Failed : Done;
}

}  // namespace dragoman::cli
