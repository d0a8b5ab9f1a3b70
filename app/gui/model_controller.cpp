#include "app/gui/model_controller.h"

#include "app/gui/style.h"

namespace dragoman::gui {
namespace {

/// The named model if it fits, or else any for the languages, or else the named one. Among equals, the
/// largest.
const InstalledModel& choiceAmong(const std::vector<InstalledModel>& models, const Settings& settings) {
    return *std::ranges::max_element(models, {}, [&](const InstalledModel& model) {
        return std::tuple(model.serves(settings.direction), model.name == settings.model, model.bytes);
    });
}

}  // namespace

ModelController::ModelController(Folders folders, HubOptions hub, SettingsStore& settings)
    : folders_(std::move(folders)), hub_(std::move(hub)), settings_(settings) {
    worker_.setMaxThreadCount(1);
    connect(&settings_, &SettingsStore::changed, this, [this] {
        if (state_ != State::Installing && !installed_.empty()) loadChosen();
    });
    refresh();
}

ModelController::~ModelController() {
    stop_.request_stop();
}

void ModelController::start(std::function<Sequel(const Progress&)> work,
                            std::function<void(const QString&)> onFailure) {
    std::exchange(stop_, {}).request_stop();
    worker_.start([this, work = std::move(work), onFailure = std::move(onFailure), stop = stop_.get_token()] {
        const auto post = [&](const Sequel& sequel) {
            QMetaObject::invokeMethod(this, [sequel, stop] {
                if (!stop.stop_requested()) sequel();
            });
        };
        std::pair<std::string, int> shown;
        const auto onStep = [&](const std::string& activity, double fraction) {
            const std::pair step(activity, static_cast<int>(100 * fraction));
            if (std::exchange(shown, step) != step)
                post([this, step] { Q_EMIT progressed(QString::fromStdString(step.first), step.second); });
        };
        const auto onNotice = [&](const std::string& message) {
            post([this, message] { Q_EMIT noticed({asSentence(message)}); });
        };
        try {
            if (!stop.stop_requested()) post(work({onStep, onNotice, stop}));
        } catch (const std::exception& error) {
            post([onFailure, message = asSentence(messageOf(error))] { onFailure(message); });
        }
    });
}

void ModelController::enter(State state) {
    state_ = state;
    if (state != State::Ready) model_.reset();
    Q_EMIT changed();
}

void ModelController::fail(const QString& message) {
    enter(State::Failed);
    Q_EMIT noticed({message, tr("Try again"), [this] { refresh(); }});
}

void ModelController::refresh() {
    start(
        [this](const Progress&) -> Sequel {
            return [this, models = Library(folders_.models).list()] { adopt(models); };
        },
        std::bind_front(&ModelController::fail, this));
}

void ModelController::adopt(std::vector<InstalledModel> models) {
    for (const InstalledModel& model : models) {
        const QString problem = asSentence(model.problem);
        if (problem.isEmpty() || reportedProblems_.contains(problem)) continue;
        reportedProblems_.append(problem);
        Q_EMIT noticed({problem, model.source.empty() ? "" : tr("Download again"),
                        [this, id = model.source] { install(id); }});
    }
    std::erase_if(models, [](const InstalledModel& model) { return !model.problem.empty(); });
    installed_ = std::move(models);
    if (installed_.empty())
        enter(State::NoModel);
    else
        loadChosen();
}

bool ModelController::lacksDetected() const {
    return detects() && detected_.isSure &&
           std::ranges::none_of(installed_, [&](const InstalledModel& model) {
               return model.serves({detected_.code, ""});
           });
}

void ModelController::followLanguageOf(std::string_view text) {
    if (!detects() || installed_.empty()) return;
    const std::vector<std::string> sources = sourceLanguagesOf(installed_);
    DetectedLanguage detected = detectLanguage(text, sources);
    const bool isOffered = std::ranges::count(sources, detected.code) > 0;
    if (!isOffered && !detected.isSure) detected = {};
    if (std::exchange(detected_, detected) != detected) Q_EMIT detectionChanged();
    if (isOffered && std::exchange(detectedSource_, detected.code) != detected.code &&
        request_.direction.from != detected.code && state_ != State::Installing)
        loadChosen();
}

void ModelController::loadChosen() {
    Settings settings = settings_.current();
    if (detects() && !detectedSource_.empty()) {
        settings.direction.from = detectedSource_;
        // Text in the target language is translated the other way.
        if (!choiceAmong(installed_, settings).serves(settings.direction)) settings.direction.to.clear();
    }
    const InstalledModel& chosen = choiceAmong(installed_, settings);
    const ModelRequest request{
        chosen.folder, folders_.cache,
        chosen.directions[findDirection(chosen.directions, settings.direction).value_or(0)],
        settings.precision};
    if (state_ == State::Ready && request == request_) return enter(State::Ready);
    if (state_ == State::Failed) Q_EMIT noticed({});
    chosenName_ = chosen.name;
    request_ = request;
    enter(State::Loading);
    start(
        [this, request, threads = settings.threads](const Progress& progress) -> Sequel {
            ModelRequest limited = request;
            limited.threads = threads;
            return [this, model = Model::load(limited, progress)] {
                model_ = model;
                enter(State::Ready);
            };
        },
        std::bind_front(&ModelController::fail, this));
}

void ModelController::install(const std::string& id) {
    Q_EMIT noticed({});
    enter(State::Installing);
    start(
        [this, id](const Progress& progress) -> Sequel {
            const Installer installer(folders_, Hub(hub_));
            id.empty() ? installer.installStarter(progress) : installer.install(id, progress);
            return [this] { refresh(); };
        },
        [this, id](const QString& message) {
            Q_EMIT noticed({message, tr("Try again"), [this, id] { install(id); }});
            refresh();
        });
}

void ModelController::cancelInstall() {
    enter(installed_.empty() ? State::NoModel : State::Loading);
    refresh();
}

}  // namespace dragoman::gui
