#include "app/server/dialect.h"

namespace dragoman::server {
namespace {

Record recordOf(const ModelHost::Report& report) {
    const ServedModel& served = report.served;
    const auto& [bytes, isLoading, devices] = report.loaded;
    DeviceChoice device{devices.cards.empty() ? DeviceChoice::Kind::Cpu : DeviceChoice::Kind::Gpu};
    for (const GpuCard& card : devices.cards) device.cards.push_back(card.index);
    Record record{
        {"name", served.model.name},
        {"state", !served.model.problem.empty() ? "damaged"
                  : isLoading                   ? "loading"
                  : bytes > 0                   ? "loaded"
                                                : "unloaded"},
        {"device", bytes == 0 ? Record() : Record(device.text())},
        {"precision", nameOf(devices.cards.empty() ? served.request.precision : devices.gpuPrecision)},
        {"bytes", bytes},
        {"sources", served.model.languages.sources()},
        {"targets", served.model.languages.targets()}};
    if (!served.model.problem.empty()) record["problem"] = served.model.problem;
    return record;
}

Record list(Call& call) {
    call.gate.requireKey(call.request);
    Record all = Record::array();
    for (const ModelHost::Report& report : call.host.reports()) all.push_back(recordOf(report));
    return {{"models", all}};
}

std::string nameIn(const Call& call) {
    call.gate.requireKey(call.request);
    const std::string rest = call.request.path.substr(std::string_view("/models/").size());
    return rest.substr(0, rest.find('/'));
}

Record show(Call& call) {
    return recordOf(call.host.reportOf(nameIn(call)));
}

template <void (ModelHost::*Change)(const std::string&)>
Record change(Call& call) {
    const std::string name = nameIn(call);
    const auto place = call.service.admit();
    (call.host.*Change)(name);
    return show(call);
}

}  // namespace

const Dialect& modelRoutes() {
    static const Dialect dialect{{{"GET", "/models", list},
                                  {"GET", "/models/*", show},
                                  {"POST", "/models/*/load", change<&ModelHost::load>},
                                  {"POST", "/models/*/unload", change<&ModelHost::unload>},
                                  {"POST", "/models/*/to-cpu", change<&ModelHost::moveToCpu>}},
                                 libreTranslate().errorOf};
    return dialect;
}

}  // namespace dragoman::server
