#include "engine/devices/precision_choice.h"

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

}  // namespace dragoman
