#pragma once

#include "engine/api/segment_translator.h"
#include "engine/scheduler/scheduler.h"

namespace dragoman {

/// A model of this process, whose jobs a scheduler runs. `log` is given the notices of each job.
SharedSegmentTranslator localTranslator(Scheduler& scheduler, std::shared_ptr<const Model> model,
                                        std::function<void(const std::string&)> log = {});

}  // namespace dragoman
