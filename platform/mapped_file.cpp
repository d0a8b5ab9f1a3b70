#include "platform/mapped_file.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>

#include "platform/error.h"

namespace dragoman {
namespace {

/// A signal handler may take no lock, so the mappings are listed in a fixed table.
struct Mapping {
    std::atomic<std::byte*> start;
    std::atomic<std::size_t> length;
    std::atomic<bool> wasCut;
};

std::array<Mapping, 1024> mappings;
const auto pageBytes = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));

void onBusError(int signal, siginfo_t* fault, void* /*context*/) {
    for (Mapping& mapping : mappings) {
        std::byte* start = mapping.start;
        const std::size_t length = mapping.length;
        const std::size_t offset =
            reinterpret_cast<std::uintptr_t>(fault->si_addr) - reinterpret_cast<std::uintptr_t>(start);
        if (start == nullptr || offset >= length) continue;
        mapping.wasCut = true;
        const std::size_t kept = offset / pageBytes * pageBytes;
        if (mmap(start + kept, length - kept, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) !=
            MAP_FAILED)
            return;
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

Mapping* list(std::byte* start, std::size_t length) {
    for (Mapping& mapping : mappings) {
        if (std::byte* free = nullptr; !mapping.start.compare_exchange_strong(free, start)) continue;
        mapping.wasCut = false;
        mapping.length = length;
        return &mapping;
    }
    return nullptr;
}

}  // namespace

std::shared_ptr<const std::byte> mapFile(const File& file) {
    const std::size_t length = file.size();
    void* mapped = mmap(nullptr, length, PROT_READ, MAP_SHARED, file.descriptor(), 0);
    if (mapped == MAP_FAILED)
        throw FileError(file.path(), "cannot map: {}", std::generic_category().message(errno));
    auto* start = static_cast<std::byte*>(mapped);
    return {start, [length, listed = list(start, length)](std::byte* pages) {
                if (listed != nullptr) {
                    listed->length = 0;
                    listed->start = nullptr;
                }
                munmap(pages, length);
            }};
}

bool wasCut(const std::byte* start) {
    return std::ranges::any_of(mappings,
                               [&](const Mapping& each) { return each.start == start && each.wasCut; });
}

void surviveCutFiles() {
    struct sigaction action {};
    action.sa_sigaction = onBusError;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGBUS, &action, nullptr);
}

}  // namespace dragoman
