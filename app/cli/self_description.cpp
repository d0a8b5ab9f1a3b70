#include "app/cli/self_description.h"

#include <fmt/format.h>

#include "engine/api/routing.h"
#include "engine/library/library.h"
#include "engine/support/resources.h"
#include "engine/text/replacing.h"

namespace dragoman::cli {
namespace {

using Words = std::vector<std::string>;

std::string inRoff(const std::string& text) {
    return "\\&" + replaced(replaced(text, "\\", "\\e"), "-", "\\-");
}

std::vector<const CLI::App*> commandsOf(const CLI::App& command) {
    return command.get_subcommands([](const CLI::App*) { return true; });
}

/// CLI11 shows them as {a,b,c}.
Words choicesOf(const CLI::Option& option) {
    const std::string type = option.get_type_name();
    const std::size_t open = type.find('{');
    return open == std::string::npos
               ? Words()
               : CLI::detail::split(type.substr(open + 1, type.find('}') - open - 1), ',');
}

std::string sectionsOf(const CLI::App& command, const std::string& name) {
    std::string text;
    for (const CLI::App* each : commandsOf(command)) {
        std::string title = name + each->get_name();
        text += fmt::format(".SS {}\n{}.\n", inRoff(title), inRoff(each->get_description()));
        for (const CLI::Option* option : each->get_options()) {
            if (option == each->get_help_ptr()) continue;
            const Words choices = choicesOf(*option);
            const std::string value = option->get_positional() || option->get_items_expected_max() == 0 ? ""
                                      : choices.empty() ? " VALUE"
                                                        : fmt::format(" {}", fmt::join(choices, "|"));
            text +=
                fmt::format(".TP\n\\fB{}\\fR{}\n{}\n",
                            inRoff(replaced(option->get_name(false, !option->get_positional()), ",", ", ")),
                            inRoff(value), inRoff(option->get_description()));
        }
        text += sectionsOf(*each, title.append(" "));
    }
    return text;
}

Words valuesOf(const CLI::Option& option) {
    if (option.check_lname("device")) return {"auto", "cpu", "cuda"};
    const bool isModel = option.check_lname("model") || option.check_name("NAME");
    if (!isModel && !option.check_lname("from") && !option.check_lname("to")) return choicesOf(option);
    const std::vector<InstalledModel> models = Library(Folders::fromEnvironment()).list();
    if (!isModel)
        return option.check_lname("from") ? sourceLanguagesOf(models) : targetLanguagesOf(models, "");
    Words names;
    for (const InstalledModel& model : models) names.push_back(model.name);
    return names;
}

Words candidatesIn(const CLI::App& command, const std::string& previous, const std::string& word) {
    if (const CLI::Option* option =
            previous.starts_with('-') ? command.get_option_no_throw(previous) : nullptr;
        option != nullptr && option->get_items_expected_max() > 0)
        return valuesOf(*option);
    Words all;
    for (const CLI::Option* option : command.get_options())
        if (word.starts_with('-'))
            for (const std::string& name : option->get_lnames()) all.push_back("--" + name);
        else if (option->get_positional())
            std::ranges::copy(valuesOf(*option), std::back_inserter(all));
    for (const CLI::App* each : commandsOf(command)) all.push_back(each->get_name());
    return all;
}

}  // namespace

std::string manPageOf(const CLI::App& program) {
    return replaced(replaced(resource("resources/man/dragoman-cli.txt"), "%VERSION%", DRAGOMAN_VERSION),
                    "%COMMANDS%\n", sectionsOf(program, ""));
}

Words completionsOf(const CLI::App& program, std::span<const std::string> words) {
    if (words.empty()) return {};
    const CLI::App* command = &program;
    for (const std::string& word : words.first(words.size() - 1))
        for (const CLI::App* each : commandsOf(*command))
            if (each->get_name() == word) command = each;
    Words all = candidatesIn(*command, words.size() > 1 ? words[words.size() - 2] : "", words.back());
    std::erase_if(all, [&](const std::string& each) { return !each.starts_with(words.back()); });
    return all;
}

}  // namespace dragoman::cli
