#include "app/gui/state/local_server.h"

#include "app/gui/parts/wording.h"
#include "app/server/server.h"

namespace dragoman::gui {

struct LocalServer::Running {
    int port = 0;
    std::vector<std::string> origins;
    std::unique_ptr<server::Server> server;
};

LocalServer::LocalServer(LoadedModels& loaded, const LibraryController& library,
                         const SettingsStore& settings)
    : loaded_(loaded), library_(library), settings_(settings), running_(std::make_unique<Running>()) {
    thread_.setMaxThreadCount(1);
    connect(&library, &LibraryController::changed, this, &LocalServer::follow);
    connect(&settings, &SettingsStore::changed, this, &LocalServer::follow);
    connect(&loaded, &LoadedModels::logged, this, [this](const QString& message) {
        if (!url_.isEmpty()) Q_EMIT noticed(message);
    });
}

LocalServer::~LocalServer() = default;

void LocalServer::follow() {
    const Settings& settings = settings_.current();
    if (!library_.isKnown()) return;
    std::vector<server::ServedModel> models;
    for (const InstalledModel& model : settings.serves ? library_.installed() : std::vector<InstalledModel>())
        models.push_back({.model = model,
                          .request = loaded_.requestFor(model),
                          .options = settings_.translationOptions(),
                          .usesSavedGlossary = true,
                          .rank = model.name == settings.model ? std::optional(0) : std::nullopt});
    thread_.start([this, settings, models, folders = library_.folders()] {
        Running& running = *running_;
        if (!settings.serves || running.port != settings.serverPort ||
            running.origins != settings.allowedOrigins)
            running = {settings.serverPort, settings.allowedOrigins};
        QString problem;
        try {
            server::ServerOptions options{.http = {.port = running.port}, .isGuest = true};
            std::ranges::transform(running.origins, std::back_inserter(options.gate.allowedOrigins),
                                   server::originMeant);
            if (running.server)
                running.server->host().serve(models);
            else if (settings.serves)
                running.server = std::make_unique<server::Server>(options, loaded_.engine(), folders, models);
        } catch (const std::exception& error) {
            if (settings.serves) problem = asSentence(messageOf(error));
        }
        const QString url = running.server ? textOf(running.server->http().url()) : "";
        QMetaObject::invokeMethod(this, [this, url, problem] { show(url, problem); });
    });
}

void LocalServer::show(const QString& url, const QString& problem) {
    if (url == url_ && problem == problem_) return;
    url_ = url;
    problem_ = problem;
    Q_EMIT changed();
}

}  // namespace dragoman::gui
