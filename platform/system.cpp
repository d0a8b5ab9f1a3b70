#include "platform/system.h"

#include <dlfcn.h>
#include <link.h>
#include <pwd.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>

#include "platform/mapped_file.h"
#include "platform/memory.h"

namespace dragoman {
namespace {

sigset_t stopSignals() {
    sigset_t set{};
    sigemptyset(&set);
    sigaddset(&set, SIGTERM);
    sigaddset(&set, SIGINT);
    return set;
}

}  // namespace

void prepareProcess() {
    std::signal(SIGXFSZ, SIG_IGN);
    surviveCutFiles();
    ownHeap();
}

fs::path programFile() {
    std::error_code unknown;
    Dl_info symbol{};
    link_map* object = nullptr;
    dladdr1(reinterpret_cast<void*>(&stopSignals), &symbol, reinterpret_cast<void**>(&object),
            RTLD_DL_LINKMAP);
    // The main program has no name there.
    return object != nullptr && object->l_name[0] != '\0' ? fs::canonical(object->l_name, unknown)
                                                          : fs::read_symlink("/proc/self/exe", unknown);
}

fs::path privateFile(const std::string& name) {
    std::error_code unknown;
    const fs::path folder = programFile().parent_path();
    const fs::path beside = folder / name;
    // Debian keeps libraries in a folder for each architecture, under lib.
    const fs::path prefix =
        folder.parent_path().filename() == "lib" ? folder.parent_path().parent_path() : folder.parent_path();
    const fs::path installed = prefix / "lib/dragoman" / name;
    const bool isInstalled =
        fs::exists(prefix / "share/doc/dragoman", unknown) || fs::exists(installed, unknown);
    return isInstalled && !fs::exists(beside, unknown) ? installed : beside;
}

fs::path accountHomeFolder() {
    const passwd* user = getpwuid(getuid());
    return user != nullptr ? user->pw_dir : "";
}

std::string processorName() {
    std::ifstream file("/proc/cpuinfo");
    for (std::string line; std::getline(file, line);)
        if (const auto colon = line.find(": "); line.starts_with("model name") && colon != std::string::npos)
            return line.substr(colon + 2);
    return "Processor";
}

bool requestMatrixRegisters() {
#ifdef __x86_64__
    constexpr int requestPermission = 0x1023;
    constexpr int tileData = 18;
    return syscall(SYS_arch_prctl, requestPermission, tileData) == 0;
#else
    return false;
#endif
}

ArmExtensions armExtensions() {
#ifdef __aarch64__
    return {(getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0, (getauxval(AT_HWCAP2) & HWCAP2_I8MM) != 0};
#else
    return {};
#endif
}

std::size_t findBytes(std::string_view text, std::string_view part) {
    const auto* found = static_cast<const char*>(memmem(text.data(), text.size(), part.data(), part.size()));
    return found != nullptr ? found - text.data() : std::string_view::npos;
}

StopSignals::StopSignals() {
    const sigset_t set = stopSignals();
    pthread_sigmask(SIG_BLOCK, &set, nullptr);
}

bool StopSignals::comeWithin(std::chrono::nanoseconds time) const {
    const sigset_t set = stopSignals();
    const timespec wait{0, time.count()};
    return sigtimedwait(&set, nullptr, &wait) > 0;
}

}  // namespace dragoman
