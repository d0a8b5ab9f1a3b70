#include "engine/compare/sweep.h"

#include "engine/compare/comparing.h"
#include "engine/devices/gpus.h"
#include "platform/error.h"

namespace dragoman {
namespace {

constexpr int sweptBeam = 4;

std::vector<DeviceChoice> devicesFor(const DeviceChoice& device, Gpus& gpus) {
    if (device.kind != DeviceChoice::Kind::Auto) return {device};
    std::vector<DeviceChoice> devices{DeviceChoice{}};
    if (std::ranges::count(gpus.survey().cards, "", &GpuCard::problem) > 0)
        devices.push_back({DeviceChoice::Kind::Gpu});
    return devices;
}

}  // namespace

System Variant::appliedTo(System usual) const {
    usual.options.search = search;
    usual.options.beam = beam;
    for (ModelRequest& request : usual.models) {
        request.device = device;
        request.precision = precision;
    }
    return usual;
}

std::vector<System> variantsOf(const std::vector<System>& models, const DeviceChoice& device) {
    using enum SearchMode;
    constexpr std::array<std::pair<Precision, SearchMode>, 5> tried{{{Precision::Float32, Beam},
                                                                     {Precision::Float32, Greedy},
                                                                     {Precision::Int8, Beam},
                                                                     {Precision::Int8, Auto},
                                                                     {Precision::Int8, Greedy}}};
    std::vector<System> systems;
    for (const System& model : models) {
        for (const DeviceChoice& each : devicesFor(device, *model.models.front().gpus)) {
            for (const auto& [precision, search] : tried) {
                // Raw lines get no second try.
                if (search == Auto && model.options.raw) continue;
                systems.push_back(Variant{each, precision, search, sweptBeam}.appliedTo(model));
            }
        }
    }
    return systems;
}

Sweep sweep(ParallelText text, const std::vector<System>& systems, Engine* others,
            const std::function<void(const Sweep&)>& onChange, const Progress& progress) {
    text.requireUsable();
    Sweep found{{std::move(text), systems}};
    const ParallelText& rows = *found.results.text;
    std::vector<std::string> references = rows.references;
    for (std::size_t i = 0; i < systems.size(); ++i) {
        Column& column = found.results.columns[i];
        const std::string activity = fmt::format("Trying {}, {} of {}", column.label, i + 1, systems.size());
        double done = 0;
        Progress share = progress;
        share.onStep = [&](const std::string& /*stage*/, double /*fraction*/) {
            progress.step(activity,
                          (static_cast<double>(i) + done / static_cast<double>(rows.sources.size())) /
                              static_cast<double>(systems.size()));
        };
        runColumn(
            column, rows, {.singles = 0, .others = others, .repeats = 0},
            [&](const RowCells& cells) { done += static_cast<double>(cells.size()); }, share);
        if (column.isDone() && references.empty()) {
            found.yardstick = column.label;
            for (const std::optional<Cell>& cell : column.cells) references.push_back(cell->text);
        }
        if (column.isDone()) scoreColumn(column, references, rows.direction.to, share);
        column.cells.clear();
        if (onChange) onChange(found);
    }
    return found;
}

}  // namespace dragoman
