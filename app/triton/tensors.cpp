#include "app/triton/tensors.h"

#include <cstring>

#include "engine/remote/tensor_names.h"
#include "platform/files.h"

namespace dragoman::triton {
namespace {

// Each element of a tensor of text is its length, and then its bytes.
using Length = std::uint32_t;

std::vector<std::string> elementsOf(std::string_view bytes, const Shape& shape, const char* name) {
    std::vector<std::string> elements;
    while (!bytes.empty()) {
        Length length = 0;
        if (bytes.size() >= sizeof length) std::memcpy(&length, bytes.data(), sizeof length);
        if (bytes.size() < sizeof length + length)
            throw BadInput(
                fmt::format("element {} of {} is shorter than its length says", elements.size() + 1, name));
        elements.emplace_back(bytes.substr(sizeof length, length));
        bytes.remove_prefix(sizeof length + length);
    }
    if (static_cast<double>(elements.size()) !=
        std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies()))
        throw BadInput(
            fmt::format("{} has {} elements, which is not what its shape says", name, elements.size()));
    return elements;
}

/// `room` is what is left of the request's limit.
std::vector<std::string> textsOf(api::Input* input, Shape& shape, std::uint64_t& room) {
    const char* name = nullptr;
    api::DataType type = api::DataType::Bytes;
    const std::int64_t* sizes = nullptr;
    std::uint32_t rank = 0;
    std::uint64_t size = 0;
    std::uint32_t buffers = 0;
    check(api::TRITONBACKEND_InputProperties(input, &name, &type, &sizes, &rank, &size, &buffers));
    if (type != api::DataType::Bytes) throw BadInput(fmt::format("{} must be of the type BYTES", name));
    if (size > room) throw BadInput("the request is over the limit of " + formatBytes(maxRequestBytes));
    room -= size;
    shape.assign(sizes, sizes + rank);
    std::string bytes;
    for (std::uint32_t i = 0; i < buffers; ++i) {
        const void* buffer = nullptr;
        api::Memory memory = api::Memory::Cpu;
        std::int64_t device = 0;
        check(api::TRITONBACKEND_InputBuffer(input, i, &buffer, &size, &memory, &device));
        if (memory == api::Memory::Gpu) throw BadInput(fmt::format("{} must not be in a GPU's memory", name));
        bytes.append(static_cast<const char*>(buffer), size);
    }
    return elementsOf(bytes, shape, name);
}

NamedValues parametersOf(api::Request* request) {
    NamedValues values;
    std::uint32_t count = 0;
    check(api::TRITONBACKEND_RequestParameterCount(request, &count));
    for (std::uint32_t i = 0; i < count; ++i) {
        const char* key = nullptr;
        api::ParameterType type = api::ParameterType::String;
        const void* value = nullptr;
        check(api::TRITONBACKEND_RequestParameter(request, i, &key, &type, &value));
        // Triton hands on some of its own.
        if (const std::string_view name = key;
            name.starts_with("binary_data") || name.starts_with("triton_") || name == "stream")
            continue;
        switch (type) {
            case api::ParameterType::String:
                values[key] = static_cast<const char*>(value);
                break;
            case api::ParameterType::Int:
                values[key] = std::to_string(*static_cast<const std::int64_t*>(value));
                break;
            case api::ParameterType::Bool:
                values[key] = *static_cast<const bool*>(value) ? "true" : "false";
                break;
            case api::ParameterType::Double:
                values[key] = fmt::format("{}", *static_cast<const double*>(value));
                break;
        }
    }
    return values;
}

template <class Number>
void append(std::string& bytes, Number number) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

}  // namespace

void check(api::Error* error) {
    if (error == nullptr) return;
    const std::unique_ptr<api::Error, void (*)(api::Error*)> owned(error, api::TRITONSERVER_ErrorDelete);
    throw Error("{}", api::TRITONSERVER_ErrorMessage(error));
}

void log(api::Level level, const std::string& message) {
    if (api::Error* error = api::TRITONSERVER_LogMessage(level, "dragoman", 0, message.c_str()))
        api::TRITONSERVER_ErrorDelete(error);
}

void logIfFailed(api::Error* error) try { check(error); } catch (const Error& failure) {
    log(api::Level::Failure, failure.what());
}

