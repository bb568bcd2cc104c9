#include "bindings.hpp"
#include "genz/core/error.hpp"
#include "genz/core/version.hpp"

namespace {

/// A message may quote a file that is not UTF-8, which nanobind's own translator fails to decode.
void raise_input_error(const std::exception_ptr& thrown, void* type) try {
  std::rethrow_exception(thrown);
} catch (const genz::InputError& error) {
  const auto message = genz::python::to_bytes(error.what()).attr("decode")("utf-8", "replace");
  PyErr_SetObject(static_cast<PyObject*>(type), message.ptr());
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro declares the parameter
NB_MODULE(_engine, module) {
  using namespace genz::python;
  module.attr("version") = genz::version();
  module.attr("horizon_limit") = genz::horizon_limit;
  const nb::exception<genz::InputError> input_error(module, "InputError", PyExc_ValueError);
  input_error.doc() =
      "Bad input: a formula, a file or an option. The message is the command line's.";
  nb::register_exception_translator(raise_input_error, input_error.ptr());
  bind_worlds(module);
  bind_training(module);
  bind_external_policy(module);
  bind_following(module);
  bind_formulas(module);
  bind_simulation(module);
  bind_tasks(module);
  bind_deployment(module);
  bind_studies(module);
}
