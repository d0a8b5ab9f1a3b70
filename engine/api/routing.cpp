#include "engine/api/routing.h"

#include <algorithm>
#include <functional>
#include <tuple>

#include "engine/api/errors.h"
#include "platform/error.h"

namespace dragoman {
namespace {

// A larger one would cost about as much time as it saves.
constexpr std::uint64_t maxDrafterBytes = 1'000'000'000;

auto meritOf(const Route& route) {
    const auto all = [&](const auto& test) {
        return std::ranges::all_of(route.legs, test, &Route::Leg::model);
    };
    const InstalledModel& first = route.legs.front().model;
    return std::tuple(all([](const InstalledModel& model) { return model.problem.empty(); }),
                      route.namesLanguages(),
                      all([](const InstalledModel& model) { return model.suspicion.empty(); }),
                      all([](const InstalledModel& model) { return !model.isDecoderOnly(); }),
                      route.legs.size() == 1, first.languages.isBilingual(), first.bytes());
}

std::vector<Route> bestFirst(std::vector<Route> routes) {
    std::ranges::stable_sort(routes, std::greater(), meritOf);
    return routes;
}

std::vector<Route> directRoutes(const std::vector<InstalledModel>& models, const Direction& wanted,
                                bool areRemote = false) {
    std::vector<Route> routes;
    for (const InstalledModel& model : models)
        if (const auto direction = model.languages.match(wanted);
            direction && model.isRemote() == areRemote && (wanted.to.empty() || !direction->to.empty()))
            routes.push_back({{{model, *direction}}});
    return bestFirst(std::move(routes));
}

Route preferredAmong(const std::vector<Route>& routes, const std::vector<std::string>& preferred) {
    for (const std::string& name : preferred)
        for (const Route& route : routes)
            if (route.name() == name && route.namesLanguages()) return route;
    return routes.front();
}

/// `languagesOf` gives one side of a model's languages for a given other side.
template <class LanguagesOf>
std::vector<std::string> reachable(const std::vector<InstalledModel>& models, const std::string& other,
                                   const LanguagesOf& languagesOf) {
    std::vector<std::string> languages;
    const auto add = [&](const std::string& given) {
        for (const InstalledModel& model : models)
            for (const std::string& code :
                 model.problem.empty() ? languagesOf(model.languages, given) : std::vector<std::string>())
                if (code != other && std::ranges::count(languages, code) == 0) languages.push_back(code);
    };
    add(other);
    if (std::ranges::count(languages, pivotLanguage) > 0) add(pivotLanguage);
    std::ranges::stable_partition(languages, [](const std::string& code) { return code == pivotLanguage; });
    return languages;
}

}  // namespace

std::string Route::name() const {
    return legs.size() == 1 ? legs[0].model.name : legs[0].model.name + " + " + legs[1].model.name;
}

bool Route::namesLanguages() const {
    return std::ranges::none_of(
        legs, [](const Leg& leg) { return leg.direction.from.empty() || leg.direction.to.empty(); });
}

std::vector<Route> routesFor(const std::vector<InstalledModel>& models, const Direction& wanted) {
    std::vector<Route> routes = directRoutes(models, wanted);
    const auto canPivot = [](const std::string& code) {
        return !code.empty() && baseLanguage(code) != pivotLanguage;
    };
    if (!canPivot(wanted.from) || !canPivot(wanted.to) ||
        baseLanguage(wanted.from) == baseLanguage(wanted.to))
        return routes;
    const auto there = directRoutes(models, {wanted.from, pivotLanguage});
    const auto onward = directRoutes(models, {pivotLanguage, wanted.to});
    if (there.empty() || onward.empty()) return routes;
    const Route pivot{{there[0].legs[0], onward[0].legs[0]}};
    const bool isDetour =
        pivot.legs[0].model.name == pivot.legs[1].model.name && pivot.legs[0].model.languages.serves(wanted);
    if (pivot.namesLanguages() && !isDetour) routes.push_back(pivot);
    return bestFirst(std::move(routes));
}

std::vector<Route> routesToOffer(const std::vector<InstalledModel>& models, const Direction& wanted) {
    std::vector<Route> routes = routesFor(models, wanted);
    std::ranges::move(directRoutes(models, wanted, true), std::back_inserter(routes));
    return routes;
}

std::vector<ModelRequest> Route::requests(
    const std::function<ModelRequest(const InstalledModel&)>& requestFor) const {
    std::vector<ModelRequest> all;
    for (const Leg& leg : legs) {
        ModelRequest& request = all.emplace_back(requestFor(leg.model));
        request.direction = leg.direction;
        request.connection = leg.model.connection;
    }
    return all;
}

std::optional<Route> chooseRoute(const std::vector<InstalledModel>& models, const Direction& wanted,
                                 const ModelChoice& choice) {
    std::vector<Route> routes = routesToOffer(models, wanted);
    std::erase_if(routes,
                  [&](const Route& route) { return !route.hosts().empty() && route.name() != choice.name; });
    if (routes.empty() && choice.isInsistedOn && models.size() == 1) {
        const InstalledModel& only = models.front();
        const std::optional<Direction> unnamed = only.languages.match(wanted);
        if (!unnamed && only.problem.empty())
            throw NoRoute(fmt::format("{} does not translate {}; it has {}", only.name, inWords(wanted),
                                      only.languages.summary()));
        routes.push_back({{{only, unnamed.value_or(wanted).orElse(wanted)}}});
    }
    if (routes.empty()) return {};
    const auto named = std::ranges::find(routes, choice.name, &Route::name);
    Route route = named != routes.end() ? *named : preferredAmong(routes, choice.preferred);
    for (Route::Leg& leg : route.legs) {
        if (route.legs.size() > 1)
            leg = preferredAmong(directRoutes(models, leg.direction), choice.preferred).legs.front();
        if (!leg.model.problem.empty()) throw Error("{}", leg.model.problem);
    }
    return route;
}

std::optional<Route> drafterFor(const Route& route, std::vector<InstalledModel> models) {
    if (route.legs.size() > 1 || !route.legs.front().model.isDecoderOnly()) return {};
    std::erase_if(models, [](const InstalledModel& model) {
        return model.isDecoderOnly() || !model.problem.empty() || !model.suspicion.empty() ||
               model.bytes() > maxDrafterBytes;
    });
    const std::vector<Route> routes = routesFor(models, route.direction());
    return !routes.empty() && routes.front().namesLanguages() ? std::optional(routes.front()) : std::nullopt;
}

bool isPartOf(const std::string& routeName, const InstalledModel& model) {
    return routeName == model.name || routeName.starts_with(model.name + " + ") ||
           routeName.ends_with(" + " + model.name);
}

std::vector<std::string> sourceLanguagesOf(const std::vector<InstalledModel>& models, const std::string& to) {
    return reachable(models, to, std::mem_fn(&LanguagePairs::sources));
}

std::vector<std::string> targetLanguagesOf(const std::vector<InstalledModel>& models,
                                           const std::string& from) {
    return reachable(models, from, std::mem_fn(&LanguagePairs::targets));
}

}  // namespace dragoman
