#pragma once

#include "app/gui/parts/worker.h"
#include "engine/devices/gpus.h"
#include "engine/types/device_choice.h"

namespace dragoman::gui {

/// The devices that a user can choose among. The GPUs are looked for on another thread, and only when a
/// picker is opened, since that wakes them.
class DeviceList : public QObject {
    Q_OBJECT

public:
    struct Option {
        DeviceChoice choice;
        QString label;
        bool isUsable = true;
    };

    DeviceList(std::shared_ptr<Gpus> gpus, std::filesystem::path cacheFolder)
        : gpus_(std::move(gpus)), cacheFolder_(std::move(cacheFolder)) {}

    const std::shared_ptr<Gpus>& gpus() const { return gpus_; }
    void refresh() { survey(false); }
    /// Whether there is a card that could be tested, and no test is running.
    bool canRetest() const;
    /// Forgets the verdicts on the cards and on their models, and tests each card.
    void retest() { survey(true); }

    /// `chosen` is among them even if there is no such card.
    std::vector<Option> options(const DeviceChoice& chosen) const;
    QString labelOf(const DeviceChoice& choice) const;
    /// That GPUs are unproven, and why each cannot be used or how it did in its tests.
    QStringList remarks() const;

Q_SIGNALS:
    void changed();
    void retested();

private:
    void survey(bool retests);

    std::shared_ptr<Gpus> gpus_;
    std::filesystem::path cacheFolder_;
    std::optional<GpuSurvey> survey_;
    QStringList verdicts_;  // for people
    bool isTesting_ = false;
    Worker worker_;
};

}  // namespace dragoman::gui
