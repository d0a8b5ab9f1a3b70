#include "engine/compare/comparison.h"

#include "platform/error.h"

namespace dragoman {
namespace {

template <class Merit>
const Column* bestBy(const std::vector<Column>& columns, const Merit& merit) {
    const Column* best = nullptr;
    for (const Column& column : columns)
        if (column.isDone() && (best == nullptr || merit(column) > merit(*best))) best = &column;
    return best;
}

}  // namespace

std::array<std::string, 3> System::settings() const {
    std::string search = options.search == SearchMode::Beam ? fmt::format("beam {}", options.beam)
                         : options.search == SearchMode::Greedy || options.raw ? "greedy"
                                                                               : "auto";
    if (models.empty()) return {"", "", search};
    const ModelRequest& model = models.front();
    if (model.connection.isRemote()) return {"Remote", "as served", search};
    if (model.exact) search += " exact";
    const bool isGpu = model.device.kind == DeviceChoice::Kind::Gpu;
    return {!isGpu                       ? "CPU"
            : model.device.cards.empty() ? "GPU"
                                         : "GPU " + model.device.text().substr(std::strlen("cuda:")),
            std::string(nameOf(isGpu ? model.precisionOnGpu() : model.precision)), search};
}

std::size_t Column::flaggedRows() const {
    return std::ranges::count_if(
        cells, [](const std::optional<Cell>& cell) { return cell && !cell->flags.empty(); });
}

Comparison::Comparison(ParallelText given, const std::vector<System>& systems)
    : text(std::make_shared<ParallelText>(std::move(given))),
      rows(text->sources.size()),
      doubts(text->doubts()) {
    const std::vector<std::string> labels = labelsFor(systems);
    for (std::size_t i = 0; i < systems.size(); ++i)
        columns.push_back({.system = systems[i],
                           .label = labels[i],
                           .cells = std::vector<std::optional<Cell>>(rows.size())});
}

const Column* Comparison::fastest() const {
    return bestBy(columns, [](const Column& column) { return -column.timing.seconds; });
}

const Column* Comparison::best() const {
    const Column* found =
        bestBy(columns, [](const Column& column) { return column.quality ? column.quality->chrf : -1; });
    return found != nullptr && found->quality ? found : nullptr;
}

bool Comparison::isSurelyFaster(const Column& one, const Column& other) {
    return other.timing.seconds >= sameSpeed * one.timing.seconds && !one.timing.repeats.empty() &&
           !other.timing.repeats.empty() &&
           std::ranges::max(one.timing.repeats) < std::ranges::min(other.timing.repeats);
}

bool Comparison::isBestTradeOff(const Column& column) const {
    return column.quality && std::ranges::none_of(columns, [&](const Column& other) {
               return other.quality && other.quality->chrf >= column.quality->chrf &&
                      other.timing.seconds < column.timing.seconds;
           });
}

std::size_t Comparison::finishedColumns() const {
    return std::ranges::count_if(columns, &Column::isDone);
}

std::size_t Comparison::differingRows() const {
    return std::ranges::count_if(rows, [](const RowSummary& row) { return row.difference > 0; });
}

std::vector<System> systemsFor(const std::vector<Route>& routes, const TranslationOptions& options,
                               const std::function<ModelRequest(const InstalledModel&)>& requestFor) {
    std::vector<System> systems;
    for (const Route& route : routes) {
        if (std::ranges::any_of(route.legs, [](const Route::Leg& leg) { return !leg.model.problem.empty(); }))
            continue;
        systems.push_back({route.label(), route.requests(requestFor), options});
    }
    return systems;
}

std::vector<std::string> labelsFor(const std::vector<System>& systems) {
    std::vector<std::string> plain;
    for (const System& system : systems) {
        std::string settings;
        for (std::size_t i = 0; i < system.settings().size(); ++i) {
            const auto differs = [&](const System& other) {
                return other.name == system.name && !other.models.empty() &&
                       other.settings()[i] != system.settings()[i];
            };
            if (!system.models.empty() && std::ranges::any_of(systems, differs))
                settings += (settings.empty() ? "" : ", ") + system.settings()[i];
        }
        plain.push_back(settings.empty() ? system.name : fmt::format("{} ({})", system.name, settings));
    }
    std::vector<std::string> labels = plain;
    for (std::size_t i = 0; i < labels.size(); ++i)
        if (std::ranges::count(plain, plain[i]) > 1) labels[i] += fmt::format(" #{}", i + 1);
    return labels;
}

}  // namespace dragoman
