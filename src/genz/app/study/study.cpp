#include "genz/app/study/study.hpp"

#include <numeric>

#include "genz/core/settings.hpp"
#include "genz/core/text.hpp"
#include "genz/worlds/registry.hpp"

namespace genz {
namespace {

constexpr std::size_t evaluation_limit = 100'000;

const std::vector<std::string> shared_keys{
    "methods", "worlds",   "trained_in", "seeds",     "preset", "set",   "suites",
    "sampled", "episodes", "planner",    "switching", "shield", "budget"};

bool is_import_path(const std::string& text) {
  const auto is_allowed = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte >= 128 || contains(std::string_view("_.:"), byte);
  };
  return std::ranges::count(text, ':') == 1 && std::ranges::all_of(text, is_allowed);
}

/// Reads one [[settings]] table at a time. Missing keys fall back to the top of the file.
class StudyReader {
 public:
  StudyReader(const Source& source, const UserCode& code)
      : code_(code),
        external_(code.policies),
        file_(Setting::parse(source)),
        table_(file_),
        folder_(std::filesystem::path(source.name).parent_path()) {
    allow(file_, {"version", "title", "settings", "policies"});
    file_.require_version("study", 1);
    study.title = file_.find("title") ? file_.at("title").text()
                                      : std::filesystem::path(source.name).stem().string();
    for (const Setting& entry :
         file_.find("policies") ? file_.at("policies").entries() : std::vector<Setting>()) {
      if (!is_import_path(entry.text())) entry.fail("a policy is named as \"module:name\"");
      if (!code.import_policy) throw NeedsPython();
      external_.try_emplace(
          entry.key(), blaming(entry, [&] { return code.import_policy(entry.text(), folder_); }));
    }
    for (const std::string& method : method_names()) {
      if (external_.contains(method))
        throw InputError("'{}' is a method's name; give your policy another", method);
    }
    for (const Setting& table : file_.items_of("settings")) {
      allow(table_ = table, {"name"});
      const std::string name = table.at("name").text();
      if (contains(study.settings, name))
        table.at("name").fail("another of the settings has this name");
      read(name);
    }
    if (study.settings.empty()) read("");
  }

  Study study;

 private:
  static void allow(const Setting& table, std::vector<std::string> keys) {
    keys.insert(keys.end(), shared_keys.begin(), shared_keys.end());
    table.allow_only(keys);
  }

  [[nodiscard]] std::optional<Setting> find(const char* key) const {
    return table_.find(key) ? table_.find(key) : file_.find(key);
  }

  [[nodiscard]] std::vector<Setting> listed(const char* key) const {
    const auto value = find(key);
    const std::vector<Setting> items = value ? value->items() : std::vector<Setting>();
    if (value && items.empty()) value->fail(std::format("'{}' is empty", key));
    for (auto item = items.begin(); item != items.end(); ++item) {
      if (std::ranges::count(items.begin(), item, item->canonical(), &Setting::canonical) > 0)
        item->fail("this is listed twice");
    }
    return items;
  }

  /// Points at `cause` when `work` refuses its input.
  template <class Work>
  static std::invoke_result_t<Work> blaming(const Setting& cause, const Work& work) try {
    return work();
  } catch (const InputError& error) {
    cause.fail(error.what());
  }

  /// A built-in name, or else a path from the study's own folder.
  [[nodiscard]] std::string located(const Setting& setting, const char* bundled_folder,
                                    const std::string& suffix = "") const {
    const std::vector<std::string> bundled = bundled_names(bundled_folder);
    const std::string name = setting.text();
    return contains(bundled, name) || contains(bundled, name + suffix) ? name
                                                                       : (folder_ / name).string();
  }

  std::shared_ptr<const World> world_of(const Setting& setting) {
    const bool is_code =
        is_import_path(setting.text()) && !std::filesystem::exists(folder_ / setting.text());
    if (is_code && !code_.import_world) throw NeedsPython();
    const std::string name = is_code ? setting.text() : located(setting, "worlds");
    if (!worlds_.contains(name))
      worlds_[name] = blaming(
          setting, [&] { return is_code ? code_.import_world(name, folder_) : load_world(name); });
    return worlds_[name];
  }

  [[nodiscard]] std::vector<std::uint64_t> seeds() const {
    std::vector<std::uint64_t> result;
    if (const auto value = find("seeds"); !value || !value->is_array()) {
      result.resize(value ? value->integer(1, 1000) : 1);
      std::iota(result.begin(), result.end(), 1);
      return result;
    }
    for (const Setting& seed : listed("seeds")) result.push_back(seed.integer(0, 1L << 53));
    return result;
  }

  /// An Evaluation for each suite, with only the suite's fields filled in.
  std::vector<Evaluation> suites_for(const World& world) {
    std::vector<Evaluation> result;
    const auto add = [&](const Setting& cause, const std::string& name, const auto& find_source) {
      const Source source = blaming(cause, find_source);
      const std::string key = fingerprint(world.content + source.text);
      if (!suites_.contains(key))
        suites_[key] = blaming(cause, [&] {
          return std::make_shared<std::vector<Group>>(
              compile_suite(source, world.alphabet, method_names()));
        });
      result.push_back({.suite = name, .groups = suites_[key], .key = key});
    };
    // A table that has either of these keys overrides both.
    const Setting& owner = table_.find("suites") || table_.find("sampled") ? table_ : file_;
    for (const Setting& suite : owner.find("suites") ? listed("suites") : std::vector<Setting>())
      add(suite, suite.text(),
          [&] { return find_suite(located(suite, "suites", "-" + world.kind()), world); });
    if (const auto table = owner.find("sampled")) {
      table->allow_only({"depths", "count", "avoid", "seed"});
      Sampling sampling;
      for (const Setting& depth : table->at("depths").items())
        sampling.depths.push_back(static_cast<int>(depth.integer(1, 100)));
      sampling.count = table->integer_or("count", sampling.count, 1, 1000);
      sampling.avoid = table->integer_or("avoid", sampling.avoid, 0, label_limit);
      sampling.seed = table->integer_or("seed", 0, 0, 1 << 30);
      add(*table, "sampled", [&] { return sampled_suite(world, sampling); });
    }
    if (result.empty()) table_.fail("a study needs 'suites' or 'sampled'");
    return result;
  }

