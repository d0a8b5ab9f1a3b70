#include "app/server/model_host.h"

#include "engine/library/library.h"
#include "engine/service/glossary_files.h"

namespace dragoman::server {
namespace {

// A model with more directions is loaded in its first, and prepares the others when they are asked for.
constexpr std::size_t fewDirections = 8;

std::vector<Direction> directionsToWarm(const Coverage& languages) {
    if (languages.sources().size() + languages.targets().size() <= 2 * fewDirections)
        if (std::vector<Direction> all = languages.directions(); all.size() <= fewDirections) return all;
    return {languages.match({}).value_or(Direction{})};
}

bool isSameModel(const ServedModel& ours, const ServedModel& theirs) {
    const auto keyOf = [](const InstalledModel& model) {
        return std::tie(model.name, model.folder, model.files, model.problem);
    };
    return keyOf(ours.model) == keyOf(theirs.model);
}

/// A model that was given by its path has no manifest, and the pool alone notices its change.
void inspectAgain(ServedModel& served) {
    if (served.model.files.empty() && served.model.problem.empty()) return;
    InstalledModel now = InstalledModel::inspect(served.model.folder);
    now.name = served.model.name;
    if (served.isNarrowed || now.languages.blocks.empty()) now.languages = served.model.languages;
    served.model = std::move(now);
}

}  // namespace

/// The host's mutex guards all but `loading`.
struct ModelHost::Slot {
    /// Resting is on the CPU until the next request.
    enum class Place { Away, Own, Resting, Cpu };

