#include "bench/hosts/exec/command_files.h"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <utility>

#include <wordexp.h>

#include "core/os/subprocess.h"

namespace stepbench {

namespace fs = std::filesystem;

namespace {

// Removes quotes, and fills in ~ and variables.
std::vector<std::string> ExpandShellWord(const std::string& word) {
  wordexp_t expansion{};
  if (wordexp(word.c_str(), &expansion, WRDE_NOCMD) != 0) {
    return {word};
  }
  std::vector<std::string> words(expansion.we_wordv, expansion.we_wordv + expansion.we_wordc);
  wordfree(&expansion);
  return words;
}

// > and ; are words of their own, and = parts an option from its value.
std::vector<std::string> ShellWords(const std::string& command) {
  std::vector<std::string> words;
  std::string word;
  char quote = 0;
  bool escaped = false;
  for (const char letter : command + ' ') {
    if (quote == 0 && !escaped && std::strchr(" \t\n;&|()<>=", letter) != nullptr) {
      std::ranges::move(ExpandShellWord(std::exchange(word, "")), std::back_inserter(words));
      if (letter == '>' || letter == ';') {
        words.emplace_back(1, letter);
      }
      continue;
    }
    word += letter;
    if (!escaped && (quote == 0 ? letter == '"' || letter == '\'' : letter == quote)) {
      quote = quote == 0 ? letter : '\0';
    }
    escaped = !escaped && letter == '\\' && quote != '\'';
  }
  return words;
}

void AddPythonModule(std::string name, const fs::path& folder, std::vector<CommandFile>& files) {
  name = name.substr(0, name.find('.'));  // Its whole package.
  std::error_code absent;
  if (fs::is_regular_file(folder / (name + ".py"), absent)) {
    files.push_back({name + ".py", folder / (name + ".py")});
  }
  for (const fs::path& file : fs::recursive_directory_iterator(folder / name, absent)) {
    if (file.extension() == ".py" && fs::is_regular_file(file)) {
      files.push_back({file.lexically_relative(folder), file});
    }
  }
}

}  // namespace

std::vector<CommandFile> FilesOfCommand(const std::string& command, fs::path folder) {
  folder = fs::absolute(folder / ".").lexically_normal();
  const std::string checkout = folder;
  std::vector<CommandFile> files;
  std::string before;
  std::string before_that;
  for (const std::string& word : ShellWords(command)) {
    const std::string previous = std::exchange(before, word);
    const bool is_script = std::exchange(before_that, previous).ends_with("sh") &&
                           previous.starts_with('-') && previous.ends_with('c');  // As in sh -c.
    if (word.empty() || previous == ">" || word.ends_with(".log")) {
      continue;
    }
    if (previous == "cd") {
      folder /= word;
    } else if (std::error_code absent; fs::is_regular_file(folder / word, absent)) {
      files.push_back({word.starts_with(checkout) ? word.substr(checkout.size()) : word,
                       folder / word, word.starts_with("/usr/") || word.starts_with("/bin/")});
    } else if (previous == "-m" && word.find('/') == std::string::npos && word.front() != '.') {
      AddPythonModule(word, folder, files);
    } else if (is_script) {
      std::ranges::move(FilesOfCommand(word, folder), std::back_inserter(files));
    } else if (const auto program = FindProgram(word); program && word == program->filename()) {
      files.push_back({word, *program, true});
    }
  }
  return files;
}

}  // namespace stepbench
