#pragma once

#include <deque>

#include "engine/checkpoints/stored_tensor.h"
#include "engine/support/json_file.h"

namespace dragoman {

/// A pickled object as inert data: a global is only a name, and an object is only a record of how it was to
/// be made. They may form cycles.
struct Pickled {
    enum class Kind {
        Other,
        Boolean,
        Integer,
        Float,
        String,
        Tuple,
        List,
        Dictionary,
        Global,
        Object,
        Persistent
    };

    Kind kind = Kind::Other;
    std::int64_t integer = 0;           // or a float's bits
    std::string text;                   // a string, or "module name" of a global or of an object's class
    std::vector<const Pickled*> items;  // elements, arguments, or keys and values in turn
    const Pickled* state = nullptr;     // of an object

    /// An entry of a dictionary, or an attribute of an object. One of kind Other if there is none.
    const Pickled& operator[](std::string_view key) const;
    explicit operator bool() const { return kind != Kind::Other; }
};

/// Reads pickles of protocol 2 and later. It runs nothing.
class PickleReader {
public:
    explicit PickleReader(Storage bytes) : bytes_(std::move(bytes)) {}

    /// The next pickle in the bytes. It lives as long as the reader.
    const Pickled& next();
    std::uint64_t position() const { return position_; }
    /// All that it has read.
    const std::deque<Pickled>& objects() const { return objects_; }

    /// Returns `object`, or throws if it is of another kind or has too few items.
    const Pickled& expect(const Pickled* object, Pickled::Kind kind, std::size_t minItems = 0) const;
    [[noreturn]] void fail(const std::string& reason) const;

private:
    bool readNumber(std::uint8_t opcode);
    bool readString(std::uint8_t opcode);
    bool readContainer(std::uint8_t opcode);
    bool readReference(std::uint8_t opcode);
    bool readObject(std::uint8_t opcode);

    std::string take(std::uint64_t count);
    std::uint64_t takeUnsigned(int bytes);
    std::string takeLine();
    void push(Pickled object);
    Pickled* top();
    std::vector<const Pickled*> pop(std::size_t count);
    std::vector<const Pickled*> popToMark();
    void extend(Pickled::Kind kind, const std::vector<const Pickled*>& items);
    void pushGlobal(const std::string& module, const std::string& name);
    void remember(std::uint64_t index);

    Storage bytes_;
    std::uint64_t position_ = 0;
    std::string buffer_;
    std::size_t buffered_ = 0;  // the bytes of it that have been taken
    std::deque<Pickled> objects_;
    std::size_t weight_ = 0;  // of those, against the limit
    std::vector<Pickled*> stack_;
    std::vector<std::size_t> marks_;
    std::vector<Pickled*> memo_;
};

/// Options that were saved as a dictionary, an argparse Namespace or an OmegaConf container. Anything else in
/// them becomes null. Errors name `origin`.
JsonFile optionsIn(const Pickled& object, const std::filesystem::path& origin);

}  // namespace dragoman
