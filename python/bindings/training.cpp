#include "bindings.hpp"
#include "genz/app/check.hpp"
#include "genz/core/error.hpp"
#include "genz/methods/genz/import.hpp"

namespace genz::python {
namespace {

using Callback = std::function<void(const std::map<std::string, double>&)>;

/// Gives the policy, and its failure if it has failed its check.
std::pair<std::shared_ptr<const Policy>, std::string> train_policy(
    const World& world, const std::string& method, const std::string& preset,
    const std::vector<std::string>& settings, const std::shared_ptr<const Policy>& start,
    std::uint64_t seed, int threads, const std::string& folder, bool resume, bool overwrite,
    const std::optional<Callback>& callback) {
  if (resume && overwrite) throw InputError("resume and overwrite exclude each other");
  TrainOptions options{seed, threads, folder};
  if (resume) options.if_present = TrainOptions::IfPresent::resume;
  if (overwrite) options.if_present = TrainOptions::IfPresent::overwrite;
  options.poll = interrupt_check();
  if (callback) {
    options.report = [&](const Progress& progress) {
      const auto figures = progress.figures();
      (*callback)({figures.begin(), figures.end()});
    };
  }
  const auto [policy, check] =
      train_and_check(find_method(method), {world, preset, settings, start}, options);
  return {policy, !check || check->passes() ? "" : check->failure()};
}

}  // namespace

void bind_training(nb::module_& module) {
  nb::class_<Policy>(module, "Policy")
      .def_static("load", &Policy::load, "path"_a)
      .def_static(
          "import_weights",
          [](const std::filesystem::path& path) -> std::shared_ptr<const Policy> {
            return std::make_shared<GenzPolicy>(import_weights(path));
          },
          "path"_a)
      .def_static(
          "parse",
          [](const nb::bytes& file) { return Policy::parse(view_of(file), "in a pickle"); },
          "file"_a)
      .def("serialize", [](const Policy& self) { return to_bytes(self.serialize()); })
      .def("save", &Policy::save, "path"_a, "overwrite"_a)
      .def("effects",
           [](const Policy& self) {
             std::vector<std::string> lines;
             for (const auto& effect :
                  self.label_model ? self.label_model->effects : LabelModel().effects)
               lines.push_back(self.label_model->describe(effect));
             return lines;
           })
      .def_ro("method", &Policy::method)
      .def_ro("world", &Policy::world_name)
      .def_ro("recipe", &Policy::recipe);

  module.def("core_count", core_count);
  module.def("train", train_policy, "world"_a, "method"_a, "preset"_a, "settings"_a,
             "start"_a.none(), "seed"_a, "threads"_a, "folder"_a, "resume"_a, "overwrite"_a,
             "callback"_a.none(), WithoutLock());
}

}  // namespace genz::python
