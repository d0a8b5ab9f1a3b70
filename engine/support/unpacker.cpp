#include "engine/support/unpacker.h"

#include <zlib.h>
#include <zstd.h>
#include <utility>

#include "platform/error.h"

namespace dragoman {

class Unpacker::Codec {
public:
    Codec() = default;
    Codec(const Codec&) = delete;
    Codec& operator=(const Codec&) = delete;
    virtual ~Codec() = default;

    /// Consumes some of `input`, and returns how much of `output` it filled. Negative if the data is damaged.
    virtual std::ptrdiff_t run(std::string_view& input, std::string& output) = 0;

    bool isAtEnd = false;  // of a stream, which another may follow
};

namespace {

constexpr std::size_t blockBytes = 1 << 18;

class Gzip final : public Unpacker::Codec {
public:
    Gzip() {
        constexpr int gzipWindow = 16 + MAX_WBITS;
        if (inflateInit2(&stream_, gzipWindow) != Z_OK) throw std::bad_alloc();
    }
    ~Gzip() override { inflateEnd(&stream_); }

    std::ptrdiff_t run(std::string_view& input, std::string& output) override {
        if (isAtEnd) inflateReset(&stream_);
        stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(input.data()));
        stream_.avail_in = static_cast<uInt>(input.size());
        stream_.next_out = reinterpret_cast<Bytef*>(output.data());
        stream_.avail_out = static_cast<uInt>(output.size());
        const int status = inflate(&stream_, Z_NO_FLUSH);
        input.remove_prefix(input.size() - stream_.avail_in);
        isAtEnd = status == Z_STREAM_END;
        return isAtEnd || status == Z_OK || status == Z_BUF_ERROR ? std::ssize(output) - stream_.avail_out
                                                                  : -1;
    }

private:
    z_stream stream_{};
};

class Zstd final : public Unpacker::Codec {
public:
    std::ptrdiff_t run(std::string_view& input, std::string& output) override {
        if (!context_) throw std::bad_alloc();
        ZSTD_inBuffer from{input.data(), input.size(), 0};
        ZSTD_outBuffer to{output.data(), output.size(), 0};
        const std::size_t status = ZSTD_decompressStream(context_.get(), &to, &from);
        input.remove_prefix(from.pos);
        isAtEnd = status == 0;
        return ZSTD_isError(status) != 0 ? -1 : static_cast<std::ptrdiff_t>(to.pos);
    }

private:
    std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

}  // namespace

Unpacker::Unpacker(const fs::path& path) : file_(path) {
    refill();
    if (unread_.starts_with("\x1F\x8B\x08")) codec_ = std::make_unique<Gzip>();
    if (unread_.starts_with("\x28\xB5\x2F\xFD")) codec_ = std::make_unique<Zstd>();
    if (codec_) output_.resize(blockBytes);
}

Unpacker::~Unpacker() = default;

double Unpacker::fraction() const {
    return static_cast<double>(offset_) / static_cast<double>(std::max<std::uint64_t>(file_.size(), 1));
}

void Unpacker::refill() {
    input_.resize(std::min<std::uint64_t>(blockBytes, std::max(file_.size(), offset_) - offset_));
    file_.read(std::exchange(offset_, offset_ + input_.size()), std::as_writable_bytes(std::span(input_)));
    unread_ = input_;
}

std::string_view Unpacker::next() {
    while (true) {
        if (unread_.empty()) refill();
        if (!codec_) return std::exchange(unread_, {});
        const bool ranOut = unread_.empty();
        if (ranOut && codec_->isAtEnd) return {};
        const std::ptrdiff_t count = codec_->run(unread_, output_);
        if (count < 0) throw FileError(file_.path(), "is damaged: it cannot be decompressed");
        if (count > 0) return std::string_view(output_).substr(0, count);
        if (ranOut && !codec_->isAtEnd) throw FileError(file_.path(), "is truncated");
    }
}

std::string readUnpacked(const fs::path& path, std::uint64_t maxBytes) {
    Unpacker unpacker(path);
    if (!unpacker.isCompressed()) return readFile(path, maxBytes);
    std::string content;
    for (std::string_view bytes = unpacker.next(); !bytes.empty(); bytes = unpacker.next()) {
        if (content.size() + bytes.size() > maxBytes)
            throw FileError(path, "unpacks to more than the limit of {}", formatBytes(maxBytes));
        content += bytes;
    }
    return content;
}

}  // namespace dragoman
