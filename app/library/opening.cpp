#include "app/library/handles.h"
#include "engine/devices/precision_choice.h"
#include "engine/library/library.h"
#include "engine/storage/named_options.h"
#include "platform/error.h"

namespace dragoman::library {
namespace {

thread_local std::string lastError;

/// A program cannot be asked, and would not notice a guess.
void requireClearLanguages(const std::vector<InstalledModel>& models, const Direction& wanted,
                           const Route& route) {
    if (wanted.from.empty() && sourceLanguagesOf(models, wanted.to).size() > 1)
        throw NoRoute("there are several source languages to choose from; name one");
    if (wanted.to.empty() && (models.size() > 1 || !route.legs.front().model.languages.hasFewTargets()) &&
        targetLanguagesOf(models, wanted.from).size() > 1)
        throw NoRoute("there are several target languages to choose from; name one");
}

dragoman_translator translatorFor(const std::shared_ptr<SharedEngine>& shared,
                                  const dragoman_model_options& options) {
    auto& [folders, engine] = *shared;
    const Progress progress{.onNotice = std::bind_front(&Engine::log, &engine)};
    ModelRequest usual{.cacheFolder = folders.cache};
    setDevice(usual, textOf(options.device), textOf(options.precision));
    usual.threads = threadsMeant(std::to_string(options.threads));
    usual.direction = languagesMeant({textOf(options.from), textOf(options.to)});
    const std::string name = textOf(options.model);
    std::vector<InstalledModel> models = name.empty()
                                             ? Library(folders).list()
                                             : std::vector{engine.modelMeant(name, folders, usual, progress)};
    if (name.empty()) std::erase_if(models, std::mem_fn(&InstalledModel::isRemote));
    const std::optional<Route> route = chooseRoute(models, usual.direction, {.isInsistedOn = !name.empty()});
    if (!route)
        throw NoRoute(models.empty() ? "no model is installed"
                                     : "no installed model translates " + inWords(usual.direction));
    requireClearLanguages(models, usual.direction, *route);
    const auto requestFor = [&](const InstalledModel& model) {
        if (!model.suspicion.empty())
            progress.notice(fmt::format("{} is suspect: {}", model.name, model.suspicion));
        ModelRequest request = usual;
        request.folder = model.folder;
        return request;
    };
    return {shared, engine.load(route->requests(requestFor), progress), usual.threads};
}

}  // namespace

dragoman_status statusOfCurrentException() noexcept try {
    const auto noting = [](const std::exception& error, dragoman_status status) {
        lastError = messageOf(error);
        return status;
    };
    try {
        throw;
    } catch (const BadInput& error) {
        return noting(error, DRAGOMAN_BAD_INPUT);
    } catch (const NoRoute& error) {
        return noting(error, DRAGOMAN_NO_ROUTE);
    } catch (const Cancelled& error) {
        return noting(error, DRAGOMAN_CANCELLED);
    } catch (const DeviceFailure& error) {
        return noting(error, DRAGOMAN_DEVICE_FAILURE);
    } catch (const std::bad_alloc& error) {
        return noting(error, DRAGOMAN_OUT_OF_MEMORY);
    } catch (const std::exception& error) {
        return noting(error, DRAGOMAN_FAILED);
    }
} catch (...) {
    lastError.clear();
    return DRAGOMAN_FAILED;
}

extern "C" {

const char* dragoman_version() {
    return DRAGOMAN_VERSION;
}

const char* dragoman_last_error() {
    return lastError.c_str();
}

dragoman_status dragoman_engine_open(const dragoman_engine_options* options, dragoman_engine** engine) {
    return guarded([&] {
        required(engine, "engine") = nullptr;
        const dragoman_engine_options own = optionsIn(options);
        EngineSettings settings;
        if (own.log != nullptr)
            settings.log = [own](const std::string& message) { own.log(own.user, message.c_str()); };
        const std::string home = textOf(own.home);
        const std::shared_ptr<SharedEngine> shared(
            new SharedEngine{home.empty() ? Folders::fromEnvironment() : Folders::under(fs::absolute(home)),
                             Engine(settings)});
        shared->engine.setMemoryBudget(own.memory_bytes);
        *engine = new dragoman_engine{shared};
    });
}

void dragoman_engine_close(dragoman_engine* engine) {
    delete engine;
}

dragoman_status dragoman_translator_open(dragoman_engine* engine, const dragoman_model_options* options,
                                         dragoman_translator** translator) {
    return guarded([&] {
        required(translator, "translator") = nullptr;
        *translator =
            new dragoman_translator(translatorFor(required(engine, "engine").shared, optionsIn(options)));
    });
}

void dragoman_translator_close(dragoman_translator* translator) {
    delete translator;
}

const char* dragoman_translator_name(const dragoman_translator* translator) {
    return translator != nullptr ? translator->translator.info().name.c_str() : nullptr;
}

const char* dragoman_translator_from(const dragoman_translator* translator) {
    return translator != nullptr ? translator->translator.direction().from.c_str() : nullptr;
}

const char* dragoman_translator_to(const dragoman_translator* translator) {
    return translator != nullptr ? translator->translator.direction().to.c_str() : nullptr;
}
}

}  // namespace dragoman::library
