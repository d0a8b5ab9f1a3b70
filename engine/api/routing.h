#pragma once

#include "engine/api/options.h"
#include "engine/library/installed_model.h"

namespace dragoman {

inline constexpr const char* pivotLanguage = "en";

/// How installed models get from one language to another: by one of them, or by two through English.
struct Route {
    struct Leg {
        InstalledModel model;
        Direction direction;
    };

    std::vector<Leg> legs;

    Direction direction() const { return {legs.front().direction.from, legs.back().direction.to}; }
    std::string name() const;
    /// Where its text goes, if that leaves this computer. Otherwise blank.
    std::string hosts() const { return legs.empty() ? "" : legs.front().model.connection.hosts(); }
    /// Its name, with its hosts if it has any.
    std::string label() const { return hosts().empty() ? name() : name() + " on " + hosts(); }
    /// Whether its models say that they have its languages, and are not only silent about them.
    bool namesLanguages() const;
    /// What to load for it, given how each model is to be loaded.
    std::vector<ModelRequest> requests(
        const std::function<ModelRequest(const InstalledModel&)>& requestFor) const;
};

/// The best first. A blank side of `wanted` is left open. A model that names no target is no route to any.
/// Nor is a remote model.
///
/// A usable model comes before a damaged one, one that names its languages before one that does not, and a
/// sound one before a suspect one. Then any come before a decoder-only model, which is slow. Then one model
/// comes before two, one made for the two languages before a multilingual one, and a larger before a smaller.
std::vector<Route> routesFor(const std::vector<InstalledModel>& models, const Direction& wanted);

/// Those, and then the remote models, for the user to choose from.
std::vector<Route> routesToOffer(const std::vector<InstalledModel>& models, const Direction& wanted);

/// What the user has said about which model to take.
struct ModelChoice {
    /// A route's name. It is taken wherever it has the languages. Only this, or insisting, gives a remote
    /// model.
    std::string name;
    /// The user vouches for the one model that there is to choose from, if it is silent about its languages.
    bool isInsistedOn = false;
    /// Models that come before all others, in this order, also as a leg of a pivot.
    std::vector<std::string> preferred;
};

/// The one route that every front end takes, if there is any. Throws NoRoute if a model that is insisted on
/// lacks the languages, and says so if the route's model is damaged.
std::optional<Route> chooseRoute(const std::vector<InstalledModel>& models, const Direction& wanted,
                                 const ModelChoice& choice = {});

/// The small models that could draft for a route's language model, if it has one and there are any.
std::optional<Route> drafterFor(const Route& route, std::vector<InstalledModel> models);

/// Whether a model is the one, or one of the two, that a route's name names.
bool isPartOf(const std::string& routeName, const InstalledModel& model);

/// The languages that usable models translate from into `to`, or into anything if that is blank. English is
/// first.
std::vector<std::string> sourceLanguagesOf(const std::vector<InstalledModel>& models,
                                           const std::string& to = {});
std::vector<std::string> targetLanguagesOf(const std::vector<InstalledModel>& models,
                                           const std::string& from);

}  // namespace dragoman
