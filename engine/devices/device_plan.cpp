#include "engine/devices/device_plan.h"

#include "engine/devices/self_test.h"
#include "engine/support/remedies.h"
#include "kernels/cpu/cpu_backend.h"

namespace dragoman {
namespace {

const std::string howToTestAgain = fmt::format("; that is remembered until {}", remedy::testGpus);

/// Best first, unless they were named.
std::vector<GpuCard> candidatesFor(const DeviceChoice& choice, const GpuSurvey& survey) {
    if (!survey.problem.empty() && choice.kind == DeviceChoice::Kind::Gpu)
        throw Error("no GPU can be used: {}", survey.problem);
    std::vector<GpuCard> cards;
    for (const int index : choice.cards) {
        if (index >= std::ssize(survey.cards))
            throw Error("there is no GPU {} in this computer, whose last is GPU {}", index,
                        survey.cards.size() - 1);
        cards.push_back(survey.cards[index]);
    }
    if (!cards.empty()) return cards;
    cards = survey.cards;
    std::ranges::stable_sort(cards, std::greater(), [](const GpuCard& card) {
        return std::pair(card.problem.empty(), card.memoryBytes);
    });
    return cards;
}

/// All cards that work together have the same weights. The driver and the batches need a share of each.
Precision precisionFor(const PlanRequest& request, std::span<const GpuCard> together) {
    const bool isTooLarge = std::ranges::any_of(together, [&](const GpuCard& card) {
        return memoryFor(request.checkpoint.spec, Precision::Float16) > card.memoryBytes / 4 * 3;
    });
    // A language model waits on memory, and a four-bit one would grow fourfold.
    return request.mayUseInt8 && (isTooLarge || request.checkpoint.spec.isDecoderOnly) ? Precision::Int8
                                                                                       : request.precision;
}

}  // namespace

DevicePlan::DevicePlan(const DeviceChoice& choice, std::shared_ptr<Gpus> gpus, const PlanRequest& request,
                       const Progress& progress)
    : gpus_(std::move(gpus)),
      allowsCpu_(choice.kind != DeviceChoice::Kind::Gpu),
      precision_(request.precision) {
    if (choice.kind == DeviceChoice::Kind::Cpu) return;
    const std::vector<GpuCard> candidates = candidatesFor(choice, gpus_->survey());
    for (const GpuCard& card : candidates) {
        // A card that could never be used is no news to someone who did not ask for it.
        if (allowsCpu_ && !card.problem.empty()) continue;
        const Precision precision =
            precisionFor(request, choice.cards.empty() ? std::span(&card, 1) : candidates);
        if (std::exchange(precision_, precision) != precision) onHost_.clear();
        const std::string fault = card.problem.empty() ? faultOf(card, request, progress) : card.problem;
        if (!fault.empty()) {
            notices_.push_back(cannotRun(card, request.name, fault));
            if (choice.cards.empty()) continue;
            throw Error("{}", notices_.back());
        }
        cards_.push_back(card);
        identity_ += fmt::format(" {}:{}", choice.text(), card.index);
        if (choice.cards.empty()) break;
    }
    if (!cards_.empty() && precision_ == Precision::Int8) {
        identity_ += " int8";
        if (request.precision != precision_ && !request.checkpoint.spec.isDecoderOnly)
            notices_.push_back(fmt::format("{} runs in int8, since the GPU has too little memory for float16",
                                           request.name));
    }
    if (!cards_.empty() || notices_.empty()) return;
    if (!allowsCpu_) throw Error("{}", notices_.front());
    notices_.back() += "; the CPU is used instead";
    identity_ = " fallback";
}

std::string DevicePlan::faultOf(const GpuCard& card, const PlanRequest& request, const Progress& progress) {
    const ModelSpec& spec = request.checkpoint.spec;
    if (const std::uint64_t needed = memoryFor(spec, precision_); needed > card.memoryBytes)
        return fmt::format("the model needs {} in {}, and the card has {}", formatBytes(needed),
                           nameOf(precision_), formatBytes(card.memoryBytes));
    const Verdicts verdicts(request.cacheFolder, gpus_->setupOf(card));
    try {
        std::string fault = verdicts.findOrReach({}, [&] { return testCard(*gpus_, card, progress); });
        if (!fault.empty()) return "it failed its self-test: " + fault + howToTestAgain;
        if (onHost_.empty()) mapWeights(request, progress);
        fault = verdicts.findOrReach(fmt::format("{}-{}", request.cache.key(), nameOf(precision_)), [&] {
            auto backend = gpus_->open(card);
            const Weights weights = upload(spec, *backend);
            const std::string found = testModel(
                std::move(backend),
                {request.checkpoint, weights, request.sentence(), request.threads, request.onCpu.error},
                progress);
            return found.empty() ? found : fmt::format("it failed its test with {}: {}", request.name, found);
        });
        return fault.empty() ? "" : fault + howToTestAgain;
    } catch (const DeviceError& error) {
        return reportFailure(*gpus_, error);
    } catch (const FileError& error) {
        return error.what();
    }
}

void DevicePlan::mapWeights(const PlanRequest& request, const Progress& progress) {
    // The CPU's own, so that the layers which int8 would harm stay in float16 here too.
    if (precision_ == Precision::Int8) {
        onHost_ = request.onCpu.tensors;
        return;
    }
    const auto host = makeCpuBackend({.threads = 1});
    const WeightResolver resolve = request.cache.open(request.checkpoint, precision_, *host, progress);
    bindWeights(request.checkpoint.spec, precision_, [&](const std::string& name, const Layout& layout) {
        return onHost_[name] = resolve(name, layout);
    });
}

Weights DevicePlan::upload(const ModelSpec& spec, Backend& backend) const {
    std::map<const std::byte*, Tensor> uploaded;  // so that tied weights are there once
    return bindWeights(spec, precision_, [&](const std::string& name, const Layout& /*layout*/) {
        const Tensor& source = onHost_.at(name);
        Tensor& tensor = uploaded[source.data<std::byte>()];
        if (!tensor) tensor = backend.adopt(source, {source.buffer, source.data<std::byte>()});
        return tensor;
    });
}

std::string cannotRun(const GpuCard& card, const std::string& model, const std::string& cause) {
    return fmt::format("{} cannot run {}: {}", nameOf(card), model, cause);
}

}  // namespace dragoman
