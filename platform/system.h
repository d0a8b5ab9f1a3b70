#pragma once

#include <chrono>
#include <filesystem>
#include <string>

namespace dragoman {

/// A program calls it first. A mapped file that is cut, or a file-size limit, is then an error with a cause,
/// and does not kill the process.
void prepareProcess();

/// The program, or the shared library, that holds this code.
std::filesystem::path programFile();
/// A plug-in or a helper of ours: beside this code, or where it is or would be installed.
std::filesystem::path privateFile(const std::string& name);
/// By the system's list of users.
std::filesystem::path accountHomeFolder();
std::string processorName();
/// Linux lets a process use the registers of AMX only once it has asked for them.
bool requestMatrixRegisters();

struct ArmExtensions {
    bool dotprod = false;
    bool i8mm = false;
};
/// Only the system may ask an ARM processor what it has.
ArmExtensions armExtensions();

/// As `text.find(part)`, and several times faster where the part's first byte is common.
std::size_t findBytes(std::string_view text, std::string_view part);

/// Holds back the signals that ask the process to end, also from the threads that start later.
class StopSignals {
public:
    StopSignals();

    /// `time` is less than a second.
    bool comeWithin(std::chrono::nanoseconds time) const;
};

}  // namespace dragoman
