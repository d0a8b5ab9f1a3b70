#include "platform/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <optional>
#include <system_error>
#include <utility>

#include "platform/error.h"

namespace dragoman {
namespace {

constexpr int millisecondsBetweenChecks = 20;
constexpr std::size_t maxComplaintBytes = 65536;

[[noreturn]] void fail(int code) {
    throw Error("cannot be read, since a program could not be run ({})",
                std::generic_category().message(code));
}

class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {
        if (number < 0) fail(errno);
    }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { close(); }

    int number() const { return number_; }
    void close() {
        if (number_ >= 0) ::close(std::exchange(number_, -1));
    }

private:
    int number_;
};

struct Pipe {
    Descriptor reader;
    Descriptor writer;
};

Pipe openPipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) fail(errno);
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

/// Leaves no process behind, whatever is thrown.
class Child {
public:
    explicit Child(pid_t id) : id_(id) {}
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child() {
        if (id_ == 0) return;
        kill(id_, SIGKILL);
        while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) continue;
    }

    /// Nothing while it runs. Where SIGCHLD is ignored the status is lost, and the output must tell.
    std::optional<bool> hasSucceeded() {
        int status = 0;
        if (waitpid(id_, &status, WNOHANG) == 0) return std::nullopt;
        id_ = 0;
        return status == 0;
    }

private:
    pid_t id_;
};

void fill(const Descriptor& file, std::size_t start, std::string_view bytes) {
    for (std::size_t done = 0; done < bytes.size();) {
        const ssize_t count =
            pwrite(file.number(), bytes.data() + done, bytes.size() - done, static_cast<off_t>(start + done));
        if (count < 0 && errno != EINTR) fail(errno);
        if (count > 0) done += count;
    }
}

/// Nothing if there is no such program.
std::optional<pid_t> spawn(std::vector<std::string>& command, const std::array<int, 3>& streams,
                           std::vector<std::string>& variables) {
    std::vector<char*> arguments(command.size() + 1);
    for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
    std::vector<char*> environment(variables.size());
    for (std::size_t i = 0; i < variables.size(); ++i) environment[i] = variables[i].data();
    for (char** each = environ; each != nullptr && *each != nullptr; ++each) environment.push_back(*each);
    environment.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    int code = posix_spawn_file_actions_init(&actions);
    if (code != 0) fail(code);
    for (int i = 0; i < 3 && code == 0; ++i) code = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    pid_t id = 0;
    if (code == 0)
        code = posix_spawnp(&id, arguments[0], &actions, nullptr, arguments.data(), environment.data());
    posix_spawn_file_actions_destroy(&actions);
    if (code == ENOENT) return std::nullopt;
    if (code != 0) fail(code);
    return id;
}

/// Adds what is waiting, unless `text` has over `maxBytes`. At the end, it takes `source` out of the poll.
void drain(pollfd& source, std::string& text, std::size_t maxBytes) {
    if (source.revents == 0) return;
    std::array<char, 65536> buffer;
    const ssize_t count = read(source.fd, buffer.data(), buffer.size());
    if (count > 0 && text.size() <= maxBytes) text.append(buffer.data(), count);
    if (count == 0 || (count < 0 && errno != EINTR)) source.fd = -1;
}

}  // namespace

ChildResult runChild(std::vector<std::string> command, ChildInput input, const ChildLimits& limits,
                     const std::stop_token& stop, std::vector<std::string> variables) {
    using End = ChildResult::End;
    // A file in memory: unlike a pipe it cannot raise SIGPIPE.
    const Descriptor file(memfd_create("input", MFD_CLOEXEC));
    fill(file, input.header.size(), input.body);
    fill(file, 0, std::exchange(input.header, {}));
    Pipe output = openPipe();
    Pipe complaints = openPipe();
    const auto id =
        spawn(command, {file.number(), output.writer.number(), complaints.writer.number()}, variables);
    if (!id) return {End::NotInstalled};
    Child child(*id);
    output.writer.close();
    complaints.writer.close();
    const rlimit memory{limits.memoryBytes, limits.memoryBytes};
    if (limits.memoryBytes > 0) prlimit(*id, RLIMIT_AS, &memory, nullptr);

    ChildResult result;
    // Room that is not written to takes no memory, and growing would copy.
    result.output.reserve(std::min(2 * input.body.size(), limits.outputBytes));
    std::array<pollfd, 2> sources{{{output.reader.number(), POLLIN}, {complaints.reader.number(), POLLIN}}};
    const auto deadline = std::chrono::steady_clock::now() + limits.time;
    while (!stop.stop_requested()) {
        if (std::chrono::steady_clock::now() > deadline) return {End::TooSlow};
        const bool isSilent = sources[0].fd < 0 && sources[1].fd < 0;
        if (const auto succeeded = isSilent ? child.hasSucceeded() : std::nullopt) {
            result.end = *succeeded ? End::Succeeded : End::Failed;
            return result;
        }
        if (poll(sources.data(), sources.size(), isSilent ? 1 : millisecondsBetweenChecks) <= 0) continue;
        drain(sources[0], result.output, limits.outputBytes);
        drain(sources[1], result.complaints, maxComplaintBytes);
        if (result.output.size() > limits.outputBytes) return {End::TooMuchOutput};
    }
    return {End::Stopped};
}

}  // namespace dragoman