    ServedModel served;
    Place place = Place::Away;
    std::string device;
    int users = 0;
    int loaders = 0;
    Clock::time_point lastUse;
    /// Whoever comes second waits, and does not prepare the model again.
    std::mutex loading;
};

void ModelHost::serve(const std::vector<ServedModel>& models) {
    const std::lock_guard lock(mutex_);
    for (const SharedSlot& slot : slots_)
        if (std::ranges::none_of(models, std::bind_front(isSameModel, std::cref(slot->served))))
            release(*slot);
    std::vector<SharedSlot> slots;
    for (const ServedModel& served : models) {
        const auto known = std::ranges::find_if(
            slots_, [&](const SharedSlot& each) { return each->served.model.name == served.model.name; });
        slots.push_back(known != slots_.end() ? *known : std::make_shared<Slot>());
        slots.back()->served = served;
    }
    slots_ = std::move(slots);
    savedGlossaries_.clear();
}

void ModelHost::serveLibrary(const ServedModel& usual) {
    {
        const std::lock_guard lock(mutex_);
        usual_ = usual;
    }
    followLibrary();
}

bool ModelHost::followLibrary() {
    std::unique_lock lock(mutex_);
    const std::optional<ServedModel> usual = usual_;
    std::vector<ServedModel> before;
    before.reserve(slots_.size());
    for (const SharedSlot& slot : slots_) before.push_back(slot->served);
    savedGlossaries_.clear();
    lock.unlock();
    std::vector<ServedModel> now = usual ? std::vector<ServedModel>() : before;
    std::ranges::for_each(now, inspectAgain);
    for (InstalledModel& model : usual ? Library(engine_.folders).list() : std::vector<InstalledModel>()) {
        ServedModel& served = now.emplace_back(*usual);
        served.request.folder = model.folder;
        served.model = std::move(model);
    }
    if (std::ranges::equal(before, now, isSameModel)) return false;
    serve(now);
    return true;
}

ModelHost::SharedSlot ModelHost::slotNamed(const std::string& name) const {
    const std::lock_guard lock(mutex_);
    for (const SharedSlot& slot : slots_)
        if (slot->served.model.name == name) return slot;
    throw Refusal(NotFound, "no model named \"{}\" is served; see /models", printable(name));
}

std::vector<InstalledModel> ModelHost::candidates(const std::string& name) const {
    const std::lock_guard lock(mutex_);
    std::vector<InstalledModel> models;
    const std::size_t plus = name.find(" + ");
    for (const SharedSlot& slot : slots_) {
        const InstalledModel& model = slot->served.model;
        const bool isPart = plus != std::string::npos &&
                            (model.name == name.substr(0, plus) || model.name == name.substr(plus + 3));
        if (model.name == name && !model.problem.empty()) throw Error("{}", model.problem);
        if (model.problem.empty() && (name.empty() || model.name == name || isPart)) models.push_back(model);
    }
    if (models.empty() && !name.empty())
        throw Refusal(BadRequest, "no model named \"{}\" is served; see /models", printable(name));
    return models;
}

Route ModelHost::routeFor(const Direction& wanted, const std::string& name) const {
    const std::vector<InstalledModel> models = candidates(name);
    const std::vector<Route> routes = routesFor(models, wanted);
    if (routes.empty() && (name.empty() || models.size() > 1))
        throw Refusal(BadRequest, "no served model translates {}", inWords(wanted));
    if (routes.empty()) {
        // Whoever names a model that is silent about its languages vouches for them.
        if (const auto unnamed = models.front().languages.match(wanted))
            return {{{models.front(), *unnamed}}};
        throw Refusal(BadRequest, "{} does not translate {}; it has {}", name, inWords(wanted),
                      models.front().languages.summary());
    }
    Route route = preferred(routes);
    if (route.legs.size() > 1)
        for (Route::Leg& leg : route.legs) leg = preferred(routesFor(models, leg.direction)).legs.front();
    return route;
}

Route ModelHost::preferred(const std::vector<Route>& routes) const {
    const auto rankOf = [&](const Route& route) {
        const SharedSlot slot = slotNamed(route.legs.front().model.name);
        const std::lock_guard lock(mutex_);
        return slot->served.rank;
    };
    const Route* best = &routes.front();
    for (const Route& route : routes)
        if (route.legs.size() == 1 && route.namesLanguages() && rankOf(route) < rankOf(*best)) best = &route;
    return *best;
}

std::shared_ptr<void> ModelHost::hold(const SharedSlot& slot) {
    const std::lock_guard lock(mutex_);
    ++slot->users;
    if (slot->place != Slot::Place::Cpu) slot->place = Slot::Place::Own;
    return {nullptr, [this, slot](void*) {
                const std::lock_guard later(mutex_);
                slot->lastUse = Clock::now();
                // It was unloaded meanwhile, perhaps before it had come into the pool.
                if (--slot->users == 0 && slot->place == Slot::Place::Away) release(*slot);
            }};
}

std::shared_ptr<const Model> ModelHost::acquire(Slot& slot, const Direction& direction) {
    std::unique_lock lock(mutex_);
    ModelRequest request = slot.served.request;
    request.direction = direction;
    if (slot.place == Slot::Place::Cpu || slot.place == Slot::Place::Resting) request.device = {};
    ModelChain chain = engine_.pool.find({request});
    if (!chain) {
        ++slot.loaders;
        lock.unlock();
        {
            const std::shared_ptr<void> counted(nullptr, [&](void*) {
                const std::lock_guard later(mutex_);
                --slot.loaders;
            });
            const std::lock_guard one(slot.loading);
            chain =
                engine_.pool.acquire({request}, {.onNotice = engine_.onNotice, .stop = stop_.get_token()});
        }
        if (engine_.onPoolChanged) engine_.onPoolChanged();
        lock.lock();
    }
    DeviceChoice used{chain.devices().cards.empty() ? DeviceChoice::Kind::Cpu : DeviceChoice::Kind::Gpu};
    for (const GpuCard& card : chain.devices().cards) used.cards.push_back(card.index);
    slot.device = used.text();
    return chain.first;
}

std::shared_ptr<const Glossary> ModelHost::savedGlossaryFor(const Direction& direction) {
    const std::lock_guard lock(mutex_);
    if (const auto known = savedGlossaries_.find(direction); known != savedGlossaries_.end())
        return known->second;
    return savedGlossaries_[direction] = loadSavedGlossary(engine_.folders, direction);
}

ModelHost::Lease ModelHost::lease(const Direction& wanted, const std::string& name) {
    const Route route = routeFor(wanted, name);
    Lease lease{.name = route.name()};
    bool usesSavedGlossary = false;
    for (const Route::Leg& leg : route.legs) {
        const SharedSlot slot = slotNamed(leg.model.name);
        lease.holds.push_back(hold(slot));
        (lease.model ? lease.model.onward : lease.model.first) = acquire(*slot, leg.direction);
        if (lease.model.onward) continue;
        const std::lock_guard lock(mutex_);
        lease.options = slot->served.options;
        usesSavedGlossary = slot->served.usesSavedGlossary;
    }
    // A model's own glossary is for its own two languages.
    if (lease.model.onward) lease.options.glossary = nullptr;
    if (usesSavedGlossary) lease.options.glossary = savedGlossaryFor(route.direction());
    return lease;
}

/// A first job puts the weights on their device, and takes them off any other.
void ModelHost::warm(Slot& slot) {
    const ServedModel served = reportOf(slot).served;
    if (!served.model.problem.empty()) throw Error("{}", served.model.problem);
    ModelChain first;
    for (const Direction& direction : directionsToWarm(served.model.languages))
        if (const auto model = acquire(slot, direction); !first) first = model;
    const Job job{.model = first,
                  .text = "a",
                  .options = {.search = SearchMode::Greedy,
                              .raw = true,
                              .threads = served.options.threads,
                              .fixedLength = 1},
                  .kind = Job::Kind::Served};
    for (const std::string& notice : engine_.translator.translate(job).report.notices)
        if (engine_.onNotice) engine_.onNotice(notice);
}

void ModelHost::load(const std::string& name) {
    const SharedSlot slot = slotNamed(name);
    const auto held = hold(slot);
    {
        const std::lock_guard lock(mutex_);
        slot->place = Slot::Place::Own;
    }
    warm(*slot);
}

void ModelHost::moveToCpu(const std::string& name) {
    const SharedSlot slot = slotNamed(name);
    const auto held = hold(slot);
    {
        const std::lock_guard lock(mutex_);
        slot->place = Slot::Place::Cpu;
    }
    warm(*slot);
}

/// Needs the lock. Weights that are also served under another name stay for that.
void ModelHost::release(Slot& slot) {
    slot.place = Slot::Place::Away;
    const fs::path& folder = slot.served.request.folder;
    if (std::ranges::any_of(slots_, [&](const SharedSlot& each) {
            return each->place != Slot::Place::Away && each->served.request.folder == folder;
        }))
        return;
    engine_.pool.unload(folder);
    engine_.translator.tidy();
    if (engine_.onPoolChanged) engine_.onPoolChanged();
}

void ModelHost::unload(const std::string& name) {
    const SharedSlot slot = slotNamed(name);
    const std::lock_guard lock(mutex_);
    release(*slot);
}

void ModelHost::retireIdle(Clock::time_point now) {
    std::vector<SharedSlot> moving;
    std::unique_lock lock(mutex_);
    for (const SharedSlot& slot : slots_) {
        const ServedModel& served = slot->served;
        if (slot->users > 0 || slot->place == Slot::Place::Away || served.idleTime.count() == 0 ||
            now < slot->lastUse + served.idleTime)
            continue;
        if (served.whenIdle == ServedModel::WhenIdle::Unload) {
            release(*slot);
        } else if (slot->place == Slot::Place::Own && slot->device.starts_with("cuda")) {
            slot->place = Slot::Place::Resting;
            moving.push_back(slot);
        }
    }
    lock.unlock();
    for (const SharedSlot& slot : moving) warm(*slot);
}

ModelHost::Report ModelHost::reportOf(const Slot& slot) const {
    const std::lock_guard lock(mutex_);
    Report report{slot.served};
    for (const ModelPool::Resident& each : engine_.pool.residents())
        if (each.folder == slot.served.request.folder) report.bytes += each.bytes;
    if (report.bytes > 0) report.device = slot.device;
    report.state = !slot.served.model.problem.empty() ? "damaged"
                   : slot.loaders > 0                 ? "loading"
                   : report.bytes > 0                 ? "loaded"
                                                      : "unloaded";
    return report;
}

ModelHost::Report ModelHost::reportOf(const std::string& name) const {
    return reportOf(*slotNamed(name));
}

std::vector<ModelHost::Report> ModelHost::reports() const {
    std::unique_lock lock(mutex_);
    const std::vector<SharedSlot> slots = slots_;
    lock.unlock();
    std::vector<Report> all;
    all.reserve(slots.size());
    for (const SharedSlot& slot : slots) all.push_back(reportOf(*slot));
    return all;
}

}  // namespace dragoman::server
