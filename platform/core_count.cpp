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
    return std::max(
        1, std::min(physicalCores(allowedCpus, root), static_cast<int>(std::round(cgroupQuota(root)))));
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
