#include "engine/checkpoints/containers/pickle.h"

#include <algorithm>
#include <array>
#include <utility>

#include "platform/error.h"

namespace dragoman {
namespace {

using Kind = Pickled::Kind;

constexpr std::size_t maxOpcodes = 2'000'000;
constexpr std::size_t maxGlobalBytes = 100;

enum Opcode : std::uint8_t {
    Mark = 0x28,
    EmptyTuple = 0x29,
    Stop = 0x2E,
    BinFloat = 0x47,
    BinInt = 0x4A,
    BinInt1 = 0x4B,
    BinInt2 = 0x4D,
    None = 0x4E,
    BinPersId = 0x51,
    Reduce = 0x52,
    ShortBinString = 0x55,
    BinUnicode = 0x58,
    EmptyList = 0x5D,
    Append = 0x61,
    Build = 0x62,
    Global = 0x63,
    Appends = 0x65,
    BinGet = 0x68,
    LongBinGet = 0x6A,
    BinPut = 0x71,
    LongBinPut = 0x72,
    SetItem = 0x73,
    Tuple = 0x74,
    SetItems = 0x75,
    EmptyDict = 0x7D,
    Proto = 0x80,
    Tuple1 = 0x85,
    Tuple2 = 0x86,
    Tuple3 = 0x87,
    NewTrue = 0x88,
    NewFalse = 0x89,
    Long1 = 0x8A,
    ShortBinUnicode = 0x8C,
    StackGlobal = 0x93,
    Memoize = 0x94,
    Frame = 0x95,
};

bool isWeightsGlobal(const std::string& module, const std::string& name) {
    constexpr std::array rebuilders{"_rebuild_tensor_v2", "_rebuild_tensor", "_rebuild_parameter"};
    return (module == "collections" && name == "OrderedDict") ||
           (module == "torch" && name.ends_with("Storage")) ||
           (module == "torch._utils" && std::ranges::count(rebuilders, name) > 0);
}

}  // namespace

PickleReader::PickleReader(std::string bytes, std::filesystem::path origin)
    : bytes_(std::move(bytes)), origin_(std::move(origin)) {}

const Pickled& PickleReader::next() {
    stack_.clear();
    marks_.clear();
    memo_.clear();
    for (std::size_t count = 0; count < maxOpcodes; ++count) {
        const auto opcode = static_cast<std::uint8_t>(takeUnsigned(1));
        if (opcode == Stop) return *top();
        if (!readValue(opcode) && !readContainer(opcode) && !readReference(opcode))
            fail(fmt::format("it uses opcode 0x{:02X}, which weights do not need", opcode));
    }
    fail("it is too long");
}

bool PickleReader::readValue(std::uint8_t opcode) {
    const auto pushInteger = [this](std::uint64_t value) {
        push({.kind = Kind::Integer, .integer = static_cast<std::int64_t>(value)});
    };
    switch (opcode) {
        case Proto:
            take(1);
            break;
        case Frame:
            take(8);
            break;
        case None:
            push({});
            break;
        case NewTrue:
            pushInteger(1);
            break;
        case NewFalse:
            pushInteger(0);
            break;
        case BinInt1:
            pushInteger(takeUnsigned(1));
            break;
        case BinInt2:
            pushInteger(takeUnsigned(2));
            break;
        case BinInt:
            pushInteger(static_cast<std::int32_t>(takeUnsigned(4)));
            break;
        case BinFloat:
            push({.text = take(8)});
            break;
        case Long1: {
            const auto size = static_cast<int>(takeUnsigned(1));
            const int unusedBits = 64 - 8 * size;
            if (size == 0 || size > 8)
                push({.text = take(size)});
            else
                pushInteger(static_cast<std::int64_t>(takeUnsigned(size) << unusedBits) >> unusedBits);
            break;
        }
        case BinUnicode:
            push({.kind = Kind::String, .text = take(takeUnsigned(4))});
            break;
        case ShortBinString:
        case ShortBinUnicode:
            push({.kind = Kind::String, .text = take(takeUnsigned(1))});
            break;
        default:
            return false;
    }
    return true;
}

bool PickleReader::readContainer(std::uint8_t opcode) {
    switch (opcode) {
        case Mark:
            marks_.push_back(stack_.size());
            break;
        case EmptyTuple:
            push({.kind = Kind::Tuple});
            break;
        case Tuple1:
        case Tuple2:
        case Tuple3:
            push({.kind = Kind::Tuple, .items = pop(opcode - Tuple1 + 1)});
            break;
        case Tuple:
            push({.kind = Kind::Tuple, .items = popToMark()});
            break;
        case EmptyList:
            push({.kind = Kind::List});
            break;
        case Append:
            extend(Kind::List, pop(1));
            break;
        case Appends:
            extend(Kind::List, popToMark());
            break;
        case EmptyDict:
            push({.kind = Kind::Dictionary});
            break;
        case SetItem:
            extend(Kind::Dictionary, pop(2));
            break;
        case SetItems:
            extend(Kind::Dictionary, popToMark());
            break;
        case Build:
            pop(1);
            break;
        default:
            return false;
    }
    return true;
}

bool PickleReader::readReference(std::uint8_t opcode) {
    switch (opcode) {
        case BinPut:
        case LongBinPut:
            memo_[takeUnsigned(opcode == BinPut ? 1 : 4)] = top();
            break;
        case Memoize:
            memo_.emplace(memo_.size(), top());
            break;
        case BinGet:
        case LongBinGet: {
            const auto found = memo_.find(takeUnsigned(opcode == BinGet ? 1 : 4));
            if (found == memo_.end()) fail("it refers to an object that it never stored");
            stack_.push_back(found->second);
            break;
        }
        case Global: {
            const std::string module = takeLine();
            pushGlobal(module, takeLine());
            break;
        }
        case StackGlobal: {
            const auto names = pop(2);
            pushGlobal(expect(names[0], Kind::String).text, expect(names[1], Kind::String).text);
            break;
        }
        case BinPersId:
            push({.kind = Kind::Persistent, .items = pop(1)});
            break;
        case Reduce: {
            const auto operands = pop(2);
            const std::string& callee = expect(operands[0], Kind::Global).text;
            const auto& arguments = expect(operands[1], Kind::Tuple).items;
            if (arguments.size() > 8) fail("a call has too many arguments");
            push(callee == "collections OrderedDict"
                     ? Pickled{.kind = Kind::Dictionary}
                     : Pickled{.kind = Kind::Call, .text = callee, .items = arguments});
            break;
        }
        default:
            return false;
    }
    return true;
}

const Pickled& PickleReader::expect(const Pickled* object, Kind kind, std::size_t minItems) const {
    if (object->kind != kind || object->items.size() < minItems) fail("it is not a dictionary of tensors");
    return *object;
}

std::string PickleReader::take(std::uint64_t count) {
    if (count > bytes_.size() - position_)
        throw FileError(origin_, "is truncated inside its list of tensors");
    position_ += count;
    return bytes_.substr(position_ - count, count);
}

std::uint64_t PickleReader::takeUnsigned(int bytes) {
    std::uint64_t value = 0;
    int shift = 0;
    for (const unsigned char byte : take(bytes))
        value |= std::uint64_t{byte} << std::exchange(shift, shift + 8);
    return value;
}

std::string PickleReader::takeLine() {
    std::string line = take(bytes_.find('\n', position_) - position_);
    take(1);
    return line;
}

void PickleReader::push(Pickled object) {
    stack_.push_back(&objects_.emplace_back(std::move(object)));
}

Pickled* PickleReader::top() {
    if (stack_.empty()) fail("its stack is empty");
    return stack_.back();
}

std::vector<const Pickled*> PickleReader::pop(std::size_t count) {
    if (count > stack_.size()) fail("its stack is empty");
    std::vector<const Pickled*> items(stack_.end() - static_cast<std::ptrdiff_t>(count), stack_.end());
    stack_.resize(stack_.size() - count);
    return items;
}

std::vector<const Pickled*> PickleReader::popToMark() {
    if (marks_.empty() || marks_.back() > stack_.size()) fail("a mark is missing");
    const std::size_t count = stack_.size() - marks_.back();
    marks_.pop_back();
    return pop(count);
}

void PickleReader::extend(Kind kind, const std::vector<const Pickled*>& items) {
    expect(top(), kind);
    if (kind == Kind::Dictionary && items.size() % 2 != 0) fail("a key has no value");
    top()->items.insert(top()->items.end(), items.begin(), items.end());
}

void PickleReader::pushGlobal(const std::string& module, const std::string& name) {
    if (name.size() > maxGlobalBytes || !isWeightsGlobal(module, name))
        fail(fmt::format("it asks for {}.{}, and Dragoman reads only plain weights", printable(module),
                         printable(name)));
    push({.kind = Kind::Global, .text = module + " " + name});
}

void PickleReader::fail(const std::string& reason) const {
    throw FileError(origin_, "cannot be read as PyTorch weights: {}", reason);
}

}  // namespace dragoman
