#include "reports/records/record.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/io/json.h"
#include "core/os/parallel.h"
#include "reports/records/partial_run.h"

namespace stepbench {
namespace {

constexpr int kRecordFormat = 4;

// Each `Fields` names the members of a type once, for both writing and reading.
template <typename T, typename Plain>
concept MaybeConst = std::same_as<std::remove_const_t<T>, Plain>;

void Fields(MaybeConst<PixelCounts> auto& counts, const auto& field) {
  field("true_positives", counts.true_positives);
  field("false_positives", counts.false_positives);
  field("truths", counts.truths);
  field("others", counts.others);
}

void Fields(MaybeConst<FrameRecord> auto& frame, const auto& field) {
  field("index", frame.index);
  field("time_s", frame.time_s);
  field("travelled_m", frame.travelled_m);
  field("true_distance_m", frame.true_distance_m);
  field("pixels", frame.pixels);
  field("strict_pixels", frame.strict_pixels);
  field("stretches", frame.stretches);
  field("stretches_found", frame.stretches_found);
  field("false_blob", frame.false_blob);
  field("skipped", frame.skipped);
  field("distance_m", frame.distance_m);
  field("height_m", frame.height_m);
  field("time_ms", frame.time_ms);
  field("own_time_ms", frame.own_time_ms);
  field("failure", frame.failure);
}

void Fields(MaybeConst<Stop> auto& stop, const auto& field) {
  field("margin_m", stop.margin_m);
  field("warned", stop.warned);
  field("width_m", stop.width_m);
  field("way_mm", stop.way_mm);
  field("hazard_mm", stop.hazard_mm);
  field("marks_mm", stop.marks_mm);
  field("seen_from_mm", stop.seen_from_mm);
  field("rest_mm", stop.rest_mm);
}

void Fields(MaybeConst<ApproachFrame> auto& frame, const auto& field) {
  field("index", frame.index);
  field("time_s", frame.time_s);
  field("distance_m", frame.distance_m);
  field("found", frame.found);
  field("found_in_control", frame.found_in_control);
}

void Fields(MaybeConst<TrialRecord> auto& record, const auto& field) {
  field("experiment", record.experiment);
  field("detector", record.detector);
  field("task", record.task);
  field("condition", record.condition);
  field("trial", record.trial);
  field("experiment_index", record.experiment_index);
  field("detector_index", record.detector_index);
  field("condition_index", record.condition_index);
  field("control_index", record.control_index);
  field("simulator_version", record.simulator_version);
  field("passages", record.passages);
  field("drawn", record.drawn);
  field("applicable", record.applicable);
  field("needs_motion", record.needs_motion);
  field("true_height_m", record.true_height_m);
  field("confirm_s", record.confirm_s);
  field("stop_spacing_m", record.long_drive);
  field("control_only", record.unplayed);
  field("passable", record.passable);
  field("skipped_over", record.skipped_over);
  field("timed_against", record.timed_against);
  field("timed_alone", record.timed_alone);
  field("stop", record.stop);
  field("frames", record.frames);
  field("control_frames", record.control_frames);
  field("approach", record.approach);
}

template <typename T>
concept HasFields = requires(T& value) { Fields(value, nullptr); };

template <typename T>
concept ListWithFields = HasFields<typename T::value_type>;

template <typename T>
Json Encode(const T& value) {
  Json json;
  if constexpr (HasFields<T>) {
    Fields(value, [&](const char* key, const auto& member) { json[key] = Encode(member); });
    if constexpr (std::same_as<T, FrameRecord>) {
      if (value.dropped) {
        json["dropped"] = true;
      }
    }
  } else if constexpr (std::same_as<T, std::optional<Stop>>) {
    json = value ? Encode(*value) : Json();
  } else if constexpr (ListWithFields<T>) {
    json = Json::array();
    for (const auto& item : value) {
      json.push_back(Encode(item));
    }
  } else if constexpr (std::same_as<T, Task>) {
    json = TaskName(value);
  } else if constexpr (std::same_as<T, Condition>) {
    json = ConditionToJson(value);
  } else {
    json = value;
  }
  return json;
}

template <typename T>
void Decode(const Json& json, T& value) {
  if constexpr (HasFields<T>) {
    Fields(value, [&](const char* key, auto& member) { Decode(json.at(key), member); });
    if constexpr (std::same_as<T, FrameRecord>) {
      value.dropped = json.contains("dropped");
    }
  } else if constexpr (std::same_as<T, std::optional<Stop>>) {
    if (!json.is_null()) {
      Decode(json, value.emplace());
    }
  } else if constexpr (ListWithFields<T>) {
    value.reserve(json.size());
    for (const Json& item : json) {
      Decode(item, value.emplace_back());
    }
  } else if constexpr (std::same_as<T, Task>) {
    value = ParseTask(json.get<std::string>());
  } else if constexpr (std::same_as<T, Condition>) {
    value = ConditionFromJson(json);
  } else if constexpr (std::same_as<T, double>) {
    value = json.is_null() ? NAN : json.get<double>();  // JSON has only finite numbers.
  } else {
    json.get_to(value);
  }
}

std::filesystem::path RecordPath(const std::filesystem::path& run, const RecordPlace& place) {
  return run / "records" /
         fmt::format("e{:02}-d{:02}-c{:03}-t{:04}.json", place.experiment, place.detector,
                     place.condition, place.trial);
}

TrialRecord LoadRecord(const std::filesystem::path& path) {
  return ReadJson(path, [&](const Json& json) {
    CheckFormat(json, kRecordFormat, path);
    TrialRecord record;
    if (json.at("format") < kRecordFormat) {
      Json completed = {{"needs_motion", false},
                        {"skipped_over", false},
                        {"passages", 0},
                        {"drawn", Json::object()},
                        {"stop", nullptr}};
      completed.update(json);
      Decode(completed, record);
    } else {
      Decode(json, record);
    }
    return record;
  });
}

}  // namespace

std::string TrialRecord::SequenceName(bool control) const {
  return NameOfSequence(experiment, condition_index, trial, control);
}

std::string NameOfSequence(std::string_view experiment, int condition_index, int trial,
                           bool control) {
  return fmt::format("{}-c{:02}-t{:03}{}", experiment, condition_index, trial,
                     control ? "-control" : "");
}

void SaveRecord(const std::filesystem::path& run, const TrialRecord& record) {
  Json json = {{"format", kRecordFormat}};
  json.update(Encode(record));
  WriteJson(RecordPath(run, {record.experiment_index, record.detector_index, record.condition_index,
                             record.trial}),
            json, /*indent=*/-1);
}

std::optional<TrialRecord> FindRecord(const std::filesystem::path& run, const RecordPlace& place) {
  const std::filesystem::path path = RecordPath(run, place);
  try {
    return std::filesystem::exists(path) ? std::optional(LoadRecord(path)) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::vector<TrialRecord> LoadRecords(const std::filesystem::path& run) {
  std::vector<std::string> files;
  std::error_code absent;  // Refused below, as an empty folder is.
  for (const auto& entry : std::filesystem::directory_iterator(run / "records", absent)) {
    if (entry.path().extension() == ".json") {
      files.push_back(entry.path());
    }
  }
  if (files.empty()) {
    throw InputError("{} holds no records. Name a folder written by `stepbench run` or `score`.",
                     run.string());
  }
  std::vector<TrialRecord> records(files.size());
  ParallelFor(static_cast<int>(files.size()), [&](int i) { records[i] = LoadRecord(files[i]); });
  std::ranges::sort(records, {}, [](const TrialRecord& record) {
    return std::tuple(record.experiment_index, record.detector_index, record.condition_index,
                      record.trial);
  });
  return records;
}

}  // namespace stepbench
