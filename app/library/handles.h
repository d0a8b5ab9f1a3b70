#pragma once

#include <dragoman/dragoman.h>

#include <cstring>
#include <deque>
#include <thread>

#include "engine/api/engine.h"
#include "engine/api/text_batch.h"

namespace dragoman::library {

struct SharedEngine {
    Folders folders;
    Engine engine;
};

/// Keeps the exception that is being handled as the thread's last error.
dragoman_status statusOfCurrentException() noexcept;

template <class Work>
dragoman_status guarded(const Work& work) noexcept {
    try {
        work();
        return DRAGOMAN_OK;
    } catch (...) {
        return statusOfCurrentException();
    }
}

template <class Value>
Value& required(Value* pointer, const char* name) {
    if (pointer == nullptr) throw BadInput(std::string(name) + " is a null pointer");
    return *pointer;
}

inline std::string textOf(const char* text) {
    return text != nullptr ? text : "";
}

/// The caller's struct may be of an earlier release, or of a later one whose new fields it leaves at zero.
template <class Options>
Options optionsIn(const Options* given) {
    constexpr std::size_t maxBytes = 4096;
    Options own{};
    if (given == nullptr) return own;
    if (given->size < sizeof given->size || given->size > maxBytes || given->size % sizeof given->size != 0)
        throw BadInput("the options' size must be that of their struct");
    const std::string_view bytes(reinterpret_cast<const char*>(given), given->size);
    if (bytes.find_first_not_of('\0', sizeof own) != std::string_view::npos)
        throw BadInput("an option is set that this release of Dragoman does not have");
    std::memcpy(&own, given, std::min(given->size, sizeof own));
    return own;
}

}  // namespace dragoman::library

// NOLINTBEGIN(readability-identifier-naming): the names are C's.
struct dragoman_engine {
    std::shared_ptr<dragoman::library::SharedEngine> shared;
};

struct dragoman_translator {
    std::shared_ptr<dragoman::library::SharedEngine> shared;  // first, since it must outlive the translator
    dragoman::Translator translator;
    int threads = 0;
};

struct dragoman_job {
    std::stop_source stop;
    std::mutex starting;  // held until the thread is set, and the caller has the handle
    std::thread thread;
};

struct dragoman_result {
    struct Item {
        std::string text;
        std::vector<dragoman_sentence> sentences;
    };

    void add(const dragoman::TextBatch::Item& item);

    std::vector<Item> items;
    std::vector<std::string> notices;
    // What the sentences point to.
    std::deque<std::string> texts;
    std::deque<std::vector<dragoman_link>> links;
};
// NOLINTEND(readability-identifier-naming)
