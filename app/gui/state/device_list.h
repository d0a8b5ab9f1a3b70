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

    explicit DeviceList(std::shared_ptr<Gpus> gpus) : gpus_(std::move(gpus)) {}

    const std::shared_ptr<Gpus>& gpus() const { return gpus_; }
    void refresh();

    /// `chosen` is among them even if there is no such card.
    std::vector<Option> options(const DeviceChoice& chosen) const;
    QString labelOf(const DeviceChoice& choice) const;
    /// Why a GPU cannot be used, and that those that can are unproven.
    QStringList remarks() const;

Q_SIGNALS:
    void changed();

private:
    std::shared_ptr<Gpus> gpus_;
    std::optional<GpuSurvey> survey_;
    Worker worker_;
};

}  // namespace dragoman::gui
