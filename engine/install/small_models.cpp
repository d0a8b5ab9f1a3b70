#include "engine/install/small_models.h"

#include "engine/api/routing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

constexpr std::uint64_t maxSmallBytes = 400'000'000;

class SmallModels {
public:
    SmallModels(const Folders& folders, const Hub& hub, Catalogue catalogue)
        : library_(folders), catalogue_(std::move(catalogue)), installer_(folders, hub, catalogue_) {}

    /// Returns why there is no model for it, or blank if there is one now.
    std::string get(const Direction& wanted, const Progress& progress) {
        const bool mayPivot = wanted.from != pivotLanguage && wanted.to != pivotLanguage;
        const std::vector<Offer> offers = smallOffersFor(catalogue_, wanted);
        // Two models that exist come before one that may not.
        const bool prefersPivot = mayPivot && (offers.empty() || offers.front().isGuess);
        std::string cause = prefersPivot ? getPivot(wanted, progress) : getOne(wanted, progress);
        if (mayPivot && !cause.empty())
            cause = prefersPivot ? getOne(wanted, progress) : getPivot(wanted, progress);
        return cause;
    }

private:
    std::string getPivot(const Direction& wanted, const Progress& progress) {
        if (has(wanted)) return {};
        const std::string cause = getOne({wanted.from, pivotLanguage}, progress.part(0, 0.5));
        return cause.empty() ? getOne({pivotLanguage, wanted.to}, progress.part(0.5, 1)) : cause;
    }

    std::string getOne(const Direction& wanted, const Progress& progress) {
        std::string cause = "no small model is known for it";
        for (const Offer& offer : has(wanted) ? std::vector<Offer>() : smallOffersFor(catalogue_, wanted)) {
            try {
                if (!failures_.contains(offer.id)) {
                    installer_.install(offer.id, progress.as(capitalized(inWords(wanted))));
                    break;
                }
            } catch (const Error& error) {
                failures_[offer.id] = error.what();
            }
            cause = failures_[offer.id];
        }
        return has(wanted) ? "" : cause;
    }

    bool has(const Direction& wanted) const {
        return std::ranges::any_of(routesFor(library_.list(), wanted), [](const Route& route) {
            return route.namesLanguages() && std::ranges::all_of(route.legs, [](const Route::Leg& leg) {
                       return leg.model.problem.empty();
                   });
        });
    }

    Library library_;
    Catalogue catalogue_;
    Installer installer_;
    std::map<std::string, std::string> failures_;  // by id
};

}  // namespace

std::vector<Offer> smallOffersFor(const Catalogue& catalogue, const Direction& wanted) {
    std::vector<Offer> offers = catalogue.offersFor(wanted);
    std::erase_if(offers, [](const Offer& offer) {
        return offer.bytes > maxSmallBytes || (offer.bytes == 0 && !offer.languages.isBilingual()) ||
               isNonCommercial(offer.licence);
    });
    std::ranges::stable_partition(offers, [](const Offer& offer) { return offer.publisher == "Mozilla"; });
    return offers;
}

std::vector<std::string> installSmallModels(const std::vector<Direction>& directions, const Folders& folders,
                                            const Hub& hub, const OtherCatalogue& mozilla,
                                            const Progress& progress) {
    // Each stage of an install counts from nought, and one bar must not go back.
    double reached = 0;
    Progress steady = progress;
    steady.onStep = [&](const std::string& activity, double fraction) {
        progress.step(activity, reached = std::max(reached, fraction));
    };
    try {
        if (!hub.options().offline) mozilla.refresh(folders, steady.part(0, 0));
    } catch (const Error& error) {
        progress.notice(
            fmt::format("Mozilla's list of models could not be had, so others are taken: {}", error.what()));
    }
    SmallModels models(folders, hub, Catalogue::load(folders));
    std::vector<std::string> problems;
    const double share = 1 / static_cast<double>(directions.size());
    double done = 0;
    for (const Direction& direction : directions) {
        if (const std::string cause = models.get(direction, steady.part(done, done + share)); !cause.empty())
            problems.push_back(fmt::format("{} has no model: {}", inWords(direction), cause));
        done += share;
    }
    return problems;
}

}  // namespace dragoman
