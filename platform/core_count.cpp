#include "platform/core_count.h"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <set>
#include <string>

namespace dragoman {
namespace {

namespace fs = std::filesystem;
constexpr double unlimited = std::numeric_limits<int>::max();
// Of the fastest core's capacity. A slower one would hold up every op that it has a share of.
constexpr double minCapacityShare = 0.6;

/// The file holds numbers and ranges, such as 0-3,8.
bool isListedIn(const fs::path& file, int cpu) {
    std::ifstream list(file);
    for (int first = 0; list >> first; list.ignore()) {
        int last = first;
        if (list.peek() == '-') list.ignore() >> last;
        if (cpu >= first && cpu <= last) return true;
    }
    return false;
}

/// Intel's hybrid processors list their efficiency cores, and ARM's give each core a capacity.
std::vector<int> fastCpus(std::vector<int> cpus, const fs::path& root) {
    const auto capacityOf = [&](int cpu) {
        if (isListedIn(root / "sys/devices/cpu_atom/cpus", cpu)) return 0.0;
        double capacity = 0;
        std::ifstream(root / "sys/devices/system/cpu" / ("cpu" + std::to_string(cpu)) / "cpu_capacity") >>
            capacity;
        return std::max(capacity, 1.0);
    };
    double highest = 0;
    for (const int cpu : cpus) highest = std::max(highest, capacityOf(cpu));
    std::erase_if(cpus, [&](int cpu) { return capacityOf(cpu) < minCapacityShare * highest; });
    return cpus;
}

int physicalCores(const std::vector<int>& cpus, const fs::path& root) {
    std::set<std::string> cores;
    for (const int cpu : cpus) {
        const std::string name = "cpu" + std::to_string(cpu);
        std::string siblings;
        std::ifstream(root / "sys/devices/system/cpu" / name / "topology/thread_siblings_list") >> siblings;
        cores.insert(siblings.empty() ? name : siblings);
    }
    return static_cast<int>(cores.size());
}

double quotaOf(const fs::path& group) {
    double quota = 0;
    double period = 0;
    if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
        std::ifstream(group / "cpu.cfs_quota_us") >> quota;
        std::ifstream(group / "cpu.cfs_period_us") >> period;
    }
    return quota > 0 && period > 0 ? quota / period : unlimited;
}

/// The tightest quota, in cores, on the process's cgroups (version 1 or 2) and their ancestors.
double cgroupQuota(const fs::path& root) {
    double quota = unlimited;
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const auto first = line.find(':');
        const auto second = line.find(':', first + 1);
        if (second == std::string::npos) continue;
        const std::string controllers = line.substr(first + 1, second - first - 1);
        if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
        fs::path group = root / "sys/fs/cgroup" / controllers;
        quota = std::min(quota, quotaOf(group));
        for (const fs::path& part : fs::path(line.substr(second + 1)).relative_path())
            quota = std::min(quota, quotaOf(group /= part));
    }
    return quota;
}

}  // namespace

int usableCores(const std::vector<int>& allowedCpus, const fs::path& root) {
    return std::max(1, std::min(physicalCores(fastCpus(allowedCpus, root), root),
                                static_cast<int>(std::round(cgroupQuota(root)))));
}

int usableCores() {
    cpu_set_t mask;
    std::vector<int> cpus;
    if (sched_getaffinity(0, sizeof mask, &mask) == 0)
        for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu)
            if (CPU_ISSET(cpu, &mask)) cpus.push_back(cpu);
    return usableCores(cpus, "/");
}

}  // namespace dragoman
