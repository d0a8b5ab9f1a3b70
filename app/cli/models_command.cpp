#include "app/cli/commands.h"
#include "engine/service/installer.h"

namespace dragoman::cli {
namespace {

Record recordOf(const InstalledModel& model) {
    Record record{{"name", model.name},         {"source", model.source},
                  {"revision", model.revision}, {"path", model.folder.string()},
                  {"bytes", model.bytes},       {"directions", Record::array()},
                  {"problem", model.problem}};
    for (const Direction& each : model.directions)
        record["directions"].push_back({{"from", each.from}, {"to", each.to}});
    return record;
}

std::string rowOf(const InstalledModel& model) {
    return fmt::format("{:<24} {:>8}  {}\n", model.name, formatBytes(model.bytes),
                       model.problem.empty() ? describe(model.directions) : "unusable: " + model.problem);
}

}  // namespace

ExitStatus listModels(bool json) {
    const auto models = Library(Folders::fromEnvironment().models).list();
    if (models.empty()) tell("no model is installed; get one with 'dragoman-cli models install'");
    for (const InstalledModel& model : models) print(json ? lineOf(recordOf(model)) : rowOf(model));
    return Done;
}

ExitStatus showModel(const EngineArguments& engine, bool json) {
    Session session(engine);
    session.followLanguageOf("");
    const Model& model = session.model();
    const Calibration& calibration = model.calibration();
    print(
        json
            ? lineOf({{"name", model.name()},
                      {"from", model.direction().from},
                      {"to", model.direction().to},
                      {"aligns", calibration.aligns()},
                      {"alignment_accuracy", calibration.alignmentAccuracy},
                      {"alignment_heads", calibration.heads},
                      {"stand_in", calibration.standIn.spell(0)},
                      {"stand_ins_copied", calibration.standInsCopied},
                      {"usual_score", calibration.usualScore ? Record(*calibration.usualScore) : Record()}})
            : fmt::format("{} {}\n{}\n", model.name(), describe({model.direction()}), calibration.summary()));
    return Done;
}

ExitStatus installModel(const std::string& id) {
    const Installer installer(Folders::fromEnvironment(), Hub());
    const InstalledModel model = id.empty() ? installer.installStarter(ConsoleProgress().progress())
                                            : installer.install(id, ConsoleProgress().progress());
    print(rowOf(model));
    return Done;
}

}  // namespace dragoman::cli
