#include "reports/analysis/drawn.h"

#include <cmath>
#include <map>

#include <fmt/format.h>

namespace stepbench {
namespace {

std::string LevelOfNumber(std::string_view key, double value) {
  if (key == "wetness") {
    return value > 0 ? "wet" : "dry";
  }
  if (key == "gloss") {
    return value > 0 ? "shiny" : "matt";
  }
  return std::abs(value) < 8 ? "under 8" : std::abs(value) < 17 ? "8 to 17" : "over 17";
}

}  // namespace

std::string DrawnLevel::Where() const {
  static const std::map<std::string, std::string> phrases = {
      {"floor", "on {}"},
      {"floor patterned", "on patterned floors"},
      {"floor tactile", "on tactile paving"},
      {"floor_beyond", "with {} beyond the edge"},
      {"ground", "on {} ground"},
      {"wetness", "on {} ground"},
      {"gloss", "on {} ground"},
      {"place", "in a {}"},
      {"place open", "in the open"},
      {"light", "at {}"},
      {"light day", "by day"},
      {"light sun", "in low sun"},
      {"light indoor", "in indoor light"},
      {"look_alike", "at a {}"},
      {"look_alike none", "with no look-alike"},
      {"look_alike puddle", "on puddles"},
      {"look_alike leaves", "on leaves"},
      {"look_alike paint", "on paint"},
      {"look_alike camber", "on camber"},
      {"look_alike tactile", "at a strip of tactile paving"},
      {"edge_angle_deg", "with the edge turned by {} degrees"},
      {"obstacle", "at a {}"}};
  for (const std::string& key : {drawn + " " + level, drawn}) {
    if (phrases.contains(key)) {
      return fmt::format(fmt::runtime(phrases.at(key)), level);
    }
  }
  return fmt::format("with {} = {}", drawn, level);
}

std::vector<DrawnLevel> LevelsOf(const Condition& drawn) {
  std::vector<DrawnLevel> levels;
  for (const auto& [key, value] : drawn) {
    if (key == "relief_m") {
      levels.push_back({"ground", value.Number() > 0 ? "rough" : "smooth"});
    } else if (const auto* items = value.As<Value::List>()) {
      for (const Value& item : *items) {
        levels.push_back({key, item.Text()});
      }
    } else {
      levels.push_back({key, value.Number() ? LevelOfNumber(key, *value.Number()) : value.Text()});
    }
  }
  return levels;
}

}  // namespace stepbench
