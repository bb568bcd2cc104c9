#include "limit.hpp"

#include <mujoco/mujoco.h>
#include <oneapi/dnnl/dnnl.h>

#include <charconv>
#include <map>
#include <spot/tl/parse.hh>
#include <spot/twaalgos/translate.hh>

#include "genz/core/files.hpp"
#include "genz/core/random.hpp"
#include "genz/core/threads.hpp"
#include "genz/nn/matmul.hpp"
#include "genz/nn/small_matmul.hpp"
#include "measure.hpp"

namespace genz::bench {
namespace {

/// What a thread has done. It joins the total when the thread ends.
struct Work {
  enum Kind : std::uint8_t { fp32_flops, bf16_flops, mujoco_seconds };
  static inline std::array<std::atomic<double>, 3> total;

  ~Work() { hand_in(); }
  void hand_in() {
    for (std::size_t kind = 0; kind < own.size(); ++kind)
      total[kind] += std::exchange(own[kind], 0);
  }

  std::array<double, 3> own{};
  unsigned mujoco_steps = 0;
};

thread_local Work done;

template <class Answer>
Answer ask(const dnnl_exec_arg_t& argument, dnnl_query_t query) {
  const_dnnl_memory_desc_t description = nullptr;
  dnnl_memory_get_memory_desc(argument.memory, &description);
  Answer answer{};
  dnnl_memory_desc_query(description, query, static_cast<void*>(&answer));
  return answer;
}

}  // namespace

// The linker sends the engine's calls of these four through here (see CMakeLists.txt).
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {

decltype(dnnl_primitive_execute) __real_dnnl_primitive_execute;
dnnl_status_t __wrap_dnnl_primitive_execute(const_dnnl_primitive_t primitive, dnnl_stream_t stream,
                                            int count, const dnnl_exec_arg_t* arguments) {
  const dnnl_dims_t& left = *ask<const dnnl_dims_t*>(arguments[0], dnnl_query_dims);
  const dnnl_dims_t& right = *ask<const dnnl_dims_t*>(arguments[1], dnnl_query_dims);
  const bool full = ask<dnnl_data_type_t>(arguments[0], dnnl_query_data_type) == dnnl_f32;
  done.own[full ? Work::fp32_flops : Work::bf16_flops] +=
      static_cast<double>(2 * left[0] * left[1] * right[1]);
  return __real_dnnl_primitive_execute(primitive, stream, count, arguments);
}

decltype(dnnl_sgemm) __real_dnnl_sgemm;
dnnl_status_t __wrap_dnnl_sgemm(char left_form, char right_form, long rows, long columns,
                                long depth, float factor, const float* left, long left_stride,
                                const float* right, long right_stride, float kept, float* result,
                                long result_stride) {
  done.own[Work::fp32_flops] += static_cast<double>(2 * rows * columns * depth);
  return __real_dnnl_sgemm(left_form, right_form, rows, columns, depth, factor, left, left_stride,
                           right, right_stride, kept, result, result_stride);
}

void __real__ZN4genz8multiplyERKNS_11SmallMatMulE(const SmallMatMul& product);
void __wrap__ZN4genz8multiplyERKNS_11SmallMatMulE(const SmallMatMul& product) {
  done.own[Work::fp32_flops] +=
      static_cast<double>(2 * product.rows * product.columns * product.depth);
  __real__ZN4genz8multiplyERKNS_11SmallMatMulE(product);
}

decltype(mj_step) __real_mj_step;
void __wrap_mj_step(const mjModel* model, mjData* data) {
  constexpr int timed_one_in = 61;  // reading the clock every time would slow the steps
  if (++done.mujoco_steps % timed_one_in != 0) return __real_mj_step(model, data);
  done.own[Work::mujoco_seconds] += timed_one_in * seconds_of([&] { __real_mj_step(model, data); });
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

double matrix_peak(Precision precision) {
  constexpr long rows = 256;
  constexpr long side = 128;
  constexpr int repeats = 2000;
  static std::map<Precision, double> peaks;
  if (peaks.contains(precision)) return peaks[precision];
  ThreadPool pool(0, core_count());
  for (int attempt = 0; attempt < 10; ++attempt) {
    const double seconds = seconds_of([&] {
      pool.run(pool.size(), [&](int /*thread*/) {
        const MatMul product({rows, side, side, precision, precision});
        const Matrix left(rows, side, precision);
        const Matrix right(side, side, precision);
        Matrix result(rows, side, precision);
        for (int repeat = 0; repeat < repeats; ++repeat)
          product(left.row(), right.row(), result.row());
      });
    });
    peaks[precision] =
        std::max(peaks[precision], 2.0 * rows * side * side * repeats * pool.size() / seconds);
  }
  return peaks[precision];
}

double arithmetic_limit(const std::function<void()>& work) {
  const std::array rates{matrix_peak(Precision::fp32), matrix_peak(fastest_precision()),
                         static_cast<double>(core_count())};
  done.hand_in();
  std::ranges::fill(Work::total, 0);
  work();
  done.hand_in();
  double seconds = 0;
  for (std::size_t kind = 0; kind < rates.size(); ++kind)
    seconds += Work::total[kind] / rates[kind];
  return seconds;
}

double spot_limit(const std::string& formula) {
  return least_seconds_of([&] {
    spot::translator translator;
    translator.set_pref(spot::postprocessor::Deterministic);
    translator.set_level(spot::postprocessor::Medium);
    translator.run(spot::parse_formula(formula));
  });
}

double printing_limit(const std::string& path) {
  const std::string bytes = read_file(path);
  std::string text(bytes.size() / core_count() + 32, ',');
  Random random;
  const double printing = least_seconds_of([&] {
    char* const end = text.data() + text.size();
    for (char* next = text.data(); next + 32 < end; ++next)
      next = std::to_chars(next, end, random.uniform(-3, 3)).ptr;
  });
  return printing + least_seconds_of([&] { write_file(scratch("copy"), bytes); });
}

double copying_limit(const std::string& path) {
  return least_seconds_of([&] { write_file(scratch("copy"), read_file(path)); });
}

}  // namespace genz::bench
