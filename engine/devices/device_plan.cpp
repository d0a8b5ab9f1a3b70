#include "engine/devices/device_plan.h"

#include "engine/devices/self_test.h"
#include "engine/support/remedies.h"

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

}  // namespace

DevicePlan::DevicePlan(const DeviceChoice& choice, std::shared_ptr<Gpus> gpus, const PlanRequest& request,
                       const Progress& progress)
    : gpus_(std::move(gpus)),
      allowsCpu_(choice.kind != DeviceChoice::Kind::Gpu),
      precision_(request.precision) {
    if (choice.kind == DeviceChoice::Kind::Cpu) return;
    for (const GpuCard& card : candidatesFor(choice, gpus_->survey())) {
        // A card that could never be used is no news to someone who did not ask for it.
        if (allowsCpu_ && !card.problem.empty()) continue;
        const std::string fault = card.problem.empty() ? faultOf(card, request, progress) : card.problem;
        if (!fault.empty()) {
            notices_.push_back(cannotRun(card, request.name, fault));
            if (choice.cards.empty()) continue;
            throw Error("{}", notices_.back());
        }
        cards_.push_back(card);
        identity_ += fmt::format(" {}:{}", choice.text(), card.index);
        if (choice.cards.empty()) return;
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
        if (!packed_) packed_ = request.cache.map(request.checkpoint, precision_, progress);
        fault = verdicts.findOrReach(fmt::format("{}-{}", request.cache.key(), nameOf(precision_)), [&] {
            auto backend = gpus_->open(card);
            const Weights weights = upload(spec, *backend);
            const std::string found =
                testModel(std::move(backend),
                          {request.checkpoint, weights, request.sentence(), request.threads}, progress);
            return found.empty() ? found : fmt::format("it failed its test with {}: {}", request.name, found);
        });
        return fault.empty() ? "" : fault + howToTestAgain;
    } catch (const DeviceError& error) {
        return reportFailure(*gpus_, error);
    } catch (const FileError& error) {
        return error.what();
    }
}

Weights DevicePlan::upload(const ModelSpec& spec, Backend& backend) const {
    std::map<std::uint64_t, Tensor> uploaded;
    return bindWeights(spec, precision_, [&](const std::string& name, const Layout& layout) {
        Tensor& tensor = uploaded[packed_->offsetOf(name, layout)];
        if (!tensor) tensor = packed_->adopt(backend, name, layout);
        return tensor;
    });
}

std::string cannotRun(const GpuCard& card, const std::string& model, const std::string& cause) {
    return fmt::format("{} cannot run {}: {}", nameOf(card), model, cause);
}

}  // namespace dragoman
