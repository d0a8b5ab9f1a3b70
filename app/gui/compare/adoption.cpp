#include "app/gui/compare/adoption.h"

#include "app/gui/parts/wording.h"
#include "engine/compare/wording.h"
#include "engine/devices/gpus.h"

namespace dragoman::gui {

void adopt(Settings& settings, const System& system) {
    settings.model = system.name;
    settings.search = system.options.search;
    if (settings.search == SearchMode::Beam) settings.beam = system.options.beam;
    for (const ModelRequest& request : system.models) {
        settings.precision = request.precision;
        // With no GPU to choose instead, "automatic" means the CPU already, and may stay.
        const std::string name = request.folder.filename();
        const bool isImplied = settings.deviceFor(name).kind == DeviceChoice::Kind::Auto &&
                               std::ranges::count(request.gpus->survey().cards, "", &GpuCard::problem) == 0;
        if (!isImplied && settings.deviceFor(name) != request.device)
            settings.modelDevices[name] = request.device;
    }
}

Notice useForTranslating(SettingsStore& settings, const Column& column, const Direction& direction) {
    const Settings before = settings.current();
    settings.change([&](Settings& changed) {
        adopt(changed, column.system);
        changed.direction = {changed.direction.from.empty() ? "" : direction.from, direction.to};
    });
    const auto undo = [&settings, before] {
        settings.change([&](Settings& now) {
            std::tie(now.model, now.search, now.beam, now.precision, now.modelDevices, now.direction) =
                std::tie(before.model, before.search, before.beam, before.precision, before.modelDevices,
                         before.direction);
        });
    };
    return {SettingsStore::tr("Translate now uses %1 with %2.")
                .arg(textOf(column.system.name), textOf(settingsText(column))),
            SettingsStore::tr("Undo"), undo, true};
}

}  // namespace dragoman::gui
