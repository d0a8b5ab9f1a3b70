/* Dragoman's engine, for C. Text is UTF-8. Any thread may use any handle, and they may be closed in any
 * order.
 *
 * A struct of options starts with its size, so that later releases can add to it. Zero is the default of each
 * other field, and a null pointer that of the whole struct:
 *
 *     dragoman_options options = {.size = sizeof options, .beam = 4};
 */
#ifndef DRAGOMAN_DRAGOMAN_H
#define DRAGOMAN_DRAGOMAN_H

/* NOLINTBEGIN: the checks are for C++. */
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dragoman_engine dragoman_engine;
typedef struct dragoman_translator dragoman_translator;
typedef struct dragoman_job dragoman_job;
typedef struct dragoman_result dragoman_result;

typedef enum dragoman_status {
    DRAGOMAN_OK = 0,
    DRAGOMAN_FAILED = 1,
    DRAGOMAN_BAD_INPUT = 2, /* a text or an argument */
    DRAGOMAN_NO_ROUTE = 3,  /* no model has the languages */
    DRAGOMAN_CANCELLED = 4,
    DRAGOMAN_DEVICE_FAILURE = 5,
    DRAGOMAN_OUT_OF_MEMORY = 6
} dragoman_status;

const char* dragoman_version(void);
/* Why this thread's last failed call failed. It lasts until the thread's next failure. */
const char* dragoman_last_error(void);

typedef struct dragoman_engine_options {
    size_t size;
    const char* home;    /* in place of DRAGOMAN_HOME and the user's folders */
    size_t memory_bytes; /* for models that no translator holds; by default half of the computer's */
    /* For what the user should know although the work goes on. It is called on any thread. */
    void (*log)(void* user, const char* message);
    void* user;
} dragoman_engine_options;

/* An engine keeps models in memory, and schedules all their work. One is enough for a program. */
dragoman_status dragoman_engine_open(const dragoman_engine_options* options, dragoman_engine** engine);
void dragoman_engine_close(dragoman_engine* engine);

typedef struct dragoman_model_options {
    size_t size;
    const char*
        model; /* an installed name, a path, or triton://HOST:PORT/NAME; by default the best installed */
    const char* from; /* these two are needed unless the model leaves little choice */
    const char* to;
    const char* device;    /* "auto", "cpu", "cuda" or "cuda:0,1" */
    const char* precision; /* "int8", "float16" or "float32" */
    size_t threads;
} dragoman_model_options;

/* Loads a model, or the two that go through English. The first time, it also prepares them. */
dragoman_status dragoman_translator_open(dragoman_engine* engine, const dragoman_model_options* options,
                                         dragoman_translator** translator);
void dragoman_translator_close(dragoman_translator* translator);
const char* dragoman_translator_name(const dragoman_translator* translator);
const char* dragoman_translator_from(const dragoman_translator* translator);
const char* dragoman_translator_to(const dragoman_translator* translator);

typedef struct dragoman_options {
    size_t size;
    const char* search;        /* "auto", "greedy" or "beam" */
    size_t beam;               /* its width; it implies a beam search */
    const char* formality;     /* "formal" or "informal", for a language model */
    const char* glossary_file; /* CSV or TSV */
    size_t keep_lines;         /* 1: wrapped lines are not rejoined */
    size_t overwrite;          /* 1: a document's result may replace a file */
} dragoman_options;

/* These wait. A document's result is also written to the file `target`. */
dragoman_status dragoman_translate(dragoman_translator* translator, const char* const* texts, size_t count,
                                   const dragoman_options* options, dragoman_result** result);
dragoman_status dragoman_translate_document(dragoman_translator* translator, const char* source,
                                            const char* target, const dragoman_options* options,
                                            dragoman_result** result);

/* It comes once for each job that was started, on a thread of that job's own, and may call any function here.
 * It owns the result. After a failure that is null, and dragoman_last_error() has the cause. */
typedef void (*dragoman_callback)(void* user, dragoman_status status, dragoman_result* result);

/* These copy their arguments, and return at once. */
dragoman_status dragoman_start(dragoman_translator* translator, const char* const* texts, size_t count,
                               const dragoman_options* options, dragoman_callback callback, void* user,
                               dragoman_job** job);
dragoman_status dragoman_start_document(dragoman_translator* translator, const char* source,
                                        const char* target, const dragoman_options* options,
                                        dragoman_callback callback, void* user, dragoman_job** job);
void dragoman_job_cancel(dragoman_job* job);
/* Waits until the callback has returned, unless that is the caller. */
void dragoman_job_close(dragoman_job* job);

/* Words that match, as ranges of bytes in a sentence's source and in its translation. */
typedef struct dragoman_link {
    size_t source_begin, source_end, target_begin, target_end;
} dragoman_link;

/* Later releases may add fields at the end. */
typedef struct dragoman_sentence {
    const char* source;
    const char* text;
    double score;      /* the mean log-probability of its tokens */
    const char* flags; /* reasons to doubt it, with commas between them, such as "omission,number" */
    const dragoman_link* links;
    size_t link_count;
} dragoman_sentence;

/* A result has an item for each text, or for each paragraph of a document. What these return lasts until it
 * is closed, and is null or 0 past the end. */
size_t dragoman_result_count(const dragoman_result* result);
const char* dragoman_result_text(const dragoman_result* result, size_t item);
size_t dragoman_result_sentence_count(const dragoman_result* result, size_t item);
const dragoman_sentence* dragoman_result_sentence(const dragoman_result* result, size_t item,
                                                  size_t sentence);
/* What the user should know of a document's result, such as a part that was left as it was. */
const char* dragoman_result_notice(const dragoman_result* result, size_t index);
void dragoman_result_close(dragoman_result* result);

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
