#include "genz/report/json.hpp"

#include "genz/core/json.hpp"
#include "genz/core/version.hpp"

namespace genz {
namespace {

using Json = nlohmann::ordered_json;

Json describe(const Result& result, const Context& context) {
  Json object;
  if (!result.name.empty()) object["name"] = result.name;
  object["formula"] = result.formula;
  object["world"] = context.world.name;
  object["episodes"] = result.score.episodes();
  Json intervals;
  for (const auto& [name, field] : figure_fields) {
    const std::optional<Estimate>& figure = result.figures.*field;
    object[name] = figure ? Json(figure->mean) : Json();
    intervals[name] = figure ? Json{figure->low, figure->high} : Json();
  }
  object["intervals"] = intervals;
  for (const Outcome outcome : every_outcome)
    object["outcomes"][name_of(outcome)] = result.score.count(outcome);
  for (const Status status : every_status)
    object["pending"][name_of(status)] = result.score.count(status);
  object["interventions"] = result.score.intervention_share();
  if (std::holds_alternative<ScanSensor>(context.world.sensor))
    object["bumps"] = result.score.bumps;
  object["reading"] = result.reading;
  object["horizon"] = result.horizon;
  object["method"] = context.method;
  object["unsupported"] = result.unsupported.empty() ? Json() : Json(result.unsupported);
  object["planner"] = context.planner.empty() ? Json() : Json(context.planner);
  object["full_map"] = context.planner == "optimal";
  object["policy"] = context.policy.empty() ? Json() : Json(context.policy);
  object["seed"] = context.seed;
  object["engine_version"] = version();
  object["policy_version"] = context.policy_version.empty() ? Json() : Json(context.policy_version);
  return object;
}

}  // namespace

std::string result_json(const Result& result, const Context& context) {
  return json_text(describe(result, context)) + '\n';
}

std::string suite_json(std::span<const Result> results, const Context& context) {
  Json suite;
  for (const Result& result : results) suite["tasks"].push_back(describe(result, context));
  return json_text(suite) + '\n';
}

}  // namespace genz
