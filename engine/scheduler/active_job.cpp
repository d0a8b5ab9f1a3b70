#include "engine/scheduler/active_job.h"

#include "engine/api/segment_translator.h"
#include "engine/pipeline/chat_task.h"
#include "engine/pipeline/continuation_task.h"
#include "engine/pipeline/sentence_task.h"
#include "engine/search/records.h"

namespace dragoman {
namespace {

// Within a group the longest segments go first, so that a batch is of like lengths and ends on short ones.
constexpr Index maxTypedGroup = 256;
constexpr Index maxGroup = 2048;

// As the log-probability of each token. It sets how many are guessed after a match.
constexpr float trustInDraft = -0.2F;
constexpr float trustInSource = -0.6F;

void addDraft(const std::string& text, float trust, const Model& model, std::vector<Hypothesis>& drafts) {
    if (text.empty() || !fitsModel(text, model)) return;
    Tokens tokens = model.targetTokenizer().encode(text);
    tokens.push_back(model.weights().spec.endToken);
    drafts.push_back({tokens, std::vector(tokens.size(), trust)});
}

/// A lane holds the model while it works.
void streamTo(const decltype(JobListener::onProvisional)& show, std::size_t index, const Model& model,
              Search& search) {
    if (!show || search.beam > 1) return;
    search.onTokens = [show, index, &model](const Tokens& tokens) {
        std::string text = model.targetTokenizer().decode(tokens);
        // The rest of its bytes are still to come.
        while (text.ends_with(unknownMark)) text.resize(text.size() - unknownMark.size());
        show(index, std::move(text));
    };
}

}  // namespace

void requireAnswer(const std::vector<Hypothesis>& results, const Model& model) {
    if (!results.empty()) return;
    model.prepared().cache().requireWhole();
    throw NotANumber();
}

void ActiveSegment::advance(const SearchOptions& options, bool isOnGpu, SentenceCache& cache) {
    const Model& model = *job.model;
    const SegmentInput& input = job.job.segments[index];
    const bool isNew = !task;
    if (task) {
        for (const auto& found : results) requireAnswer(found, model);
        task->take(std::move(results));
    } else if (job.job.options.raw) {
        task = makeRawTask(job.job, index, model);
    } else {
        TranslationOptions own = job.job.options;
        own.glossary = job.job.glossaryOf(input, model.direction().from);
        if (job.job.useCache && !input.typed) {
            cacheKey = fmt::format("{} {} {}\n{}{}", cacheKeyOf(model.identity(), own), isOnGpu,
                                   input.context.size(), input.context, input.text);
            translation = cache.find(cacheKey);
        }
        if (translation) return job.listener.onSegment(index, translation);
        const bool chats = model.weights().spec.isDecoderOnly;
        if (input.typed)
            task = makeContinuationTask(input, chats ? chatStrategyFor(input, model, own) : Strategy{model},
                                        own);
        else if (chats)
            task = makeChatTask(input, model, own);
        else
            task = std::make_unique<SentenceTask>(input.text, Strategy{model}, own);
    }

    if (isNew) {
        addDraft(input.draft, trustInDraft, model, drafts);
        // Names and numbers are copied, and to a language model a row more costs little.
        if (model.weights().spec.isDecoderOnly && job.job.gainsByDrafts(job.job.segments.size()))
            addDraft(input.text, trustInSource, model, drafts);
    }
    searches = task->searches();
    for (Search& search : searches) {
        search.request.drafts = drafts;
        RecordFormat(model.weights().spec, options).prepare(search);
    }
    if (isNew && !searches.empty() && job.job.wantsProvisional && model.weights().spec.isDecoderOnly)
        streamTo(job.listener.onProvisional, index, model, searches.front());
    if (!searches.empty()) return;
    model.prepared().cache().requireWhole();
    translation = std::make_shared<Translation>(task->translation());
    if (!cacheKey.empty()) cache.insert(cacheKey, translation);
    job.listener.onSegment(index, translation);
}

ActiveJob::ActiveJob(std::shared_ptr<const Model> given, Job itself, JobListener results)
    : model(std::move(given)),
      job(std::move(itself)),
      listener(std::move(results)),
      waiting(job.segments.size()) {
    std::iota(waiting.begin(), waiting.end(), 0);
    const bool isTyped = job.priority == Priority::Typed;
    Index group = isTyped ? Index{firstTypedGroup} : maxGroup;
    for (auto begin = waiting.begin(); begin != waiting.end();) {
        const auto end = begin + std::min(group, waiting.end() - begin);
        std::ranges::stable_sort(std::exchange(begin, end), end, std::greater(),
                                 [&](std::size_t index) { return job.segments[index].text.size(); });
        if (isTyped) group = std::min(2 * group, maxTypedGroup);
    }
}

Index ActiveJob::ready() const {
    if (failure) return 0;
    const Index done = std::ssize(job.segments) - std::ssize(waiting) - std::ssize(open);
    // The top of a typed text is not made to share its steps with all the rest.
    return job.priority != Priority::Typed
               ? std::ssize(waiting)
               : std::clamp<Index>(Index{firstTypedGroup} + 2 * done - std::ssize(open), 0,
                                   std::ssize(waiting));
}

void ActiveJob::fail(const std::exception_ptr& cause) {
    if (!failure) failure = cause;
    stop.request_stop();
}

void ActiveJob::restart() {
    for (const auto& [index, segment] : std::exchange(open, {})) waiting.push_front(index);
}

}  // namespace dragoman
