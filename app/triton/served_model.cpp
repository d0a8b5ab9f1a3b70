#include "app/triton/served_model.h"

#include <fmt/ranges.h>

#include "engine/api/text_batch.h"
#include "engine/checkpoints/checkpoint.h"
#include "engine/devices/precision_choice.h"
#include "engine/library/checksum.h"
#include "engine/remote/wire.h"
#include "engine/text/unicode.h"
#include "platform/files.h"

namespace dragoman::triton {
namespace {

constexpr std::size_t maxTranslators = 64;
constexpr std::size_t maxGlossaries = 16;

/// A slip of the pen would otherwise change nothing, in silence.
void requireKnown(const NamedValues& values, std::vector<std::string_view> known) {
    known.insert(known.end(), {"source_language", "target_language", "search", "beam", "formality", "context",
                               "lines", "glossary"});
    for (const auto& [key, value] : values)
        if (std::ranges::count(known, key) == 0)
            throw BadInput(
                fmt::format("\"{}\" is no parameter; there are {}", printable(key), fmt::join(known, ", ")));
}

Direction languagesIn(const NamedValues& values) {
    const std::string source = valueIn(values, "source_language");
    return languagesMeant({source == "auto" ? "" : source, valueIn(values, "target_language")});
}

fs::path modelPathIn(const fs::path& folder) {
    std::vector<fs::path> entries;
    for (const fs::path& entry : fs::directory_iterator(folder))
        if (!entry.filename().string().starts_with('.') && entry.extension() != ".so")
            entries.push_back(entry);
    return entries.size() == 1 ? entries.front() : folder;
}

/// By content, so that it is the same on every server that has a copy.
std::string revisionOf(const Checkpoint& checkpoint, const InstalledModel& manifest,
                       const NamedValues& parameters) {
    std::string listing = fmt::format("{} {} {}", DRAGOMAN_VERSION, valueIn(parameters, "precision"),
                                      booleanIn(parameters, "exact", false));
    for (const auto& [name, file] : checkpoint.files) {
        const auto stored = manifest.files.find(name);
        const bool isKnown =
            manifest.problem.empty() && stored != manifest.files.end() && !stored->second.checksum.empty();
        listing += isKnown ? stored->second.checksum : sha256Of(file, {});
    }
    return sha256OfBytes(listing);
}

/// A JSON object of terms and their translations.
std::vector<Term> termsInObject(const std::string& text) {
    const Json object = parseJsonOrNull(text);
    if (!object.is_object() || !std::ranges::all_of(object, &Json::is_string))
        throw BadInput(R"(the glossary must be a JSON object, such as {"invoice": "Rechnung"})");
    std::vector<Term> terms;
    for (const auto& [source, target] : object.items()) terms.push_back({source, target});
    return terms;
}

/// The rows of a request, in one job for each kind of them.
struct Gathering {
    Reply reply;
    std::vector<Answer> answers;
    std::mutex mutex;
    std::size_t running = 0;
    std::exception_ptr failure;