api::Error* errorOf(const std::exception_ptr& failure) try {
    if (failure) std::rethrow_exception(failure);
    return nullptr;
} catch (const BadInput& error) {
    return api::TRITONSERVER_ErrorNew(api::Code::InvalidArgument, error.what());
} catch (const NoRoute& error) {
    return api::TRITONSERVER_ErrorNew(api::Code::InvalidArgument, error.what());
} catch (const Cancelled& error) {
    return api::TRITONSERVER_ErrorNew(api::Code::Cancelled, error.what());
} catch (const DeviceFailure& error) {
    return api::TRITONSERVER_ErrorNew(api::Code::Unavailable, error.what());
} catch (const std::exception& error) {
    return api::TRITONSERVER_ErrorNew(api::Code::Internal, messageOf(error).c_str());
}

TextRequest readRequest(api::Request* request, Shape& shape) {
    api::Input* input = nullptr;
    check(api::TRITONBACKEND_RequestInput(request, tensors::textInput, &input));
    std::uint64_t room = maxRequestBytes;
    std::vector<std::string> texts = textsOf(input, shape, room);
    NamedValues parameters = parametersOf(request);
    std::uint64_t bytes = 0;
    for (const auto& [key, value] : parameters) bytes += key.size() + value.size();
    if (texts.size() > tensors::maxBatchSize || bytes > room)
        throw BadInput(fmt::format("the request is over the limit of {} texts or {}", tensors::maxBatchSize,
                                   formatBytes(maxRequestBytes)));
    std::vector<Row> rows;
    rows.reserve(texts.size());
    for (std::string& text : texts) rows.push_back({std::move(text)});
    for (const char* name : tensors::optionalInputs) {
        if (api::Error* absent = api::TRITONBACKEND_RequestInput(request, name, &input)) {
            api::TRITONSERVER_ErrorDelete(absent);
            continue;
        }
        Shape own;
        std::vector<std::string> values = textsOf(input, own, room);
        if (values.size() != rows.size())
            throw BadInput(fmt::format("{} must have one element for each text", name));
        for (std::size_t i = 0; i < rows.size(); ++i)
            if (!values[i].empty()) rows[i].values[name] = std::move(values[i]);
    }
    return {std::move(rows), std::move(parameters)};
}

void addOutputs(api::Response* response, api::Request* request, const Shape& shape,
                const std::vector<Answer>& answers) {
    std::uint32_t count = 0;
    check(api::TRITONBACKEND_RequestOutputCount(request, &count));
    for (std::uint32_t i = 0; i < count; ++i) {
        const char* name = nullptr;
        check(api::TRITONBACKEND_RequestOutputName(request, i, &name));
        const bool isScore = std::string_view(name) == tensors::score;
        std::string bytes;
        for (const Answer& answer : answers) {
            const std::string& text = std::string_view(name) == tensors::flags ? answer.flags : answer.text;
            isScore ? append(bytes, answer.score) : append(bytes, static_cast<Length>(text.size()));
            if (!isScore) bytes += text;
        }
        api::Output* output = nullptr;
        check(api::TRITONBACKEND_ResponseOutput(response, &output, name,
                                                isScore ? api::DataType::Fp32 : api::DataType::Bytes,
                                                shape.data(), static_cast<std::uint32_t>(shape.size())));
        void* buffer = nullptr;
        api::Memory memory = api::Memory::Cpu;
        std::int64_t device = 0;
        check(api::TRITONBACKEND_OutputBuffer(output, &buffer, bytes.size(), &memory, &device));
        if (memory == api::Memory::Gpu) throw BadInput(fmt::format("{} must not be in a GPU's memory", name));
        std::ranges::copy(bytes, static_cast<char*>(buffer));
    }
}

void completeConfig(Json& config) {
    const Json inputs = config.value("input", Json::array());
    if (inputs.empty() && config.value("max_batch_size", 0) == 0)
        config["max_batch_size"] = tensors::maxBatchSize;
    const Json dims = inputs.empty() ? Json::array({1}) : inputs[0].at("dims");
    const auto add = [&](const char* side, const char* name, const char* type, bool isOptional = false) {
        Json& all = config[side];
        if (std::ranges::any_of(all, [&](const Json& each) { return each.at("name") == name; })) return;
        all.push_back({{"name", name}, {"data_type", type}, {"dims", dims}});
        if (isOptional) all.back()["optional"] = true;
    };
    add("input", tensors::textInput, "TYPE_STRING");
    for (const char* name : tensors::optionalInputs) add("input", name, "TYPE_STRING", true);
    add("output", tensors::textOutput, "TYPE_STRING");
    add("output", tensors::score, "TYPE_FP32");
    add("output", tensors::flags, "TYPE_STRING");
}

}  // namespace dragoman::triton
