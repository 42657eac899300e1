#include "completions.hpp"

#include <array>
#include <format>

#include "baolero/platform/child.hpp"

namespace baolero::cli {
namespace {

std::string joined(const std::vector<std::string>& words, const char* between = " ") {
  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : between) + word;
  return text;
}

std::string quote(const std::string& text) { return shell_line(std::array{text}); }

std::string for_bash(const std::vector<CommandGrammar>& commands) {
  std::vector<std::string> names;
  std::string cases;
  for (const CommandGrammar& command : commands) {
    names.push_back(command.name);
    std::vector<std::string> flags;
    std::string values;
    FlagGrammar positional;
    for (const FlagGrammar& flag : command.flags) {
      flags.insert(flags.end(), flag.names.begin(), flag.names.end());
      if (flag.names.empty())
        positional = flag;
      else if (flag.takes_value)
        values += std::format("        {}) words={} files={:d} ;;\n", joined(flag.names, "|"),
                              quote(joined(flag.words)), flag.takes_files);
    }
    cases += std::format(
        "    {})\n      case $3 in\n{}        *) words={} files={:d}; [[ $2 != -* ]] || words={} "
        "files=0 ;;\n      esac ;;\n",
        command.name, values, quote(joined(positional.words)), positional.takes_files,
        quote(joined(flags)));
  }
  return std::format(R"sh(_baolero() {{
  local words='' files=0
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then words='{} --help --version'; else case ${{COMP_WORDS[1]}} in
{}  esac; fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2"; ((!files)) || compgen -f -- "$2")
}}
complete -o filenames -F _baolero baolero
)sh",
                     joined(names), cases);
}

std::string zsh_escaped(const std::string& text) {
  std::string escaped;
  for (const char letter : text)
    escaped += std::string_view("[]:\\").contains(letter) ? std::string{'\\', letter}
                                                          : std::string{letter};
  return escaped;
}

std::string zsh_action(const FlagGrammar& flag) {
  if (!flag.takes_files) return flag.words.empty() ? " " : "(" + joined(flag.words) + ")";
  return flag.words.empty() ? "_files" : "{compadd " + joined(flag.words) + "; _files}";
}

std::string for_zsh(const std::vector<CommandGrammar>& commands) {
  std::string names;
  std::string cases;
  for (const CommandGrammar& command : commands) {
    names += "\n    " + quote(command.name + ":" + command.help);
    cases += "    " + command.name + ") _arguments";
    std::string positional;
    for (const FlagGrammar& flag : command.flags) {
      if (flag.names.empty()) positional = " " + quote("*:argument:" + zsh_action(flag));
      for (const std::string& name : flag.names)
        cases += " \\\n      " +
                 quote(std::format("*{}[{}]{}", name, zsh_escaped(flag.help),
                                   flag.takes_value ? ":value:" + zsh_action(flag) : ""));
    }
    cases += positional + " ;;\n";
  }
  return std::format(R"sh(#compdef baolero
_baolero() {{
  local -a names=({})
  if ((CURRENT == 2)); then _describe command names; return; fi
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
}}
if [[ $funcstack[1] == _baolero ]]; then _baolero "$@"; else compdef _baolero baolero; fi
)sh",
                     names, cases);
}

std::string for_fish(const std::vector<CommandGrammar>& commands) {
  std::string script = "complete -c baolero -f\n";
  for (const CommandGrammar& command : commands) {
    script += std::format("complete -c baolero -n __fish_use_subcommand -a {} -d {}\n",
                          command.name, quote(command.help));
    for (const FlagGrammar& flag : command.flags) {
      script +=
          std::format("complete -c baolero -n '__fish_seen_subcommand_from {}'", command.name);
      for (const std::string& name : flag.names)
        script += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
      if (flag.takes_value && !flag.names.empty()) script += flag.takes_files ? " -r" : " -x";
      if (flag.takes_files) script += " -F";
      if (!flag.words.empty()) script += " -a " + quote(joined(flag.words));
      script += flag.names.empty() ? "\n" : " -d " + quote(flag.help) + "\n";
    }
  }
  return script;
}

}  // namespace

std::string completion_script(const std::string& shell,
                              const std::vector<CommandGrammar>& commands) {
  if (shell == "bash") return for_bash(commands);
  return shell == "zsh" ? for_zsh(commands) : for_fish(commands);
}

}  // namespace baolero::cli
