#pragma once

#include <cstddef>
#include <cstdint>

// What we use of Triton's C interface, version 1.19. The server that loads the backend has the functions.
namespace dragoman::triton::api {

inline constexpr std::uint32_t majorVersion = 1;
inline constexpr std::uint32_t minorVersion = 19;

struct Error;
struct Message;
struct Backend;
struct Model;
struct Instance;
struct Request;
struct Input;
struct Response;
struct Output;

enum class DataType { Fp32 = 11, Bytes = 13 };
enum class Memory { Cpu = 0, PinnedCpu = 1, Gpu = 2 };
enum class Kind { Auto = 0, Cpu = 1, Gpu = 2, Model = 3 };
enum class ParameterType { String = 0, Int = 1, Bool = 2, Double = 3 };
enum class Level { Info = 0, Warning = 1, Failure = 2 };
enum class Code { Internal = 1, InvalidArgument = 3, Unavailable = 4, Cancelled = 7 };
inline constexpr std::uint32_t releaseAll = 1;
inline constexpr std::uint32_t finalResponse = 1;

// NOLINTBEGIN(readability-identifier-naming): the names are Triton's.
extern "C" {
Error* TRITONSERVER_ErrorNew(Code code, const char* message);
void TRITONSERVER_ErrorDelete(Error* error);
const char* TRITONSERVER_ErrorMessage(Error* error);
Error* TRITONSERVER_MessageSerializeToJson(Message* message, const char** text, std::size_t* bytes);
Error* TRITONSERVER_MessageNewFromSerializedJson(Message** message, const char* text, std::size_t bytes);
Error* TRITONSERVER_MessageDelete(Message* message);
Error* TRITONSERVER_LogMessage(Level level, const char* file, int line, const char* text);

Error* TRITONBACKEND_ApiVersion(std::uint32_t* major, std::uint32_t* minor);
Error* TRITONBACKEND_ModelVersion(Model* model, std::uint64_t* version);
Error* TRITONBACKEND_ModelRepository(Model* model, int* artifactType, const char** folder);
Error* TRITONBACKEND_ModelConfig(Model* model, std::uint32_t one, Message** config);
Error* TRITONBACKEND_ModelAutoCompleteConfig(Model* model, bool* isWanted);
Error* TRITONBACKEND_ModelSetConfig(Model* model, std::uint32_t one, Message* config);
Error* TRITONBACKEND_ModelState(Model* model, void** state);
Error* TRITONBACKEND_ModelSetState(Model* model, void* state);
Error* TRITONBACKEND_ModelInstanceState(Instance* instance, void** state);
Error* TRITONBACKEND_ModelInstanceSetState(Instance* instance, void* state);
Error* TRITONBACKEND_ModelInstanceModel(Instance* instance, Model** model);
Error* TRITONBACKEND_ModelInstanceKind(Instance* instance, Kind* kind);
Error* TRITONBACKEND_ModelInstanceDeviceId(Instance* instance, std::int32_t* device);
Error* TRITONBACKEND_RequestInput(Request* request, const char* name, Input** input);
Error* TRITONBACKEND_InputProperties(Input* input, const char** name, DataType* type,
                                     const std::int64_t** shape, std::uint32_t* rank, std::uint64_t* bytes,
                                     std::uint32_t* buffers);
Error* TRITONBACKEND_InputBuffer(Input* input, std::uint32_t index, const void** buffer, std::uint64_t* bytes,
                                 Memory* memory, std::int64_t* memoryId);
Error* TRITONBACKEND_RequestParameterCount(Request* request, std::uint32_t* count);
Error* TRITONBACKEND_RequestParameter(Request* request, std::uint32_t index, const char** key,
                                      ParameterType* type, const void** value);
Error* TRITONBACKEND_RequestIsCancelled(Request* request, bool* isCancelled);
Error* TRITONBACKEND_RequestRelease(Request* request, std::uint32_t flags);
Error* TRITONBACKEND_ResponseNew(Response** response, Request* request);
Error* TRITONBACKEND_ResponseOutput(Response* response, Output** output, const char* name, DataType type,
                                    const std::int64_t* shape, std::uint32_t rank);
Error* TRITONBACKEND_OutputBuffer(Output* output, void** buffer, std::uint64_t bytes, Memory* memory,
                                  std::int64_t* memoryId);
Error* TRITONBACKEND_ResponseSend(Response* response, std::uint32_t flags, Error* error);
Error* TRITONBACKEND_RequestOutputCount(Request* request, std::uint32_t* count);
Error* TRITONBACKEND_RequestOutputName(Request* request, std::uint32_t index, const char** name);
Error* TRITONBACKEND_ModelInstanceReportStatistics(Instance* instance, Request* request, bool succeeded,
                                                   std::uint64_t start, std::uint64_t computeStart,
                                                   std::uint64_t computeEnd, std::uint64_t end);
Error* TRITONBACKEND_ModelInstanceReportBatchStatistics(Instance* instance, std::uint64_t batchSize,
                                                        std::uint64_t start, std::uint64_t computeStart,
                                                        std::uint64_t computeEnd, std::uint64_t end);
}
// NOLINTEND(readability-identifier-naming)

}  // namespace dragoman::triton::api
