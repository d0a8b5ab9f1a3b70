#include "app/server/model_host.h"

#include "engine/library/library.h"

namespace dragoman::server {
namespace {

// A model with more directions is loaded in its first, and prepares the others when they are asked for.
constexpr std::size_t fewDirections = 8;

std::vector<Direction> directionsToWarm(const LanguagePairs& languages) {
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

/// Weights that are served under several names stay for the most patient.
std::map<fs::path, IdlePolicy> idlePoliciesOf(const std::vector<ServedModel>& models) {
    std::map<fs::path, IdlePolicy> policies;
    const auto longer = [](auto a, auto b) {
        return std::min(a, b).count() == 0 ? decltype(a)() : std::max(a, b);
    };
    for (const ServedModel& served : models) {
        const bool unloads = served.whenIdle == ServedModel::WhenIdle::Unload;
        const IdlePolicy own{unloads ? served.idleTime : std::chrono::milliseconds(), served.idleTime};
        IdlePolicy& shared = policies.try_emplace(served.request.folder, own).first->second;
        shared = {longer(shared.unloadAfter, own.unloadAfter),
                  longer(shared.leaveGpusAfter, own.leaveGpusAfter)};
    }
    return policies;
}

}  // namespace

void ModelHost::serve(const std::vector<ServedModel>& models) {
    const std::lock_guard lock(mutex_);
    for (const ServedModel& old : std::exchange(served_, models))
        if (std::ranges::none_of(models, std::bind_front(isSameModel, std::cref(old)))) release(old);
    // What is not served is there only for a request that was under way.
    if (!isGuest_) engine_.setIdlePolicies({std::chrono::seconds(1)}, idlePoliciesOf(models));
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
    const std::vector<ServedModel> before = served_;
    lock.unlock();
    std::vector<ServedModel> now = usual ? std::vector<ServedModel>() : before;
    std::ranges::for_each(now, inspectAgain);
    for (InstalledModel& model : usual ? Library(folders_).list() : std::vector<InstalledModel>()) {
        ServedModel& served = now.emplace_back(*usual);
        served.request.folder = model.folder;
        served.model = std::move(model);
    }
    if (std::ranges::equal(before, now, isSameModel)) return false;
    serve(now);
    return true;
}

ServedModel ModelHost::named(const std::string& name) const {
    const std::lock_guard lock(mutex_);
    for (const ServedModel& served : served_)
        if (served.model.name == name) return served;
    throw Refusal(NotFound, "no model named \"{}\" is served; see /models", printable(name));
}

std::vector<InstalledModel> ModelHost::candidates(const std::string& name) const {
    const std::lock_guard lock(mutex_);
    std::vector<InstalledModel> models;
    for (const ServedModel& served : served_) {
        const InstalledModel& model = served.model;
        if (model.name == name && !model.problem.empty()) throw Error("{}", model.problem);
        if (model.problem.empty() && (name.empty() ? !model.isRemote() : isPartOf(name, model)))
            models.push_back(model);
    }
    if (models.empty() && !name.empty())
        throw Refusal(BadRequest, "no model named \"{}\" is served; see /models", printable(name));
    return models;
}

std::vector<std::string> ModelHost::preferred() const {
    const std::lock_guard lock(mutex_);
    std::multimap<int, std::string> byRank;
    for (const ServedModel& served : served_)
        if (served.rank) byRank.emplace(*served.rank, served.model.name);
    std::vector<std::string> names;
    for (const auto& [rank, name] : byRank) names.push_back(name);
    return names;
}

ModelRequest ModelHost::requestFor(const InstalledModel& model) {
    ModelRequest request = named(model.name).request;
    const LoadedModel state = engine_.stateOf(request.folder);
    const std::lock_guard lock(mutex_);
    if (state.bytes == 0 && !state.isLoading) users_.erase(request.folder);
    users_[request.folder].insert(model.name);
    if (onCpu_.contains(model.name)) request.device = {};
    return request;
}

Translator ModelHost::load(const Route& route) {
    return engine_.load(route.requests(std::bind_front(&ModelHost::requestFor, this)),
                        {.onNotice = std::bind_front(&Engine::log, &engine_), .stop = stop_.get_token()});
}

ModelHost::Lease ModelHost::lease(const Direction& wanted, const std::string& name) {
    const auto route =
        chooseRoute(candidates(name), wanted, {.isInsistedOn = !name.empty(), .preferred = preferred()});
    if (!route) throw NoRoute("no served model translates " + inWords(wanted));
    const ServedModel first = named(route->legs.front().model.name);
    Lease lease{load(*route), first.options, route->name()};
    // A model's own glossary is for its own two languages.
    if (route->legs.size() > 1) lease.options.glossary = nullptr;
    if (first.usesSavedGlossary) lease.options.glossary = engine_.glossaryFor(route->direction(), {folders_});
    return lease;
}

void ModelHost::warm(const std::string& name, bool onCpu) {
    const ServedModel served = named(name);
    if (!served.model.problem.empty()) throw Error("{}", served.model.problem);
    std::unique_lock lock(mutex_);
    onCpu_.erase(name);
    if (onCpu) onCpu_.insert(name);
    lock.unlock();
    Translator first;
    for (const Direction& direction : directionsToWarm(served.model.languages))
        if (Translator translator = load(Route{{{served.model, direction}}}); !first)
            first = std::move(translator);
    first.run({served.options, Priority::Request});
}

/// Needs the lock.
void ModelHost::release(const ServedModel& served) {
    onCpu_.erase(served.model.name);
    std::set<std::string>& users = users_[served.request.folder];
    users.erase(served.model.name);
    if (users.empty()) engine_.unload(served.request.folder);
}

void ModelHost::unload(const std::string& name) {
    const ServedModel served = named(name);
    const std::lock_guard lock(mutex_);
    release(served);
}

ModelHost::Report ModelHost::reportOf(const std::string& name) const {
    const ServedModel served = named(name);
    return {served, engine_.stateOf(served.request.folder)};
}

std::vector<ModelHost::Report> ModelHost::reports() const {
    const std::lock_guard lock(mutex_);
    std::vector<Report> all;
    all.reserve(served_.size());
    for (const ServedModel& served : served_) all.push_back({served, engine_.stateOf(served.request.folder)});
    return all;
}

}  // namespace dragoman::server
