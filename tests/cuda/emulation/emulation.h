#pragma once

#include <set>
#include <string>
#include <thread>
#include <vector>

namespace emulation {

struct Card {
    int capability = 86;
    std::size_t memory = 4'000'000'000;
};

/// The computer that is emulated, and what is to go wrong with it. Events are numbered as in Counts, and 0 is
/// never. A program that does not set it gets it from DRAGOMAN_EMULATION, such as "cards=2 driver=12040".
struct Machine {
    int driver = 13000;
    bool hasBlas = true;
    std::vector<Card> cards{Card{}};
    bool reversed = false;       // the order in which blocks, warps and lanes run
    std::string skippedBarrier;  // as barriers() names it
    float productError = 0;      // a share that is added to each of cuBLAS's results

    bool isSlow = false;  // no kernel ends while the host only polls

    /// The next wait for kernels lasts until this many streams have some, as it might on a slow card.
    int gatheredStreams = 0;

    long spoiltCaptures = 0;  // from the first on
    long failingAllocation = 0;
    int failingCard = 0;      // for the next two: at the first event on it from that number on
    long refusedLaunch = 0;   // the call reports it
    long faultingKernel = 0;  // a later call reports it, and the card is lost
};

struct Counts {
    long allocations = 0;  // of any kind: memory, streams, events, graphs and cuBLAS handles
    long launches = 0;     // calls that queue a kernel, a product or a graph
    long graphLaunches = 0;
    std::set<std::thread::id> graphThreads;  // that made those
    long captures = 0;
    long copies = 0;
    long uploadedBytes = 0;
    long waits = 0;
    long blockingWaits = 0;  // among those, in which the thread sleeps
    long kernels = 0;        // that ran, with products
    long productRows = 0;    // of the inputs of those products
};

/// No other thread may be using the emulation while these are.
Machine& machine();
Counts& counts();
/// Starts again with a sound machine and no counts.
void reset();

std::size_t bytesInUse(int card);
/// The file and line of each barrier that a kernel has reached.
std::set<std::string> barriers();
/// The rules that the plug-in has broken. Injected faults are not among them.
std::vector<std::string> misuses();

// For the hooks that the plug-in is linked with.
void checkAccess(const void* start, std::size_t size);
[[noreturn]] void faultInKernel(int error, const char* what);

}  // namespace emulation
