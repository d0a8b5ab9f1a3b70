#include "app/cli/project_commands.h"

#include "app/cli/console.h"
#include "engine/api/errors.h"

namespace dragoman::cli {
namespace {

Projects storedProjects() {
    return Projects(Folders::fromEnvironment());
}

}  // namespace

Project projectMeant(const std::string& name) try {
    return name.empty() ? Project() : storedProjects().named(name);
} catch (const BadInput& error) {
    throw UsageError("{}", error.what());
}

void ProjectCommands::addTo(CLI::App& program) {
    CLI::App& projects =
        *program
             .add_subcommand("projects",
                             "Manage projects, each with its own glossaries, memory and output folder")
             ->require_subcommand(1);
    projects.add_subcommand("list", "List the projects")
        ->callback([this] { list(); })
        ->add_flag("--json", json_, "One JSON object a line");
    const auto add = [&](const char* name, const char* description, const std::function<void()>& action) {
        CLI::App* command = projects.add_subcommand(name, description)->callback(action);
        command->add_option("NAME", name_, "The project's name")->required();
        return command;
    };
    CLI::App* adding =
        add("add", "Make a new project", [this] { storedProjects().add(name_, outputFolder_.value_or("")); });
    CLI::App* setting = add("set", "Change a project's name or output folder", [this] {
        if (!newName_ && !outputFolder_) throw UsageError("give --name or --output-folder");
        const Project project = storedProjects().named(name_);
        storedProjects().save(
            {project.id, newName_.value_or(project.name), outputFolder_.value_or(project.outputFolder)});
    });
    for (CLI::App* command : {adding, setting})
        command->add_option_function<std::string>(
            "--output-folder", [this](const std::string& folder) { outputFolder_ = folder; },
            "Where its documents' results go; \"\" is beside each source");
    setting->add_option("--name", newName_, "Its new name");
    add("remove", "Delete a project with its glossaries and memory", [this] {
        remove();
    })->add_flag("--yes", isSure_, "Confirm it");
}

void ProjectCommands::list() const {
    std::vector<std::string> problems;
    for (const auto& [id, name, folder] : storedProjects().list(problems))
        print(json_ ? lineOf({{"name", name},
                              {"default", id.empty()},
                              {"output_folder", folder.empty() ? Record() : Record(folder.string())}})
                    : fmt::format("{}\t{}\n", name, folder.string()));
    if (!problems.empty()) throw Error("{}", fmt::join(problems, "; "));
}

void ProjectCommands::remove() const {
    const Project project = storedProjects().named(name_);
    if (!isSure_ && !project.id.empty())
        throw UsageError("this deletes the glossaries and the memory of {} for good; --yes confirms it",
                         project.name);
    storedProjects().remove(project.id);
}

}  // namespace dragoman::cli
