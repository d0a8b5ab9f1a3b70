#pragma once

#include <cstdint>
#include <memory>

namespace dragoman {

/// The computer's memory in bytes, or the process's share of it where a cgroup sets one.
std::uint64_t usableMemory();

/// Says that the process is ours. In another program's, the heap is left alone.
void ownHeap();

/// Hands freed memory back to the system, if the heap is ours. The allocator would keep it in the heap of
/// each thread that used it.
void returnFreedMemory();

/// For a program that stays open all day, before its first thread. Otherwise threads that come and go start
/// ever more heaps, and each keeps up to 64 MB at its end that returnFreedMemory() cannot reach.
void keepHeapsSmall();

/// What the process has in memory now, mapped files included, once freed memory has been handed back.
std::uint64_t residentMemory();
/// The most that it has had at once.
std::uint64_t peakMemory();

/// Zeroed pages, each of which takes memory only once it is touched.
std::shared_ptr<std::byte> allocatePages(std::size_t bytes);

}  // namespace dragoman