  /// Adds any budget to the settings of training, and gives it in words.
  std::string read_budget(std::vector<std::string>& overrides) const {
    const std::optional<Setting> table = find("budget");
    if (!table) return "";
    table->allow_only({"steps", "seconds"});
    if (table->entries().size() != 1) table->fail("a budget has either 'steps' or 'seconds'");
    if (const auto steps = table->find("steps")) {
      overrides.push_back(std::format("step_budget={}", steps->integer(1, 1'000'000'000'000)));
      return std::format("{} steps", steps->integer(1, 1'000'000'000'000));
    }
    const double seconds = table->at("seconds").number(0.01, 1e7);
    overrides.push_back(std::format("second_budget={}", seconds));
    return std::format("{} s", seconds);
  }

  void read(const std::string& name) {
    study.settings.push_back(name);
    if (!find("worlds")) table_.fail("a study needs 'worlds'");
    std::vector<const Method*> methods;
    for (const Setting& method : listed("methods"))
      methods.push_back(&find_method(method_names()[method.choice(method_names())]));
    if (methods.empty()) methods = {&find_method(default_method)};
    std::vector<std::string> overrides;
    for (const Setting& table : {file_, table_}) {
      if (!table.find("set")) continue;
      for (const Setting& entry : table.at("set").entries())
        overrides.push_back(entry.key() + "=" + entry.canonical());
    }

    const std::string budget = read_budget(overrides);

    for (const Setting& world_name : listed("worlds")) {
      const auto world = world_of(world_name);
      const std::vector<Evaluation> suites = suites_for(*world);
      const auto home = find("trained_in") ? world_of(*find("trained_in")) : world;
      const auto add_seeds = [&](Job job) {
        for (const std::uint64_t seed : seeds()) {
          job.seed = seed;
          job.key = job.key_with(job.recipe);
          for (const Evaluation& suite : suites) add(job, world, suite);
        }
      };
      for (const Method* method : methods) {
        Job job{method->name, method->title, home,
                find("preset") ? located(*find("preset"), "presets") : "default", overrides};
        job.budget = budget;
        job.recipe = blaming(find("set").value_or(find("preset").value_or(world_name)),
                             [&] { return method->recipe({*home, job.preset, overrides}); });
        add_seeds(job);
      }
      for (const auto& [own, make] : external_)
        add_seeds({.method = own,
                   .method_title = own,
                   .world = world->moves_in_lockstep() ? world : home,
                   .recipe = own,
                   .external = make});
    }
  }

  void add(const Job& job, const std::shared_ptr<const World>& world, Evaluation evaluation) {
    if (++evaluations_ > evaluation_limit)
      file_.fail(std::format("a study can have at most {} evaluations", evaluation_limit));
    FollowRequest& request = evaluation.request;
    request.given_world = world;
    request.seed = job.seed;
    request.episodes = find("episodes") ? find("episodes")->integer(1, episode_limit) : 1000;
    if (job.external || find_method(job.method).has_planners()) {
      if (find("planner"))
        request.planner = planner_names()[find("planner")->choice(planner_names())];
      if (find("switching")) request.switching = find("switching")->boolean();
      if (find("shield")) request.shield = find("shield")->boolean();
      if (!request.switching && request.planner != "greedy")
        find("switching")->fail("only planner = \"greedy\" can do without switching");
    }
    evaluation.setting = study.settings.back();
    evaluation.key =
        fingerprint(std::format("{} {} {} {}{}", evaluation.key, request.episodes, request.planner,
                                request.switching, request.shield ? "" : " unshielded"));
    const auto [entry, added] = jobs_.try_emplace(job.key, study.jobs.size());
    if (added) study.jobs.push_back(job);
    study.jobs[entry->second].evaluations.push_back(std::move(evaluation));
  }

  const UserCode& code_;
  std::map<std::string, PolicyLender> external_;
  Setting file_;
  Setting table_;
  std::filesystem::path folder_;
  std::map<std::string, std::shared_ptr<const World>> worlds_;
  std::map<std::string, std::shared_ptr<const std::vector<Group>>> suites_;
  std::map<std::string, std::size_t> jobs_;
  std::size_t evaluations_ = 0;
};

}  // namespace

std::string Job::title() const {
  const std::string& setting = evaluations[0].setting;
  return std::format("{} in {}, seed {}{}", method_title, world->name, seed,
                     setting.empty() ? "" : " (" + setting + ")");
}

std::string Job::key_with(const std::string& recipe_text) const {
  return std::format("{}-{}", external ? external_method : method,
                     fingerprint(std::format("{} {}\n{}", world->content, seed, recipe_text)));
}

Study Study::load(const std::string& name, const UserCode& code) {
  Study study = StudyReader(read_source("study", name), code).study;
  study.name = name;
  study.code = code;
  return study;
}

}  // namespace genz
