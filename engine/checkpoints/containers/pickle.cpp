#include "engine/checkpoints/containers/pickle.h"

#include <algorithm>
#include <utility>

namespace dragoman {
namespace {

using Kind = Pickled::Kind;

// A vocabulary with the count of each word of its corpus fits these.
constexpr std::uint64_t maxPickleBytes = 64'000'000;
constexpr std::size_t maxObjects = 4'000'000;
constexpr std::size_t maxOpcodes = 4 * maxObjects;
constexpr std::size_t maxGlobalBytes = 100;
constexpr std::size_t maxArguments = 16;
constexpr std::uint64_t pickleBlockBytes = 4096;

enum Opcode : std::uint8_t {
    Mark = 0x28,
    EmptyTuple = 0x29,
    Stop = 0x2E,
    Pop = 0x30,
    PopMark = 0x31,
    BinBytes = 0x42,
    ShortBinBytes = 0x43,
    BinFloat = 0x47,
    BinInt = 0x4A,
    BinInt1 = 0x4B,
    BinInt2 = 0x4D,
    None = 0x4E,
    BinPersId = 0x51,
    Reduce = 0x52,
    BinString = 0x54,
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
    NewObj = 0x81,
    Tuple1 = 0x85,
    Tuple2 = 0x86,
    Tuple3 = 0x87,
    NewTrue = 0x88,
    NewFalse = 0x89,
    Long1 = 0x8A,
    Long4 = 0x8B,
    ShortBinUnicode = 0x8C,
    EmptySet = 0x8F,
    AddItems = 0x90,
    FrozenSet = 0x91,
    NewObjEx = 0x92,
    StackGlobal = 0x93,
    Memoize = 0x94,
    Frame = 0x95,
};

}  // namespace

const Pickled& Pickled::operator[](std::string_view key) const {
    static const Pickled none;
    const Pickled* holder = kind == Kind::Object ? state : this;
    if (holder == nullptr || holder->kind != Kind::Dictionary) return none;
    for (std::size_t i = holder->items.size(); i > 0; i -= 2)
        if (holder->items[i - 2]->text == key) return *holder->items[i - 1];
    return none;
}

const Pickled& PickleReader::next() {
    stack_.clear();
    marks_.clear();
    memo_.clear();
    for (std::size_t count = 0; count < maxOpcodes; ++count) {
        const auto opcode = static_cast<std::uint8_t>(takeUnsigned(1));
        if (opcode == Stop) return *top();
        if (!readReference(opcode) && !readString(opcode) && !readNumber(opcode) && !readContainer(opcode) &&
            !readObject(opcode))
            fail(fmt::format("it uses opcode 0x{:02X}, which weights do not need", opcode));
    }
    fail("it is too long");
}

bool PickleReader::readNumber(std::uint8_t opcode) {
    const auto pushInteger = [this](std::uint64_t value, Kind kind = Kind::Integer) {
        push({.kind = kind, .integer = static_cast<std::int64_t>(value)});
    };
    switch (opcode) {
        case Proto:
        case Frame:
            take(opcode == Proto ? 1 : 8);
            break;
        case None:
            push({});
            break;
        case NewTrue:
        case NewFalse:
            pushInteger(opcode == NewTrue ? 1 : 0, Kind::Boolean);
            break;
        case BinInt1:
        case BinInt2:
            pushInteger(takeUnsigned(opcode == BinInt1 ? 1 : 2));
            break;
        case BinInt:
            pushInteger(static_cast<std::int32_t>(takeUnsigned(4)));
            break;
        case BinFloat:
            pushInteger(__builtin_bswap64(takeUnsigned(8)), Kind::Float);
            break;
        case Long1:
        case Long4: {
            const std::uint64_t size = takeUnsigned(opcode == Long1 ? 1 : 4);
            const std::uint64_t unusedBits = 64 - 8 * size;
            if (size == 0 || size > 8)
                push({.text = take(size)});
            else
                pushInteger(static_cast<std::int64_t>(takeUnsigned(static_cast<int>(size)) << unusedBits) >>
                            unusedBits);
            break;
        }
        default:
            return false;
    }
    return true;
}

bool PickleReader::readString(std::uint8_t opcode) {
    const bool isLong = opcode == BinUnicode || opcode == BinString || opcode == BinBytes;
    if (!isLong && opcode != ShortBinUnicode && opcode != ShortBinString && opcode != ShortBinBytes)
        return false;
    push({.kind = Kind::String, .text = take(takeUnsigned(isLong ? 4 : 1))});
    return true;
}

bool PickleReader::readContainer(std::uint8_t opcode) {
    switch (opcode) {
        case Mark:
            if (marks_.size() == maxObjects) fail("it is too deep");
            marks_.push_back(stack_.size());
            break;
        case Pop:
        case PopMark:
            opcode == Pop ? pop(1) : popToMark();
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
        case FrozenSet:
            push({.kind = Kind::Tuple, .items = popToMark()});
            break;
        case EmptyList:
        case EmptySet:
            push({.kind = Kind::List});
            break;
        case Append:
        case Appends:
        case AddItems:
            extend(Kind::List, opcode == Append ? pop(1) : popToMark());
            break;
        case EmptyDict:
            push({.kind = Kind::Dictionary});
            break;
        case SetItem:
        case SetItems:
            extend(Kind::Dictionary, opcode == SetItem ? pop(2) : popToMark());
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
            remember(takeUnsigned(opcode == BinPut ? 1 : 4));
            break;
        case Memoize:
            remember(memo_.size());
            break;
        case BinGet:
        case LongBinGet: {
            const std::uint64_t index = takeUnsigned(opcode == BinGet ? 1 : 4);
            if (index >= memo_.size() || memo_[index] == nullptr)
                fail("it refers to an object that it never stored");
            stack_.push_back(memo_[index]);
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
        default:
            return false;
    }
    return true;
}

bool PickleReader::readObject(std::uint8_t opcode) {
    if (opcode == Build) {
        const Pickled* state = pop(1).front();
        top()->state = state;
        return true;
    }
    if (opcode != Reduce && opcode != NewObj && opcode != NewObjEx) return false;
    const auto operands = pop(opcode == NewObjEx ? 3 : 2);
    // Many objects can share one name or tuple, so only short ones are copied.
    const std::string callee = operands[0]->kind == Kind::Global ? operands[0]->text : "";
    const auto& arguments = expect(operands[1], Kind::Tuple).items;
    if (callee == "collections OrderedDict" || callee == "collections defaultdict")
        push({.kind = Kind::Dictionary});
    else
        push({.kind = Kind::Object,
              .text = callee,
              .items = {arguments.begin(),
                        arguments.begin() + std::min<std::ptrdiff_t>(std::ssize(arguments), maxArguments)}});
    return true;
}

const Pickled& PickleReader::expect(const Pickled* object, Kind kind, std::size_t minItems) const {
    if (object->kind != kind || object->items.size() < minItems) fail("it is not a dictionary of tensors");
    return *object;
}

std::string PickleReader::take(std::uint64_t count) {
    if (count > bytes_.size - position_)
        throw FileError(bytes_.file, "is truncated inside its list of tensors");
    if (position_ + count > maxPickleBytes) fail("it is too long");
    if (const std::size_t left = buffer_.size() - buffered_; left < count) {
        const std::uint64_t start = position_ + left;
        buffer_ = buffer_.substr(std::exchange(buffered_, 0)) +
                  bytes_.part(start, bytes_.size - start).start(std::max(count - left, pickleBlockBytes));
    }
    position_ += count;
    return buffer_.substr(std::exchange(buffered_, buffered_ + count), count);
}

std::uint64_t PickleReader::takeUnsigned(int bytes) {
    std::uint64_t value = 0;
    int shift = 0;
    for (const unsigned char byte : take(bytes))
        value |= std::uint64_t{byte} << std::exchange(shift, shift + 8);
    return value;
}

std::string PickleReader::takeLine() {
    std::string line;
    for (std::string next; (next = take(1)) != "\n"; line += next)
        if (line.size() > maxNameBytes) fail("a name is too long");
    return line;
}

void PickleReader::push(Pickled object) {
    // These hold copies, and so can take several times the memory that their bytes do.
    weight_ += object.kind == Kind::Object || object.kind == Kind::Global ? 5 : 1;
    if (weight_ > maxObjects) fail("it has too many objects");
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
    // It is a container of some class of its own, which no model needs.
    if (top()->kind == Kind::Object) return;
    expect(top(), kind);
    if (kind == Kind::Dictionary && items.size() % 2 != 0) fail("a key has no value");
    top()->items.insert(top()->items.end(), items.begin(), items.end());
}

void PickleReader::pushGlobal(const std::string& module, const std::string& name) {
    push({.kind = Kind::Global,
          .text = module.substr(0, maxGlobalBytes) + " " + name.substr(0, maxGlobalBytes)});
}

void PickleReader::remember(std::uint64_t index) {
    if (index > maxObjects) fail("it has too many objects");
    if (index >= memo_.size()) memo_.resize(index + 1);
    memo_[index] = top();
}

void PickleReader::fail(const std::string& reason) const {
    throw FileError(bytes_.file, "cannot be read as PyTorch weights: {}", reason);
}

}  // namespace dragoman
