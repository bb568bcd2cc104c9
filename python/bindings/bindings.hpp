#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <functional>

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

void bind_training(nb::module_& module);
void bind_following(nb::module_& module);
void bind_formulas(nb::module_& module);
void bind_simulation(nb::module_& module);

}  // namespace genz::python
