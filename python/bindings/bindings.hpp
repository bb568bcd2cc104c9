#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>
#include <unistd.h>

#include <chrono>
#include <functional>
#include <numeric>
#include <ranges>
#include <span>

#include "genz/app/resolve.hpp"
#include "genz/core/version.hpp"

namespace genz::python {

namespace nb = nanobind;
using namespace nb::literals;

/// Releases the interpreter's lock while it lives.
class Unlocked {
 public:
  Unlocked() = default;
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;

  // While Python exits, it ends any daemon thread that asks for the lock by unwinding its stack,
  // which would abort the process from here. The thread waits for the end instead.
  ~Unlocked() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      while (true) pause();
    }
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

using WithoutLock = nb::call_guard<Unlocked>;

/// A poll that lets Ctrl-C stop a long call. It is rate-limited, since taking the GIL can block.
inline std::function<void()> interrupt_check() {
  if (gettid() != getpid()) return nullptr;  // only the main thread gets signals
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
Request with_python_hooks(Request request) {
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

template <class Element>
using NewArray = nb::ndarray<nb::numpy, Element>;

/// An array that owns its values, so that no later step changes it. They are uninitialised.
template <class Element>
NewArray<Element> new_array(const std::vector<std::size_t>& shape) {
  auto* values = new Element[std::reduce(shape.begin(), shape.end(), 1UL, std::multiplies())];
  const nb::capsule owner(values, [](void* own) noexcept { delete[] static_cast<Element*>(own); });
  return {values, shape.size(), shape.data(), owner};
}

/// A copy of the values. It is one-dimensional unless a shape is given.
template <std::ranges::sized_range Values>
auto array_of(Values&& values, std::vector<std::size_t> shape = {}) {
  if (shape.empty()) shape = {std::ranges::size(values)};
  auto array = new_array<std::ranges::range_value_t<Values>>(shape);
  std::ranges::copy(std::forward<Values>(values), array.data());
  return array;
}

/// An uninitialised batch of observations: [rows, channels], or [rows, height, width, channels].
inline NewArray<float> new_observations(std::size_t rows, const Shape& shape) {
  const auto side = [](int length) { return static_cast<std::size_t>(length); };
  if (shape.height * shape.width == 1) return new_array<float>({rows, side(shape.channels)});
  return new_array<float>({rows, side(shape.height), side(shape.width), side(shape.channels)});
}

inline NewArray<float> observations(Observer& observer, const Percepts& percepts,
                                    std::span<const int> envs) {
  auto rows = new_observations(envs.size(), observer.shape);
  observer.observe(percepts, envs, rows.data());
  return rows;
}

/// A row of measurements for each of `envs`.
inline NewArray<float> measurements(const WorldSpec& world, const Percepts& percepts,
                                    std::span<const int> envs) {
  const std::size_t size = world.measurement_size();
  auto rows = new_array<float>({envs.size(), size});
  for (std::size_t row = 0; row < envs.size(); ++row)
    world.measure({percepts, envs[row]}, rows.data() + row * size);
  return rows;
}

/// The reach and the avoid labels of the subgoal that `subgoal_in(row)` gives, as rows of flags.
template <class Flag>
std::pair<NewArray<Flag>, NewArray<Flag>> subgoal_flags(const WorldSpec& world, std::size_t rows,
                                                        const auto& subgoal_in) {
  const std::size_t labels = world.alphabet.size();
  std::pair flags(new_array<Flag>({rows, labels}), new_array<Flag>({rows, labels}));
  Flag* reach = flags.first.data();
  Flag* avoid = flags.second.data();
  for (int row = 0; row < static_cast<int>(rows); ++row) {
    const Subgoal subgoal = subgoal_in(row);
    for (std::size_t label = 0; label < labels; ++label) {
      *reach++ = subgoal.reach[label];
      *avoid++ = subgoal.avoid[label];
    }
  }
  return flags;
}

inline std::span<const std::uint8_t> bytes_of(const Array<bool>& mask) {
  return {reinterpret_cast<const std::uint8_t*>(mask.data()), mask.size()};
}

inline nb::bytes to_bytes(std::string_view bytes) {
  return nb::bytes(bytes.data(), bytes.size());
}

inline std::string_view view_of(const nb::bytes& bytes) {
  return {bytes.c_str(), bytes.size()};
}

/// Pickles an object as its constructor's arguments, which `arguments` gives, and its archive.
template <class Object, class... Bases>
void bind_pickling(nb::class_<Object, Bases...>& type, const auto& arguments) {
  type.def("__reduce__", [=](Object& self) {
    const nb::object restore = nb::module_::import_("genz.common").attr("restore");
    return nb::make_tuple(restore, nb::make_tuple(version(), nb::type<Object>(), arguments(self),
                                                  to_bytes(Archive::save(self))));
  });
  type.def(
      "restore",
      [](Object& self, const nb::bytes& saved) { Archive::restore(self, view_of(saved)); },
      "saved"_a);
}

void bind_worlds(nb::module_& module);
void bind_studies(nb::module_& module);
void bind_deployment(nb::module_& module);
void bind_training(nb::module_& module);
void bind_following(nb::module_& module);
void bind_formulas(nb::module_& module);
void bind_simulation(nb::module_& module);
void bind_tasks(nb::module_& module);
void bind_external_policy(nb::module_& module);

}  // namespace genz::python
