#include "core/config/settings.h"

#include <algorithm>

#include <toml++/toml.h>

#include "core/error.h"

namespace stepbench {
namespace {

Value ValueOf(const toml::node& node, const std::string& place) {
  if (const auto* array = node.as_array()) {
    Value::List list;
    for (const toml::node& item : *array) {
      list.push_back(ValueOf(item, place));
    }
    return {list};
  }
  switch (node.type()) {
    case toml::node_type::boolean:
      return {node.as_boolean()->get()};
    case toml::node_type::integer:
      return {node.as_integer()->get()};
    case toml::node_type::floating_point:
      return {node.as_floating_point()->get()};
    case toml::node_type::string:
      return {node.as_string()->get()};
    default:
      throw InputError("{} must be a number, a string, true, false or a list of those.", place);
  }
}

using Leaf = std::pair<std::string, const toml::node*>;

void CollectLeaves(const toml::table& table, const std::string& prefix, std::vector<Leaf>& leaves) {
  for (const auto& [name, node] : table) {
    const std::string key = prefix + std::string(name.str());
    if (const auto* inner = node.as_table()) {
      CollectLeaves(*inner, key + ".", leaves);
    } else {
      leaves.emplace_back(key, &node);
    }
  }
}

// toml++ limits the nesting of values but not of dotted keys, which can overflow its stack.
toml::table ParseToml(std::string_view text, const std::string& place) {
  if (std::ranges::count(text, '.') > 12'000) {
    throw InputError("{} has over 12,000 dots, which no settings need. Split it.", place);
  }
  return toml::parse(text);
}

Value ArgumentValue(const std::string& key, const std::string& text) {
  try {
    const std::string place = "--set: " + key;
    return ValueOf(*ParseToml("value = " + text, place).get("value"), place);
  } catch (const toml::parse_error&) {
    return {text};
  }
}

}  // namespace

Settings Settings::FromToml(std::string_view text, const std::filesystem::path& file) {
  toml::table table;
  try {
    table = ParseToml(text, file.string());
  } catch (const toml::parse_error& error) {
    throw InputError("{}:{}: this is not TOML. {}. Write each line as key = value, text in quotes.",
                     file.string(), error.source().begin.line, error.description());
  }
  std::vector<Leaf> leaves;
  CollectLeaves(table, "", leaves);
  // toml++ sorts by key, but the order of a sweep's axes matters.
  std::ranges::sort(leaves, [](const Leaf& a, const Leaf& b) {
    return a.second->source().begin < b.second->source().begin;
  });
  Settings settings;
  for (const auto& [key, node] : leaves) {
    const std::string origin = fmt::format("{}:{}", file.string(), node->source().begin.line);
    settings.Set({key, ValueOf(*node, origin + ": " + key), origin, file.parent_path()});
  }
  return settings;
}

Settings Settings::FromArguments(const std::vector<std::string>& assignments) {
  Settings settings;
  for (const std::string& assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos) {
      throw InputError("--set {} has no value. Write --set KEY=VALUE.", assignment);
    }
    const std::string key =
        assignment.substr(0, assignment.substr(0, equals).find_last_not_of(' ') + 1);
    settings.Set({key, ArgumentValue(key, assignment.substr(equals + 1)), "--set"});
  }
  return settings;
}

void Settings::Set(Setting setting) {
  const auto earlier = std::ranges::find(settings_, setting.key, &Setting::key);
  if (earlier == settings_.end()) {
    settings_.push_back(std::move(setting));
  } else {
    *earlier = std::move(setting);
  }
}

void Settings::Merge(const Settings& later) {
  for (const Setting& setting : later.all()) {
    Set(setting);
  }
}

void Settings::Erase(std::string_view key) {
  std::erase_if(settings_, [&](const Setting& setting) { return setting.key == key; });
}

const Setting* Settings::Find(std::string_view key) const {
  const auto found = std::ranges::find(settings_, key, &Setting::key);
  return found == settings_.end() ? nullptr : &*found;
}

}  // namespace stepbench