    void end(const TextBatch& batch, const std::vector<std::size_t>& rows, const std::exception_ptr& cause) {
        std::unique_lock lock(mutex);
        if (!failure) failure = cause;
        for (std::size_t i = 0; i < rows.size() && !failure; ++i) {
            const TextBatch::Item& item = batch.items()[i];
            answers[rows[i]] = {item.text(), static_cast<float>(item.score()), listOf(item.flags())};
        }
        if (--running > 0) return;
        lock.unlock();
        reply(std::move(answers), failure);
    }
};

}  // namespace

ServedModel::ServedModel(std::shared_ptr<Engine> engine, const fs::path& folder, NamedValues parameters)
    : engine_(std::move(engine)),
      parameters_(std::move(parameters)),
      usual_(languagesIn(parameters_)),
      usesCache_(booleanIn(parameters_, "cache", true)) {
    requireKnown(parameters_,
                 {"model", "precision", "exact", "threads", "cache", "cache_folder", "max_requests"});
    const fs::path path = parameters_.contains("model") ? folder / parameters_["model"] : modelPathIn(folder);
    const Checkpoint checkpoint = openCheckpoint(path);
    model_ = {.name = folder.parent_path().filename().string(),
              .folder = path,
              .revision = revisionOf(checkpoint, InstalledModel::inspect(path), parameters_),
              .licence = checkpoint.licence,
              .languages = checkpoint.languages};
    setOptions(options_, parameters_);
    options_.threads = threadsMeant(valueIn(parameters_, "threads"));
    request_ = {.folder = path,
                .cacheFolder = parameters_.contains("cache_folder") ? fs::path(parameters_["cache_folder"])
                                                                    : Folders::fromEnvironment().cache,
                .exact = booleanIn(parameters_, "exact", false),
                .threads = options_.threads};
}

ServedModel::~ServedModel() {
    translators_.clear();
    engine_->unload(model_.folder);
}

void ServedModel::addDevice(std::optional<int> gpu) {
    {
        const std::lock_guard lock(mutex_);
        if (isOnGpu_.value_or(gpu.has_value()) != gpu.has_value())
            throw Error("its instances must all be on the CPU, or all on GPUs");
        // A GPU's arithmetic is not the CPU's. No request comes before the first instance.
        if (gpu && !isOnGpu_.has_value()) model_.revision = sha256OfBytes(model_.revision + " gpu");
        isOnGpu_ = gpu.has_value();
        // One scheduler spreads the work over all the cards.
        DeviceChoice device{gpu ? DeviceChoice::Kind::Gpu : DeviceChoice::Kind::Cpu, request_.device.cards};
        if (gpu && std::ranges::count(device.cards, *gpu) == 0) device.cards.push_back(*gpu);
        setDevice(request_, device.text(), valueIn(parameters_, "precision"));
        translators_.clear();
    }
    const Translator translator = translatorFor(usual_);
    translator.run({optionsFor({}, translator.direction()), Priority::Request});
}

Translator ServedModel::translatorFor(const Direction& wanted) {
    const Route route = chooseRoute({model_}, wanted, {.isInsistedOn = true}).value_or(Route());
    std::unique_lock lock(mutex_);
    if (translators_.contains(route.direction())) return translators_.at(route.direction());
    const std::vector<ModelRequest> requests =
        route.requests([&](const InstalledModel&) { return request_; });
    lock.unlock();
    Translator translator =
        engine_->load(requests, {.onNotice = std::bind_front(&Engine::log, engine_.get())});
    lock.lock();
    if (translators_.size() >= maxTranslators) translators_.clear();
    return translators_[route.direction()] = std::move(translator);
}

Direction ServedModel::directionOf(const Row& row, const Direction& ofRequest) const {
    Direction wanted = languagesIn(row.values).orElse(ofRequest).orElse(usual_);
    if (wanted.to.empty() && !model_.languages.hasFewTargets())
        throw BadInput(model_.name + " has many languages, so a request must have a target_language");
    if (wanted.from.empty() && model_.languages.sources(wanted.to).size() > 1)
        wanted.from = SourceFinder({model_}, wanted.to).find(row.text).language;
    return wanted;
}

std::shared_ptr<const Glossary> ServedModel::glossaryFor(
    const std::string& checksum, const std::string& language,
    const std::function<std::optional<std::vector<Term>>()>& read) {
    const std::string key = checksum + language;
    std::unique_lock lock(mutex_);
    if (const auto known = std::ranges::find(glossaries_, key, &decltype(glossaries_)::value_type::first);
        known != glossaries_.end()) {
        glossaries_.splice(glossaries_.begin(), glossaries_, known);
        return known->second;
    }
    lock.unlock();
    std::shared_ptr<const Glossary> glossary;
    try {
        std::optional<std::vector<Term>> terms = read();
        if (!terms) return nullptr;
        if (terms->size() > maxTerms) throw Error("a glossary can have at most {} terms", maxTerms);
        glossary = std::make_shared<Glossary>(std::move(*terms), language);
    } catch (const Error& error) {
        throw BadInput(error.what());
    }
    lock.lock();
    if (glossaries_.size() >= maxGlossaries) glossaries_.pop_back();
    return glossaries_.emplace_front(key, glossary).second;
}

TranslationOptions ServedModel::optionsFor(const NamedValues& values, const Direction& direction) {
    TranslationOptions options = options_;
    setOptions(options, values);
    const std::string terms = valueIn(valueIn(values, "glossary").empty() ? parameters_ : values, "glossary");
    if (!terms.empty())
        options.glossary = glossaryFor("object " + sha256OfBytes(terms), direction.from,
                                       [&] { return termsInObject(terms); });
    return options;
}

void ServedModel::startTexts(TextRequest request, const std::stop_token& stop, const Reply& reply) {
    std::vector<Row>& rows = request.rows;
    requireKnown(request.parameters, {});
    const Direction ofRequest = languagesIn(request.parameters);
    std::map<std::pair<Direction, NamedValues>, std::vector<std::size_t>> kinds;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (!isUtf8(rows[i].text))
            throw BadInput(fmt::format("text {} is not valid UTF-8, or has a NUL byte", i + 1));
        kinds[{directionOf(rows[i], ofRequest), std::move(rows[i].values)}].push_back(i);
    }
    const auto all = std::make_shared<Gathering>();
    all->reply = reply;
    all->answers.resize(rows.size());
    all->running = kinds.size();
    // Nothing starts until all is known to be sound.
    std::vector<std::tuple<Translator, Job, JobListener>> jobs;
    for (const auto& [kind, indices] : kinds) {
        Translator translator = translatorFor(kind.first);
        NamedValues values = kind.second;
        values.insert(request.parameters.begin(), request.parameters.end());
        Job job{.options = optionsFor(values, translator.direction()),
                .priority = Priority::Request,
                .useCache = usesCache_,
                .stop = stop};
        std::vector<std::string> texts;
        for (const std::size_t row : indices) texts.push_back(std::move(rows[row].text));
        const auto batch = std::make_shared<TextBatch>(std::move(texts), translator, job);
        jobs.emplace_back(
            std::move(translator), std::move(job),
            JobListener{std::bind_front(&TextBatch::take, batch),
                        [all, batch, own = indices](const JobReport&, const std::exception_ptr& failure) {
                            all->end(*batch, own, failure);
                        }});
    }
    if (jobs.empty()) reply({}, nullptr);
    for (auto& [translator, job, listener] : jobs) {
        try {
            translator.start(std::move(job), listener);
        } catch (...) {
            listener.onEnd({}, std::current_exception());
        }
    }
}

void ServedModel::start(TextRequest request, const std::stop_token& stop, const Reply& reply) try {
    if (request.rows.size() == 1 && request.parameters.contains(wire::callParameter))
        startCall(request.parameters[wire::callParameter], parseJsonOrNull(request.rows[0].text), stop,
                  reply);
    else
        startTexts(std::move(request), stop, reply);
} catch (const Json::exception&) {
    reply({}, std::make_exception_ptr(BadInput("the call is not one that Dragoman makes")));
} catch (...) {
    reply({}, std::current_exception());
}

}  // namespace dragoman::triton
