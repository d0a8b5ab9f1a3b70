#pragma once

#include <fstream>
#include <string>

namespace dragoman {

/// Such as "580.65", or blank. It is inline because the GPU plug-in links nothing of the program's.
inline std::string nvidiaDriverRelease() {
    std::string release;
    std::ifstream("/sys/module/nvidia/version") >> release;
    return release;
}

}  // namespace dragoman
