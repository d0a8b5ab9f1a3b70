#include "engine/remote/remote_model.h"

#include <future>

#include "engine/api/errors.h"
#include "engine/library/checksum.h"
#include "engine/library/model_names.h"
#include "engine/remote/translation_json.h"
#include "engine/remote/wire.h"
#include "engine/support/stopwatch.h"

namespace dragoman {
namespace {

constexpr std::size_t maxSegmentsInCall = 64;

/// A message that names a model's `revision` is answered only by a server that has it.
void exchange(TritonClient& client, const std::string& name, Json message, const std::stop_token& stop,
              const std::function<void(const Json&)>& read) try {
    message["version"] = wire::version;
    const Json answer = client.call(name, message, stop);
    if (message.contains("revision") && answer.at("revision") != message["revision"])
        throw ServerFault("it has another model, or other settings, than this work began with", false);
    read(answer);
} catch (const Json::exception&) {
    throw ServerFault("its answer is not that of Dragoman's backend", false);
}

/// Where each call starts, and the last ends. They are small enough to give every address some.
std::vector<std::size_t> callBoundsOf(const Job& job, std::size_t addresses) {
    const std::size_t count = job.segments.size();
    const std::size_t largest =
        job.options.batch > 0
            ? std::min<std::size_t>(job.options.batch, maxSegmentsInCall)
            : std::clamp(count / (addresses * Dispatcher::callsInFlight), firstTypedGroup, maxSegmentsInCall);
    std::vector<std::size_t> bounds{0};
    for (std::size_t size = job.priority == Priority::Typed ? firstTypedGroup : largest;
         bounds.back() < count; size *= 2)
        bounds.push_back(std::min(bounds.back() + (size = std::min(size, largest)), count));
    return bounds;
}

}  // namespace

/// A job whose calls are under way.
struct RemoteJob {
    Job job;
    JobListener listener;
    std::vector<std::size_t> bounds;
    Stopwatch stopwatch;
    std::mutex mutex;
    JobReport report;

    /// A glossary is named by its checksum, and sent only to a server that does not have it.
    void call(Json message, std::size_t index, TritonClient& client, const std::stop_token& stop) {
        message.update(wire::describe(job, segmentsOf(index)));
        bool lacksTerms = false;
        exchange(client, "translate", message, stop, [&](const Json& answer) {
            lacksTerms = job.options.glossary && answer.contains("lacks_terms");
            if (!lacksTerms) take(index, answer);
        });
        if (!lacksTerms) return;
        message["terms"] = wire::describe(job.options.glossary->terms());
        exchange(client, "translate", message, stop, std::bind_front(&RemoteJob::take, this, index));
    }

    std::span<const SegmentInput> segmentsOf(std::size_t index) const {
        return std::span(job.segments).subspan(bounds[index], bounds[index + 1] - bounds[index]);
    }

    /// All of an answer or nothing, since a call that fails is made again.
    void take(std::size_t index, const Json& answer) {
        std::vector<SharedTranslation> translations;
        for (const SegmentInput& segment : segmentsOf(index))
            if (!translations.emplace_back(
                    translationIn(answer.at("translations").at(translations.size()), segment.text)))
                throw ServerFault("its answer is damaged", false);
        const JobReport part = wire::reportIn(answer.at("report"));
        for (std::size_t i = 0; i < translations.size(); ++i)
            listener.onSegment(bounds[index] + i, std::move(translations[i]));
        const std::lock_guard lock(mutex);
        report.add(part);
    }
};

class RemoteModel::InDirection final : public SegmentTranslator {
public:
    InDirection(RemoteModel& model, const Json& answer) : model_(model) {
        std::tie(info_, facts_) = wire::translatorIn(answer);
        const std::string revision = answer.at("revision");
        header_ = {{"revision", revision}, {"from", info_.direction.from}, {"to", info_.direction.to}};
        info_.name = facts_.name = model.connection().addresses.front().model;
        info_.hosts = model.connection().hosts();
        info_.identity = fmt::format("remote {} {}", revision, dragoman::describe({info_.direction}));
    }

    bool hasFailed() const { return *hasFailed_; }

    TranslatorInfo info() const override { return info_; }
    std::vector<ModelFacts> facts() const override { return {facts_}; }
    /// Only the server has the tokenizer, so it splits again what has too many tokens.
    bool fits(std::string_view /*text*/) const override { return true; }

    void start(Job job, JobListener listener) const override {
        const auto own = std::make_shared<RemoteJob>();
        own->bounds = callBoundsOf(job, model_.connection().addresses.size());
        own->job = std::move(job);
        own->listener = std::move(listener);
        own->report.precision = info_.precision;
        Json header = header_;
        if (const auto& glossary = own->job.options.glossary)
            header["glossary"] = sha256OfBytes(wire::textOf(wire::describe(glossary->terms())));
        const auto end = [own, hasFailed = hasFailed_,
                          hosts = info_.hosts](const std::exception_ptr& failure) {
            if (failure && !own->job.stop.stop_requested()) *hasFailed = true;
            own->report.device = hosts;
            own->report.seconds = own->stopwatch.seconds();
            own->listener.onEnd(std::move(own->report), failure);
        };
        model_.dispatcher_.submit({own->bounds.size() - 1, std::bind_front(&RemoteJob::call, own, header),
                                   end, own->job.priority, own->job.stop});
    }

