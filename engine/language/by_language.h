#pragma once

#include <map>
#include <mutex>
#include <string>

namespace dragoman {

/// The value of its type for a language, which `make` gives the first time. It lasts as long as the program.
template <class Value, class Make>
const Value& byLanguage(const std::string& language, const Make& make) {
    static std::mutex mutex;
    static std::map<std::string, Value> known;
    const std::lock_guard lock(mutex);
    const auto found = known.find(language);
    return found != known.end() ? found->second : known.emplace(language, make()).first->second;
}

}  // namespace dragoman
