#include "engine/storage/projects.h"

#include <fmt/format.h>
#include <random>

#include "engine/api/errors.h"
#include "engine/support/json_file.h"
#include "engine/support/stored_json.h"
#include "engine/text/unicode.h"
#include "platform/files.h"

namespace dragoman {
namespace {

constexpr int projectVersion = 1;

std::string comparable(std::string_view name) {
    return lowerCase(composed(trimmed(name)));
}

}  // namespace

Project Projects::at(const std::string& id) const {
    if (!fs::exists(fileOf(id)) || (!id.empty() && !isPlainName(id))) {
        if (id.empty()) return {};
        throw Error("its project has been removed");
    }
    const JsonFile file(fileOf(id));
    file.requireVersion(projectVersion);
    return {id, file.get<std::string>("name"), file.get<std::string>("output_folder", "")};
}

std::vector<Project> Projects::list(std::vector<std::string>& problems) const {
    std::vector<std::string> ids{""};
    std::error_code absent;
    for (const fs::path& folder : fs::directory_iterator(folders_.settings / "projects", absent))
        if (fs::exists(fileOf(folder.filename()), absent)) ids.push_back(folder.filename());
    std::vector<Project> projects;
    for (const std::string& id : ids) {
        try {
            projects.push_back(at(id));
        } catch (const Error& error) {
            problems.emplace_back(error.what());
            if (id.empty()) projects.emplace_back();
        }
    }
    std::ranges::sort(projects, {},
                      [](const Project& each) { return std::pair(!each.id.empty(), comparable(each.name)); });
    return projects;
}

Project Projects::named(const std::string& name) const {
    std::vector<std::string> problems;
    std::vector<std::string> names;
    for (const Project& project : list(problems)) {
        // A default project that cannot be read must not lose its output folder in silence.
        if (comparable(project.name) == comparable(name)) return at(project.id);
        names.push_back(project.name);
    }
    throw BadInput(fmt::format("there is no project \"{}\", only {}{}", printable(name),
                               fmt::join(names, ", "), problems.empty() ? "" : "; " + problems.front()));
}

Project Projects::add(const std::string& name, const fs::path& outputFolder) const {
    std::random_device random;
    const std::string id = fmt::format("{:08x}{:08x}", random(), random());
    save({id, name, outputFolder});
    return at(id);
}

void Projects::save(Project project) const {
    if (!isUtf8(project.name) || !isUtf8(project.outputFolder.native()))
        throw BadInput("a project's name and output folder must be in UTF-8");
    project.name = trimmed(project.name);
    if (project.name.empty() || countCharacters(project.name) > maxNameLength ||
        hasAny(project.name, [](char32_t each) { return each < ' '; }))
        throw BadInput(fmt::format("a project's name must be one line of 1 to {} characters", maxNameLength));
    std::vector<std::string> problems;
    for (const Project& other : list(problems))
        if (other.id != project.id && comparable(other.name) == comparable(project.name))
            throw BadInput(fmt::format("there is a project \"{}\" already", other.name));
    if (!project.outputFolder.empty())
        project.outputFolder = fs::absolute(project.outputFolder).lexically_normal();
    if (fs::is_regular_file(project.outputFolder))
        throw BadInput(project.outputFolder.string() + " is a file, and no folder");
    if (fs::exists(fileOf(project.id)))
        setAsideIfDamaged(fileOf(project.id), projectVersion, [&] { at(project.id); });
    const Json stored{
        {"version", projectVersion}, {"name", project.name}, {"output_folder", project.outputFolder}};
    writeFile(fileOf(project.id), stored.dump(2) + "\n");
}

void Projects::remove(const std::string& id) const {
    if (id.empty()) throw BadInput("the default project cannot be removed");
    fs::remove_all(fileOf(at(id).id).parent_path());
}

}  // namespace dragoman
