#include "platform/memory.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>
#include <algorithm>
#include <atomic>
#include <filesystem>
#include <fstream>

namespace dragoman {
namespace {

std::atomic<bool> isHeapOurs = false;

}  // namespace

std::uint64_t usableMemory() {
    auto bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    const auto limitBy = [&](const std::filesystem::path& file) {
        if (std::uint64_t limit = 0; std::ifstream(file) >> limit) bytes = std::min(bytes, limit);
    };
    std::filesystem::path group = "/sys/fs/cgroup";
    limitBy(group / "memory/memory.limit_in_bytes");
    limitBy(group / "memory.max");
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);)
        if (line.starts_with("0::/"))
            for (const auto& part : std::filesystem::path(line.substr(4)))
                limitBy((group /= part) / "memory.max");
    return bytes;
}

void ownHeap() {
    isHeapOurs = true;
}

void returnFreedMemory() {
    if (isHeapOurs) malloc_trim(0);
}

void keepHeapsSmall() {
    constexpr int largeBytes = 4 << 20;
    ownHeap();
    mallopt(M_ARENA_MAX, 4);
    mallopt(M_MMAP_THRESHOLD, largeBytes);
    mallopt(M_TRIM_THRESHOLD, largeBytes);
}

std::uint64_t residentMemory() {
    malloc_trim(0);
    std::uint64_t size = 0;
    std::uint64_t pages = 0;
    std::ifstream("/proc/self/statm") >> size >> pages;
    return pages * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

std::uint64_t peakMemory() {
    std::ifstream status("/proc/self/status");
    std::uint64_t kilobytes = 0;
    for (std::string word; status >> word;)
        if (word == "VmHWM:") status >> kilobytes;
    return kilobytes * 1024;
}

std::shared_ptr<std::byte> allocatePages(std::size_t bytes) {
    void* pages =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();
    return {static_cast<std::byte*>(pages), [bytes](std::byte* start) { munmap(start, bytes); }};
}

}  // namespace dragoman
