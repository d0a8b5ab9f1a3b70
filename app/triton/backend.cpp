// What Triton calls.
#include "app/triton/instance.h"

namespace dragoman::triton {
namespace {

constexpr int usualMaxRequests = 512;

struct ModelState {
    ServedModel served;
    int maxRequests = 0;
};

/// All models share it, so that they take turns on the cores.
std::shared_ptr<Engine> sharedEngine() {
    static std::mutex mutex;
    static std::weak_ptr<Engine> known;
    const std::lock_guard lock(mutex);
    std::shared_ptr<Engine> engine = known.lock();
    if (engine) return engine;
    known = engine =
        std::make_shared<Engine>(EngineSettings{.log = std::bind_front(log, api::Level::Warning)});
    // Triton says what is loaded, and where.
    engine->setMemoryBudget(std::numeric_limits<std::int64_t>::max());
    engine->setIdlePolicies({{}, {}});
    return engine;
}

using OwnedMessage = std::unique_ptr<api::Message, api::Error* (*)(api::Message*)>;

Json configOf(api::Model* model) {
    api::Message* message = nullptr;
    check(api::TRITONBACKEND_ModelConfig(model, 1, &message));
    const OwnedMessage owned(message, api::TRITONSERVER_MessageDelete);
    const char* text = nullptr;
    std::size_t bytes = 0;
    check(api::TRITONSERVER_MessageSerializeToJson(message, &text, &bytes));
    return Json::parse(text, text + bytes);
}

void setConfig(api::Model* model, const Json& config) {
    const std::string text = config.dump();
    api::Message* message = nullptr;
    check(api::TRITONSERVER_MessageNewFromSerializedJson(&message, text.data(), text.size()));
    const OwnedMessage owned(message, api::TRITONSERVER_MessageDelete);
    check(api::TRITONBACKEND_ModelSetConfig(model, 1, message));
}

void initialize(api::Model* model) {
    Json config = configOf(model);
    NamedValues parameters;
    for (const auto& [key, value] : config["parameters"].items()) parameters[key] = value.at("string_value");
    bool completes = false;
    check(api::TRITONBACKEND_ModelAutoCompleteConfig(model, &completes));
    if (completes) {
        Json whole = configOf(model);
        completeConfig(whole);
        setConfig(model, whole);
    }
    int artifactType = 0;
    const char* folder = nullptr;
    std::uint64_t version = 0;
    check(api::TRITONBACKEND_ModelRepository(model, &artifactType, &folder));
    check(api::TRITONBACKEND_ModelVersion(model, &version));
    std::unique_ptr<ModelState> state(new ModelState{
        {sharedEngine(), std::filesystem::absolute(folder) / std::to_string(version), parameters},
        integerIn(parameters, "max_requests", 1, 100'000, usualMaxRequests)});
    check(api::TRITONBACKEND_ModelSetState(model, state.release()));
}

ModelState* stateOf(api::Model* model) {
    void* state = nullptr;
    check(api::TRITONBACKEND_ModelState(model, &state));
    return static_cast<ModelState*>(state);
}

Instance* stateOf(api::Instance* instance) {
    void* state = nullptr;
    check(api::TRITONBACKEND_ModelInstanceState(instance, &state));
    return static_cast<Instance*>(state);
}

void initialize(api::Instance* instance) {
    api::Model* model = nullptr;
    api::Kind kind = api::Kind::Cpu;
    std::int32_t device = 0;
    check(api::TRITONBACKEND_ModelInstanceModel(instance, &model));
    check(api::TRITONBACKEND_ModelInstanceKind(instance, &kind));
    check(api::TRITONBACKEND_ModelInstanceDeviceId(instance, &device));
    ModelState& state = *stateOf(model);
    state.served.addDevice(kind == api::Kind::Gpu ? std::optional(device) : std::nullopt);
    check(api::TRITONBACKEND_ModelInstanceSetState(instance,
                                                   new Instance(instance, state.served, state.maxRequests)));
}

template <class Work>
api::Error* guarded(const Work& work) try {
    work();
    return nullptr;
} catch (...) {
    return errorOf(std::current_exception());
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are Triton's.
extern "C" {

api::Error* TRITONBACKEND_Initialize(api::Backend* /*backend*/) {
    return guarded([] {
        std::uint32_t major = 0;
        std::uint32_t minor = 0;
        check(api::TRITONBACKEND_ApiVersion(&major, &minor));
        if (major != api::majorVersion || minor < api::minorVersion)
            throw Error("Dragoman needs version {}.{} of Triton's backend interface, and this is {}.{}",
                        api::majorVersion, api::minorVersion, major, minor);
    });
}

api::Error* TRITONBACKEND_ModelInitialize(api::Model* model) {
    return guarded([&] { initialize(model); });
}

api::Error* TRITONBACKEND_ModelFinalize(api::Model* model) {
    return guarded([&] { delete stateOf(model); });
}

api::Error* TRITONBACKEND_ModelInstanceInitialize(api::Instance* instance) {
    return guarded([&] { initialize(instance); });
}

api::Error* TRITONBACKEND_ModelInstanceFinalize(api::Instance* instance) {
    return guarded([&] { delete stateOf(instance); });
}

api::Error* TRITONBACKEND_ModelInstanceExecute(api::Instance* instance, api::Request** requests,
                                               std::uint32_t count) {
    return guarded([&] {
        Instance& own = *stateOf(instance);
        for (api::Request* request : std::span(requests, count)) own.execute(request);
    });
}
}
// NOLINTEND(readability-identifier-naming)

}  // namespace dragoman::triton
