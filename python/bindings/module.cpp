#include "bindings.hpp"
#include "genz/core/error.hpp"
#include "genz/core/version.hpp"

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro declares the parameter
NB_MODULE(_engine, module) {
  using namespace genz::python;
  module.attr("version") = genz::version();
  nb::exception<genz::InputError>(module, "InputError", PyExc_ValueError).doc() =
      "Bad input: a formula, a file or an option. The message is the command line's.";
  bind_worlds(module);
  bind_training(module);
  bind_following(module);
  bind_formulas(module);
  bind_simulation(module);
  bind_deployment(module);
  bind_studies(module);
}
