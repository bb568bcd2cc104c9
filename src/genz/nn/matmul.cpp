#include "genz/nn/matmul.hpp"

#include <oneapi/dnnl/dnnl_threadpool.h>

#include <array>
#include <oneapi/dnnl/dnnl.hpp>

namespace genz {
namespace {

using dnnl::memory;

const dnnl::engine& engine() {
  static const dnnl::engine cpu(dnnl::engine::kind::cpu, 0);
  return cpu;
}

/// Our workers are the parallelism. oneDNN starts no threads, but unless each of ours says so, it
/// divides a product as if for every core, and the order of its sums would depend on the machine.
void plan_for_one_thread() {
  dnnl_threadpool_interop_set_max_concurrency(1);
}

memory::desc describe(long rows, long columns, Precision precision, bool transposed = false) {
  return {{rows, columns},
          precision == Precision::fp32 ? memory::data_type::f32 : memory::data_type::bf16,
          transposed ? memory::format_tag::ba : memory::format_tag::ab};
}

dnnl::primitive_attr attributes(const MatMulShape& shape) {
  dnnl::post_ops after;
  if (shape.accumulate) after.append_sum();
  if (shape.relu) after.append_eltwise(dnnl::algorithm::eltwise_relu, 0, 0);
  dnnl::primitive_attr result;
  result.set_post_ops(after);
  result.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  return result;
}

}  // namespace

Precision fastest_precision() {
  // Each ISA value holds the bits of those that it includes.
  constexpr auto native = static_cast<unsigned>(dnnl::cpu_isa::avx512_core_bf16);
  const auto available = static_cast<unsigned>(dnnl::get_effective_cpu_isa());
  return (available & native) == native ? Precision::bf16 : Precision::fp32;
}

void multiply(const MatMulShape& shape, const float* left, const float* right, float* result) {
  const auto [rows, depth, columns] = std::array{shape.rows, shape.depth, shape.columns};
  if (rows == 0 || depth == 0 || columns == 0) return;
  plan_for_one_thread();
  dnnl::error::wrap_c_api(
      dnnl_sgemm(shape.left_transposed ? 'T' : 'N', shape.right_transposed ? 'T' : 'N', rows,
                 columns, depth, 1, left, shape.left_transposed ? rows : depth, right,
                 shape.right_transposed ? depth : columns, shape.accumulate ? 1 : 0, result,
                 columns),
      "a matrix product failed");
}

struct MatMul::Compiled {
  dnnl::matmul primitive;
  dnnl::stream stream{engine()};
  memory left, right, result, scratch, bias;
};

MatMul::MatMul() = default;
MatMul::MatMul(MatMul&&) noexcept = default;
MatMul& MatMul::operator=(MatMul&&) noexcept = default;
MatMul::~MatMul() = default;

MatMul::MatMul(const MatMulShape& shape) : compiled_(std::make_unique<Compiled>()) {
  plan_for_one_thread();
  const auto left = describe(shape.rows, shape.depth, shape.operands, shape.left_transposed);
  const auto right = describe(shape.depth, shape.columns, shape.operands, shape.right_transposed);
  const auto result = describe(shape.rows, shape.columns, shape.result);
  const auto bias = shape.bias ? describe(1, shape.columns, Precision::fp32) : memory::desc();
  const dnnl::matmul::primitive_desc plan(engine(), left, right, bias, result, attributes(shape));

  compiled_->primitive = dnnl::matmul(plan);
  compiled_->left = memory(left, engine(), DNNL_MEMORY_NONE);
  compiled_->right = memory(right, engine(), DNNL_MEMORY_NONE);
  compiled_->result = memory(result, engine(), DNNL_MEMORY_NONE);
  compiled_->bias = memory(bias, engine(), DNNL_MEMORY_NONE);
  compiled_->scratch = memory(plan.scratchpad_desc(), engine());
}

void MatMul::operator()(const void* left, const void* right, void* result,
                        const float* bias) const {
  plan_for_one_thread();
  const Compiled& compiled = *compiled_;
  compiled.left.set_data_handle(const_cast<void*>(left));
  compiled.right.set_data_handle(const_cast<void*>(right));
  compiled.result.set_data_handle(result);
  if (bias != nullptr) compiled.bias.set_data_handle(const_cast<float*>(bias));

  // The C call takes an array, where the C++ one would have us build a hash map every time.
  const std::array<dnnl_exec_arg_t, 5> arguments{{{DNNL_ARG_SRC, compiled.left.get()},
                                                  {DNNL_ARG_WEIGHTS, compiled.right.get()},
                                                  {DNNL_ARG_DST, compiled.result.get()},
                                                  {DNNL_ARG_SCRATCHPAD, compiled.scratch.get()},
                                                  {DNNL_ARG_BIAS, compiled.bias.get()}}};
  dnnl::error::wrap_c_api(dnnl_primitive_execute(compiled.primitive.get(), compiled.stream.get(),
                                                 bias != nullptr ? 5 : 4, arguments.data()),
                          "a matrix product failed");
}

}  // namespace genz
