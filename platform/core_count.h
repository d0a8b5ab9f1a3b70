#pragma once

#include <filesystem>
#include <vector>

namespace dragoman {

/// The physical cores that this process may use, within its affinity mask and its cgroup's CPU quota. Of a
/// hybrid processor, only the fast ones count.
int usableCores();

/// The same for the given logical CPUs, reading `proc` and `sys` under `root`.
int usableCores(const std::vector<int>& allowedCpus, const std::filesystem::path& root);

}  // namespace dragoman
