// Dragoman's engine, for C++17 and later. It only wraps <dragoman/dragoman.h>, which explains the options.
#pragma once

#include <dragoman/dragoman.h>

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace dragoman {
inline namespace v1 {

class Error : public std::runtime_error {
public:
    explicit Error(dragoman_status status) : std::runtime_error(dragoman_last_error()), status_(status) {}

    dragoman_status status() const { return status_; }

private:
    dragoman_status status_;
};

struct Sentence {
    std::string source;
    std::string text;
    double score = 0;
    std::string flags;
    std::vector<dragoman_link> links;
};

/// Of a text, or of a document's paragraph.
struct Translation {
    std::string text;
    std::vector<Sentence> sentences;
};

struct Result {
    std::vector<Translation> items;
    std::vector<std::string> notices;
};

// In these, `size` is filled in for you.
using EngineOptions = dragoman_engine_options;
using ModelOptions = dragoman_model_options;
using Options = dragoman_options;

/// Gets the result, or else the error. What it throws is dropped.
using Callback = std::function<void(Result result, const Error* error)>;

namespace detail {

template <class Handle>
using Owned = std::unique_ptr<Handle, void (*)(Handle*)>;

inline void check(dragoman_status status) {
    if (status != DRAGOMAN_OK) throw Error(status);
}

template <class Struct>
const Struct* sized(Struct& options) {
    options.size = sizeof options;
    return &options;
}

inline std::vector<const char*> pointersTo(const std::vector<std::string>& texts) {
    std::vector<const char*> pointers;
    for (const std::string& text : texts) {
        if (text.find('\0') != std::string::npos) throw std::invalid_argument("a text holds a NUL character");
        pointers.push_back(text.c_str());
    }
    return pointers;
}

inline Result take(dragoman_result* handle) {
    const Owned<dragoman_result> owned(handle, dragoman_result_close);
    Result result;
    for (size_t i = 0; i < dragoman_result_count(handle); ++i) {
        Translation& item = result.items.emplace_back(Translation{dragoman_result_text(handle, i), {}});
        while (const dragoman_sentence* each = dragoman_result_sentence(handle, i, item.sentences.size()))
            item.sentences.push_back({each->source,
                                      each->text,
                                      each->score,
                                      each->flags,
                                      {each->links, each->links + each->link_count}});
    }
    while (const char* notice = dragoman_result_notice(handle, result.notices.size()))
        result.notices.emplace_back(notice);
    return result;
}

inline void deliver(void* user, dragoman_status status, dragoman_result* result) {
    const std::unique_ptr<Callback> callback(static_cast<Callback*>(user));
    try {
        const Error error(status);
        (*callback)(take(result), status == DRAGOMAN_OK ? nullptr : &error);
    } catch (...) {
        return;  // nothing may cross into C
    }
}

}  // namespace detail

/// Destroying it waits for the callback.
class Job {
public:
    void cancel() const { dragoman_job_cancel(handle_.get()); }

private:
    friend class Translator;

    template <class Start>
    Job(Callback callback, const Start& start) {
        auto owned = std::make_unique<Callback>(std::move(callback));
        dragoman_job* handle = nullptr;
        detail::check(start(owned.get(), &handle));
        [[maybe_unused]] const Callback* delivered = owned.release();
        handle_.reset(handle);
    }

    detail::Owned<dragoman_job> handle_{nullptr, dragoman_job_close};
};

class Engine {
public:
    explicit Engine(EngineOptions options = {}) {
        dragoman_engine* handle = nullptr;
        detail::check(dragoman_engine_open(detail::sized(options), &handle));
        handle_.reset(handle);
    }

    dragoman_engine* handle() const { return handle_.get(); }

private:
    detail::Owned<dragoman_engine> handle_{nullptr, dragoman_engine_close};
};

class Translator {
public:
    Translator(const Engine& engine, ModelOptions options) {
        dragoman_translator* handle = nullptr;
        detail::check(dragoman_translator_open(engine.handle(), detail::sized(options), &handle));
        handle_.reset(handle);
    }

    /// With the best installed model.
    Translator(const Engine& engine, const std::string& from, const std::string& to)
        : Translator(engine, {0, nullptr, from.c_str(), to.c_str(), nullptr, nullptr, 0}) {}

    std::string name() const { return dragoman_translator_name(handle_.get()); }
    std::string from() const { return dragoman_translator_from(handle_.get()); }
    std::string to() const { return dragoman_translator_to(handle_.get()); }

    Result translate(const std::vector<std::string>& texts, Options options = {}) const {
        dragoman_result* result = nullptr;
        detail::check(dragoman_translate(handle_.get(), detail::pointersTo(texts).data(), texts.size(),
                                         detail::sized(options), &result));
        return detail::take(result);
    }

    Result translateDocument(const std::string& source, const std::string& target,
                             Options options = {}) const {
        dragoman_result* result = nullptr;
        detail::check(dragoman_translate_document(handle_.get(), source.c_str(), target.c_str(),
                                                  detail::sized(options), &result));
        return detail::take(result);
    }

    [[nodiscard]] Job start(const std::vector<std::string>& texts, Callback callback,
                            Options options = {}) const {
        return {std::move(callback), [&](void* user, dragoman_job** job) {
                    return dragoman_start(handle_.get(), detail::pointersTo(texts).data(), texts.size(),
                                          detail::sized(options), detail::deliver, user, job);
                }};
    }

    [[nodiscard]] Job startDocument(const std::string& source, const std::string& target, Callback callback,
                                    Options options = {}) const {
        return {std::move(callback), [&](void* user, dragoman_job** job) {
                    return dragoman_start_document(handle_.get(), source.c_str(), target.c_str(),
                                                   detail::sized(options), detail::deliver, user, job);
                }};
    }

private:
    detail::Owned<dragoman_translator> handle_{nullptr, dragoman_translator_close};
};

}  // namespace v1
}  // namespace dragoman