    std::string pieceOf(std::int32_t token) const override { return lookUp(token)[0]; }

    TokenizedText spell(const Tokens& tokens) const override {
        TokenizedText spelt{.tokens = tokens};
        for (const std::int32_t token : tokens) {
            const std::size_t begin = spelt.text.size();
            spelt.spans.push_back({begin, spelt.text.append(lookUp(token)[1]).size()});
        }
        return spelt;
    }

private:
    using Piece = std::array<std::string, 2>;  // its name, and the text that it spells alone

    /// Few jobs need the vocabulary, so it is fetched by the page.
    Piece lookUp(std::int32_t token) const {
        const std::lock_guard lock(mutex_);
        const int page = token / wire::piecesInPage;
        if (!pages_.contains(page)) {
            Json message = header_;
            message["page"] = page;
            model_.ask(
                "pieces", message,
                [&](const Json& answer) { pages_[page] = answer.at("pieces").get<std::vector<Piece>>(); },
                {});
        }
        const auto place = static_cast<std::size_t>(token % wire::piecesInPage);
        return place < pages_[page].size() ? pages_[page][place] : Piece();
    }

    RemoteModel& model_;
    TranslatorInfo info_;
    ModelFacts facts_;
    Json header_;  // of each message
    std::shared_ptr<std::atomic<bool>> hasFailed_ = std::make_shared<std::atomic<bool>>(false);
    mutable std::mutex mutex_;
    mutable std::map<int, std::vector<Piece>> pages_;
};

void RemoteModel::ask(const std::string& name, const Json& message,
                      const std::function<void(const Json&)>& read, const std::stop_token& stop) {
    const auto ending = std::make_shared<std::promise<void>>();
    std::future<void> ended = ending->get_future();
    dispatcher_.submit(
        {.call = [&](std::size_t, TritonClient& client,
                     const std::stop_token& own) { exchange(client, name, message, own, read); },
         .onEnd =
             [ending](const std::exception_ptr& failure) {
                 failure ? ending->set_exception(failure) : ending->set_value();
             },
         .stop = stop});
    ended.get();
}

InstalledModel RemoteModel::describe(const std::stop_token& stop) {
    InstalledModel model;
    const auto read = [&](const Json& answer) {
        model = wire::modelIn(answer);
        model.revision = answer.at("revision");
    };
    ask("describe", Json::object(), read, stop);
    model.name = connection().addresses.front().model;
    model.connection = connection();
    return model;
}

SharedSegmentTranslator RemoteModel::open(const Direction& direction, const std::stop_token& stop) try {
    std::shared_ptr<const InDirection> opened;
    ask(
        "open", {{"from", direction.from}, {"to", direction.to}},
        [&](const Json& answer) { opened = std::make_shared<InDirection>(*this, answer); }, stop);
    const std::lock_guard lock(mutex_);
    return opened_[direction] = opened;
} catch (const BadInput& refusal) {
    // The server has its own name for the model, which a local one may have too.
    throw BadInput(fmt::format("on {}, {}", connection().hosts(), refusal.what()));
}

SharedSegmentTranslator RemoteModel::find(const Direction& direction) {
    const std::lock_guard lock(mutex_);
    const auto known = opened_.find(direction);
    return known != opened_.end() && !known->second->hasFailed() ? known->second : nullptr;
}

InstalledModel connectModel(const Library& library, const std::string& name, Connection connection,
                            const Progress& progress) {
    requireModelName(name);
    if (fs::exists(library.folder() / name))
        throw Error("the library already has a model named {}; remove it, or choose another name", name);
    if (!connection.tokenFile.empty()) connection.tokenFile = fs::absolute(connection.tokenFile);
    InstalledModel first;
    for (const TritonAddress& address : connection.addresses) {
        if (!connection.tokenFile.empty() && !address.isSecure)
            throw Error("a token goes only over HTTPS, so {} must start with tritons://", address.text());
        progress.step("Asking " + address.host, 0);
        Connection single = connection;
        single.addresses = {address};
        const InstalledModel found = RemoteModel(single, {}).describe(progress.stop);
        if (!first.isRemote()) first = found;
        if (found.revision != first.revision)
            throw Error("{} and {} differ in their model, its settings, or the release of Dragoman",
                        connection.addresses.front().text(), address.text());
    }
    first.connection = std::move(connection);
    return library.add(StagingFolder(library.folder(), name), std::move(first), progress);
}

}  // namespace dragoman
