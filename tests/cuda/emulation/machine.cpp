#include <cstdlib>
#include <sstream>
#include <stdexcept>

#include "tests/cuda/emulation/driver.h"

namespace emulation {
namespace {

std::vector<std::string> brokenRules;
std::set<std::string> reachedBarriers;

void set(Machine& given, const std::string& key, long value) {
    if (key == "driver")
        given.driver = static_cast<int>(value);
    else if (key == "blas")
        given.hasBlas = value != 0;
    else if (key == "cards")
        given.cards.resize(value);
    else if (key == "capability")
        given.cards.back().capability = static_cast<int>(value);
    else if (key == "megabytes")
        given.cards.back().memory = value * 1'000'000;
    else if (key == "percent_wrong")
        given.productError = static_cast<float>(value) / 100;
    else if (key == "spoilt_captures")
        given.spoiltCaptures = value;
    else if (key == "faulting_kernel")
        given.faultingKernel = value;
    else
        throw std::invalid_argument("DRAGOMAN_EMULATION has no key " + key);
}

Machine fromEnvironment() {
    Machine given;
    const char* text = std::getenv("DRAGOMAN_EMULATION");
    std::istringstream words(text != nullptr ? text : "");
    for (std::string word; words >> word;)
        set(given, word.substr(0, word.find('=')), std::stol(word.substr(word.find('=') + 1)));
    return given;
}

}  // namespace

Machine& machine() {
    static Machine one = fromEnvironment();
    return one;
}

Counts& counts() {
    static Counts all;
    return all;
}

void reset() {
    machine() = {};
    counts() = {};
    brokenRules.clear();
    resetCards();
}

std::unique_lock<std::mutex> lockDriver() {
    static std::mutex mutex;
    return std::unique_lock(mutex);
}

cudaError_t misuse(cudaError_t error, const std::string& what) {
    brokenRules.push_back(what);
    return error;
}

std::vector<std::string> misuses() {
    const auto lock = lockDriver();
    return brokenRules;
}

void noteBarrier(const std::string& place) {
    reachedBarriers.insert(place);
}

std::set<std::string> barriers() {
    return reachedBarriers;
}

}  // namespace emulation
