#pragma once

#include "genz/core/recording.hpp"

// Arithmetic that is written as C++ expressions and recorded as an ONNX model.
namespace genz::graph {

class Model;

/// A tensor, or a plain number that becomes one where it is used. Flags are floats: 0 or 1.
struct Value {
  Value(float constant) : number(constant) {}
  Value(Model& owner, std::string tensor) : model(&owner), name(std::move(tensor)) {}

  /// Its elements, or its rows, at these indices.
  Value operator[](const Value& indices) const;
  Value operator[](int index) const;

  Model* model = nullptr;
  std::string name;
  float number = 0;
};

class Model {
 public:
  Value input(const std::string& name, std::int64_t size);
  void output(const std::string& name, std::int64_t size, const Value& value);

  /// One-dimensional unless a shape is given.
  Value constant(const std::vector<float>& values, Indices shape = {});
  Value indices(const Indices& values, Indices shape = {});

  [[nodiscard]] const Recording& recording() const { return recording_; }

 private:
  friend Value operate(const std::string& operation, const std::vector<Value>& operands,
                       const Attributes& attributes);

  std::string fresh_name() { return "t" + std::to_string(names_++); }

  Recording recording_;
  int names_ = 0;
};

/// An exported model's inputs. docs/deployment.md describes them.
struct Inputs {
  static constexpr int memory_size = 3;

  Model& model;
  Value measurement;  ///< the input named "readings"
  Value reach;        ///< a flag for each label
  Value avoid;
  Value memory;          ///< the previous decision's `next_memory` output
  Value then_stays = 0;  ///< users give it as a `reach` of 2
  Value label = 0;       ///< the present one's number, which few models take
};

/// Any operator of ONNX's operator set 18.
Value operate(const std::string& operation, const std::vector<Value>& operands,
              const Attributes& attributes = {});

Value operator+(const Value& left, const Value& right);
Value operator-(const Value& left, const Value& right);
Value operator*(const Value& left, const Value& right);
Value operator/(const Value& left, const Value& right);
Value operator<(const Value& left, const Value& right);

inline Value max(const Value& left, const Value& right) {
  return operate("Max", {left, right});
}
inline Value min(const Value& left, const Value& right) {
  return operate("Min", {left, right});
}
inline Value abs(const Value& value) {
  return operate("Abs", {value});
}
inline Value exp(const Value& value) {
  return operate("Exp", {value});
}
inline Value hypot(const Value& x, const Value& y) {
  return operate("Sqrt", {x * x + y * y});
}
inline Value product(const Value& left, const Value& right) {
  return operate("MatMul", {left, right});
}
inline Value join(const std::vector<Value>& parts) {
  return operate("Concat", parts, {{"axis", 0}});
}

inline Value choose(const Value& flag, const Value& yes, const Value& no) {
  return flag * yes + (1 - flag) * no;
}

Value reshape(const Value& value, const Indices& shape);
Value slice(const Value& value, int first, int count);
Value equal(const Value& left, const Value& right);
Value to_floats(const Value& value);
Value to_indices(const Value& value);

/// ReduceMax, ReduceMin or ReduceSum. The axis stays, with length 1.
Value reduce(const std::string& operation, const Value& value, int axis = 0);
inline Value any(const Value& flags) {
  return reduce("ReduceMax", flags);
}

}  // namespace genz::graph
