#include "app/gui/state/model_controller.h"

#include <QLocale>
#include <QTimer>

#include "engine/language/language_detection.h"

namespace dragoman::gui {

ModelController::ModelController(LibraryController& library, LoadedModels& loaded, SettingsStore& settings)
    : library_(library), loaded_(loaded), settings_(settings) {
    connect(&library, &LibraryController::changed, this, &ModelController::adoptLibrary);
    connect(&settings, &SettingsStore::changed, this, &ModelController::choose);
    connect(&worker_, &Worker::progressed, this, &ModelController::progressed);
    connect(&worker_, &Worker::noticed, &loaded, &LoadedModels::noticed);
    connect(&devices(), &DeviceList::retested, this, [this] {
        requests_.clear();
        choose();
    });
    if (library.isKnown()) QTimer::singleShot(0, this, &ModelController::adoptLibrary);
}

void ModelController::enter(State state) {
    if (state_ == State::Failed) Q_EMIT noticed({});
    state_ = state;
    if (state != State::Ready) {
        identity_.clear();
        planned_ = {};
        abilities_ = {};
    }
    Q_EMIT changed();
}

void ModelController::adoptLibrary() {
    installed_ = library_.installed();
    std::erase_if(installed_, [](const InstalledModel& model) { return !model.problem.empty(); });
    finder_ = {installed_, ""};
    if (finder_.offers(detected_.code)) detectedSource_ = detected_.code;
    if (!finder_.offers(detectedSource_)) detectedSource_.clear();
    choose();
}

bool ModelController::lacksDetected() const {
    return detects() && detected_.isSure &&
           std::ranges::none_of(installed_, [&](const InstalledModel& model) {
               return model.languages.serves({detected_.code, ""});
           });
}

void ModelController::adoptActualLanguage() {
    const bool wasTarget = baseLanguage(actualLanguage_) == baseLanguage(direction_.to);
    const Direction right =
        wasTarget ? Direction{direction_.to, direction_.from} : Direction{actualLanguage_, direction_.to};
    actualLanguage_.clear();
    settings_.change([&](Settings& changed) { changed.direction = right; });
}

void ModelController::followLanguageOf(std::string_view text) {
    const std::string actual = detects() ? "" : otherLanguageOfSentence(text, direction_);
    if (std::exchange(actualLanguage_, actual) != actual) Q_EMIT detectionChanged();
    if (!detects() || installed_.empty()) return;
    const FoundSource found = finder_.find(text);
    const DetectedLanguage detected =
        found.isOffered || found.isForeign() ? found.detected : DetectedLanguage{};
    if (std::exchange(detected_, detected) != detected) Q_EMIT detectionChanged();
    if (found.isOffered && std::exchange(detectedSource_, detected.code) != detected.code &&
        direction_.from != detected.code)
        choose();
}

Direction ModelController::wantedDirection() const {
    Direction wanted = settings_.current().direction;
    if (detects()) wanted.from = detectedSource_;
    // Text in the target language is translated the other way.
    if (wanted.from == wanted.to) wanted.to.clear();
    if (wanted.from.empty() && !wanted.to.empty())
        if (const auto sources = sourceLanguagesOf(installed_, wanted.to);
            !sources.empty() && routesToOffer(installed_, wanted).empty())
            wanted.from = sources.front();
    const auto picked = std::ranges::find(installed_, settings_.current().model, &InstalledModel::name);
    if (wanted.to.empty() && (picked == installed_.end() || !picked->languages.targets().empty())) {
        const std::string own = baseLanguage(canonicalLanguage(QLocale().name().toStdString()));
        if (own != wanted.from && !wanted.from.empty() &&
            std::ranges::count(targetLanguagesOf(installed_, wanted.from), own) > 0)
            wanted.to = own;
    }
    return wanted;
}

void ModelController::choose() {
    if (!library_.isKnown()) return;
    direction_ = wantedDirection();
    const auto route = chooseRoute(installed_, direction_, {settings_.current().model});
    if (!route) {
        worker_.stop();
        route_ = {};
        requests_.clear();
        return enter(installed_.empty() ? State::NoModel : State::NoRoute);
    }
    route_ = *route;
    direction_ = route_.direction();
    const std::vector<ModelRequest> requests = loaded_.requestsFor(route_);
    const std::optional<Route> drafter = drafterFor(route_, installed_);
    drafterName_ = drafter ? drafter->name() : "";
    const std::vector<ModelRequest> drafting = loaded_.requestsFor(drafter.value_or(Route()));
    const bool hasSameDrafter = std::exchange(drafterRequests_, drafting) == drafting;
    if (std::exchange(requests_, requests) == requests && hasSameDrafter && state_ != State::Failed)
        return enter(state_);
    afterWaking_.clear();
    enter(State::Loading);
    load([this] { enter(State::Ready); });
}

void ModelController::load(const std::function<void()>& then) {
    worker_.start(
        [this, then, requests = requests_,
         drafting = drafterRequests_](const Progress& progress) -> Worker::Continuation {
            // First, so that it is the one to go if both do not fit.
            try {
                if (!drafting.empty()) engine().load(drafting, progress);
            } catch (const Error& error) {
                progress.notice(fmt::format("There are no drafts: {}", error.what()));
            }
            const Translator translator = engine().load(requests, progress);
            return [this, then, info = translator.info(), last = translator.model().facts().back()] {
                identity_ = info.identity;
                calibrationSummary_ = last.calibrationSummary;
                planned_ = info.devices;
                abilities_ = info.abilities;
                then();
            };
        },
        [this](const QString& message) {
            enter(State::Failed);
            Q_EMIT noticed(noticeOf(message, [this] { library_.refresh(); }));
        });
}

Notice ModelController::noticeOf(const QString& failure, std::function<void()> retry) {
    using enum DeviceChoice::Kind;
    if (std::ranges::none_of(requests_, [](const ModelRequest& each) { return each.device.kind == Gpu; }))
        return {failure, tr("Try again"), std::move(retry)};
    return {failure, tr("Use any device"), [this] {
                settings_.change([&](Settings& changed) {
                    for (const Route::Leg& leg : route_.legs) {
                        const auto own = changed.modelDevices.find(leg.model.name);
                        DeviceChoice& device =
                            own != changed.modelDevices.end() ? own->second : changed.device;
                        if (device.kind == Gpu) device = {Auto};
                    }
                });
            }};
}

void ModelController::moveTo(const std::optional<DeviceChoice>& device) {
    settings_.change([&](Settings& changed) {
        for (const Route::Leg& leg : route_.legs) {
            changed.modelDevices.erase(leg.model.name);
            if (device) changed.modelDevices[leg.model.name] = *device;
        }
    });
}

Translator ModelController::use(const std::function<void()>& retry) {
    if (state_ != State::Ready) return {};
    Translator translator = engine().find(requests_);
    if (!translator) afterWaking_.push_back(retry);
    if (!translator && afterWaking_.size() == 1)
        load([this] {
            for (const auto& each : std::exchange(afterWaking_, {})) each();
        });
    const Translator drafter = translator ? engine().find(drafterRequests_) : Translator();
    return drafter ? translator.withDraftsOf(drafter) : translator;
}

}  // namespace dragoman::gui
