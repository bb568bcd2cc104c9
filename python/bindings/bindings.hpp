#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <functional>
#include <span>

#include "genz/app/resolve.hpp"

namespace genz::python {

namespace nb = nanobind;
using namespace nb::literals;

using WithoutLock = nb::call_guard<nb::gil_scoped_release>;

/// For a long call to poll, so that Ctrl-C stops it. Taking the interpreter's lock can mean waiting
/// for another thread, so it does that only now and then.
inline std::function<void()> interrupt_check() {
  using Clock = std::chrono::steady_clock;
  return [due = Clock::now()]() mutable {
    if (Clock::now() < due) return;
    due = Clock::now() + std::chrono::milliseconds(100);
    const nb::gil_scoped_acquire lock;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  };
}

/// Makes a long call stop on Ctrl-C, and send its notes to sys.stderr, which a notebook shows.
template <class Request>
Request attended(Request request) {
  request.poll = interrupt_check();
  request.on_note = [](const std::string& note) {
    const nb::gil_scoped_acquire lock;
    nb::module_::import_("sys").attr("stderr").attr("write")("genz: " + note + "\n");
  };
  return request;
}

template <class Element>
using Array = nb::ndarray<const Element, nb::c_contig, nb::device::cpu>;

template <class Element>
std::span<const Element> elements_of(const Array<Element>& array) {
  return {array.data(), array.size()};
}

/// An array that owns its values, so that no later step changes it. With no shape, a plain list.
template <class Element>
nb::ndarray<nb::numpy, Element> array_of(std::vector<Element> values,
                                         std::vector<std::size_t> shape = {}) {
  if (shape.empty()) shape = {values.size()};
  auto* kept = new std::vector<Element>(std::move(values));
  const nb::capsule owner(
      kept, [](void* pointer) noexcept { delete static_cast<std::vector<Element>*>(pointer); });
  return {kept->data(), shape.size(), shape.data(), owner};
}

inline nb::bytes to_bytes(std::string_view bytes) {
  return nb::bytes(bytes.data(), bytes.size());
}

inline std::string_view view_of(const nb::bytes& bytes) {
  return {bytes.c_str(), bytes.size()};
}

void bind_worlds(nb::module_& module);
void bind_studies(nb::module_& module);
void bind_deployment(nb::module_& module);
void bind_training(nb::module_& module);
void bind_following(nb::module_& module);
void bind_formulas(nb::module_& module);
void bind_simulation(nb::module_& module);

}  // namespace genz::python
