#include "engine/devices/precision_choice.h"

#include "engine/api/errors.h"
#include "engine/devices/gpus.h"
#include "platform/error.h"

namespace dragoman {

DeviceAndPrecision deviceAndPrecisionFor(DeviceChoice device, const std::string& precision) {
    using Kind = DeviceChoice::Kind;
    if (precision == "int8") {
        if (device.kind == Kind::Gpu) return {std::move(device), Precision::Int8, Precision::Int8};
        device.kind = Kind::Cpu;
    } else if (precision == "float16") {
        if (device.kind == Kind::Cpu) throw Error("float16 is for GPUs; on a CPU, use int8 or float32");
        if (const std::string problem = gpusOfThisComputer()->survey().problem;
            device.kind == Kind::Auto && !problem.empty())
            throw Error("float16 is for GPUs, and {}; on a CPU, use int8 or float32", problem);
        device.kind = Kind::Gpu;
        return {std::move(device), Precision::Int8, Precision::Float16};
    }
    return {std::move(device), precision == "float32" ? Precision::Float32 : Precision::Int8};
}

void setDevice(ModelRequest& request, const std::string& device, const std::string& precision) try {
    const auto choice = DeviceChoice::parse(device.empty() ? "auto" : device);
    if (!choice) throw Error("the device must be auto, cpu, cuda, or cuda: and the numbers of cards");
    if (!precision.empty() && precision != "int8" && precision != "float16" && precision != "float32")
        throw Error("the precision must be int8, float16 or float32");
    const DeviceAndPrecision chosen = deviceAndPrecisionFor(*choice, precision);
    request.device = chosen.device;
    request.precision = chosen.precision;
    request.gpuPrecision = chosen.gpuPrecision;
} catch (const Error& error) {
    throw BadInput(error.what());
}

}  // namespace dragoman
