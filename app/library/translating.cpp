#include "app/library/handles.h"
#include "engine/document_jobs/document_files.h"
#include "engine/document_jobs/document_translation.h"
#include "engine/storage/named_options.h"

namespace dragoman::library {
namespace {

/// It has copies of all that it needs.
using Task = std::function<dragoman_result(const std::stop_token&)>;

TranslationOptions optionsFor(const dragoman_translator& own, const dragoman_options& given) {
    TranslationOptions options{.threads = own.threads,
                               .lineBreaks = given.keep_lines != 0 ? LineBreaks::Keep : LineBreaks::Rejoin};
    setOptions(options, {{"search", textOf(given.search)},
                         {"beam", given.beam == 0 ? "" : std::to_string(given.beam)},
                         {"formality", textOf(given.formality)}});
    options.glossary =
        own.shared->engine.glossaryFor(own.translator.direction(), {.file = textOf(given.glossary_file)});
    return options;
}

Task textTask(const dragoman_translator* translator, const char* const* texts, std::size_t count,
              const dragoman_options* given) {
    const dragoman_translator& own = required(translator, "translator");
    std::vector<std::string> sources;
    sources.reserve(count);
    for (std::size_t i = 0; i < count; ++i)
        sources.emplace_back(&required((&required(texts, "texts"))[i], "a text"));
    return [own, sources = std::move(sources),
            options = optionsFor(own, optionsIn(given))](const std::stop_token& stop) {
        Job job{.options = options, .priority = Priority::Request, .stop = stop};
        TextBatch batch(sources, own.translator, job);
        const TranslatedText translated = own.translator.run(std::move(job));
        for (std::size_t i = 0; i < translated.sentences.size(); ++i) batch.take(i, translated.sentences[i]);
        dragoman_result result;
        for (const TextBatch::Item& item : batch.items()) result.add(item);
        return result;
    };
}

void addParagraphs(dragoman_result& result, const Document& document,
                   const DocumentTranslation& translation) {
    for (const Paragraph& paragraph : document.paragraphs()) {
        TextBatch::Item item;
        for (const auto& [segment, index] : translation.sentencesOf(paragraph)) {
            const DocumentTranslation::Sentence& sentence = translation.sentences()[index];
            if (!item.source.empty()) item.source += ' ';
            item.spans.push_back(
                {{item.source.size(), item.source.size() + sentence.text.size()}, segment.joint});
            item.source += sentence.text;
            item.sentences.push_back(sentence.translation());
        }
        result.add(item);
    }
}

Task documentTask(const dragoman_translator* translator, const char* source, const char* target,
                  const dragoman_options* given) {
    const dragoman_translator& own = required(translator, "translator");
    const dragoman_options choices = optionsIn(given);
    return [own, from = fs::absolute(&required(source, "source")),
            to = fs::absolute(&required(target, "target")),
            replacing = choices.overwrite != 0 ? Replacing::Allowed : Replacing::Refused,
            options = optionsFor(own, choices)](const std::stop_token& stop) {
        requireWritable(to, from, replacing);
        const Document document = Document::open(
            from, {.language = own.translator.direction().from, .pdfResult = pdfResultNamed(to)},
            {.stop = stop});
        requireFittingName(to, document.resultFormat());
        DocumentTranslation translation(document, own.translator, stop);
        // A program's documents leave no trace in its user's home.
        translation.run({own.translator, options, own.shared->folders, false, false}, {.stop = stop});
        WrittenDocument written = translation.write(document, DocumentTranslation::Languages::Target, stop);
        saveResult(to, written.bytes, from, replacing);
        dragoman_result result{.notices = std::move(written.notices)};
        addParagraphs(result, document, translation);
        return result;
    };
}

template <class MakeTask>
dragoman_status runNow(const MakeTask& makeTask, dragoman_result** result) {
    return guarded([&] {
        required(result, "result") = nullptr;
        *result = new dragoman_result(makeTask()({}));
    });
}

template <class MakeTask>
dragoman_status runLater(const MakeTask& makeTask, dragoman_callback callback, void* user,
                         dragoman_job** job) {
    return guarded([&] {
        required(job, "job") = nullptr;
        required(callback, "callback");
        auto own = std::make_unique<dragoman_job>();
        const std::lock_guard lock(own->starting);
        own->thread = std::thread([task = makeTask(), callback, user, self = own.get()]() mutable {
            dragoman_result* result = nullptr;
            const dragoman_status status =
                guarded([&] { result = new dragoman_result(task(self->stop.get_token())); });
            task = {};
            std::unique_lock(self->starting).unlock();
            callback(user, status, result);
        });
        *job = own.release();
    });
}

}  // namespace

extern "C" {

dragoman_status dragoman_translate(dragoman_translator* translator, const char* const* texts, size_t count,
                                   const dragoman_options* options, dragoman_result** result) {
    return runNow([&] { return textTask(translator, texts, count, options); }, result);
}

dragoman_status dragoman_translate_document(dragoman_translator* translator, const char* source,
                                            const char* target, const dragoman_options* options,
                                            dragoman_result** result) {
    return runNow([&] { return documentTask(translator, source, target, options); }, result);
}

dragoman_status dragoman_start(dragoman_translator* translator, const char* const* texts, size_t count,
                               const dragoman_options* options, dragoman_callback callback, void* user,
                               dragoman_job** job) {
    return runLater([&] { return textTask(translator, texts, count, options); }, callback, user, job);
}

dragoman_status dragoman_start_document(dragoman_translator* translator, const char* source,
                                        const char* target, const dragoman_options* options,
                                        dragoman_callback callback, void* user, dragoman_job** job) {
    return runLater([&] { return documentTask(translator, source, target, options); }, callback, user, job);
}

void dragoman_job_cancel(dragoman_job* job) {
    if (job != nullptr) job->stop.request_stop();
}

void dragoman_job_close(dragoman_job* job) {
    if (job == nullptr) return;
    job->thread.get_id() == std::this_thread::get_id() ? job->thread.detach() : job->thread.join();
    delete job;
}
}

}  // namespace dragoman::library
