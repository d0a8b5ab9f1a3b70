#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace dragoman {

/// A pickled object as inert data: a global is only a name, and a call is only its name and arguments.
struct Pickled {
    enum class Kind { Other, Integer, String, Tuple, List, Dictionary, Global, Call, Persistent };

    Kind kind = Kind::Other;
    std::int64_t integer = 0;
    std::string text;                   // a string, or "module name" of a global or call
    std::vector<const Pickled*> items;  // elements, arguments, or keys and values in turn
};

/// Reads the subset of the pickle format that PyTorch uses for weights. It runs nothing.
class PickleReader {
public:
    PickleReader(std::string bytes, std::filesystem::path origin);

    /// The next pickle in the bytes. It lives as long as the reader.
    const Pickled& next();
    std::size_t position() const { return position_; }

    /// Returns `object`, or throws if it is of another kind or has too few items.
    const Pickled& expect(const Pickled* object, Pickled::Kind kind, std::size_t minItems = 0) const;

private:
    bool readValue(std::uint8_t opcode);
    bool readContainer(std::uint8_t opcode);
    bool readReference(std::uint8_t opcode);

    std::string take(std::uint64_t count);
    std::uint64_t takeUnsigned(int bytes);
    std::string takeLine();
    void push(Pickled object);
    Pickled* top();
    std::vector<const Pickled*> pop(std::size_t count);
    std::vector<const Pickled*> popToMark();
    void extend(Pickled::Kind kind, const std::vector<const Pickled*>& items);
    void pushGlobal(const std::string& module, const std::string& name);
    [[noreturn]] void fail(const std::string& reason) const;

    std::string bytes_;
    std::filesystem::path origin_;
    std::size_t position_ = 0;
    std::deque<Pickled> objects_;
    std::vector<Pickled*> stack_;
    std::vector<std::size_t> marks_;
    std::map<std::uint64_t, Pickled*> memo_;
};

}  // namespace dragoman
