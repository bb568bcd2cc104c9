#include "genz/core/graph.hpp"

#include <algorithm>

namespace genz::graph {
namespace {

// ONNX's numbers for these types.
constexpr int float_type = 1;
constexpr int index_type = 7;

}  // namespace

Value Model::input(const std::string& name, std::int64_t size) {
  recording_.inputs.push_back({name, size});
  return {*this, name};
}

void Model::output(const std::string& name, std::int64_t size, const Value& value) {
  reshape(value, {size});
  recording_.nodes.back().output = name;
  recording_.outputs.push_back({name, size});
}

Value Model::constant(const std::vector<float>& values, Indices shape) {
  if (shape.empty()) shape = {std::ssize(values)};
  return {*this, recording_.constants.emplace_back(fresh_name(), values, std::move(shape)).name};
}

Value Model::indices(const Indices& values, Indices shape) {
  if (shape.empty()) shape = {std::ssize(values)};
  return {*this, recording_.constants.emplace_back(fresh_name(), values, std::move(shape)).name};
}

Value operate(const std::string& operation, const std::vector<Value>& operands,
              const Attributes& attributes) {
  Model& model = *std::ranges::find_if(operands, &Value::model)->model;
  std::vector<std::string> inputs;
  for (const Value& operand : operands)
    inputs.push_back(operand.model != nullptr ? operand.name
                                              : model.constant({operand.number}).name);
  return {model,
          model.recording_.nodes.emplace_back(operation, inputs, model.fresh_name(), attributes)
              .output};
}

Value Value::operator[](const Value& indices) const {
  return operate("Gather", {*this, indices});
}
Value Value::operator[](int index) const {
  return slice(*this, index, 1);
}

Value operator+(const Value& left, const Value& right) {
  return operate("Add", {left, right});
}
Value operator-(const Value& left, const Value& right) {
  return operate("Sub", {left, right});
}
Value operator*(const Value& left, const Value& right) {
  return operate("Mul", {left, right});
}
Value operator/(const Value& left, const Value& right) {
  return operate("Div", {left, right});
}
Value operator<(const Value& left, const Value& right) {
  return to_floats(operate("Less", {left, right}));
}

Value reshape(const Value& value, const Indices& shape) {
  return operate("Reshape", {value, value.model->indices(shape)});
}

Value slice(const Value& value, int first, int count) {
  return operate("Slice",
                 {value, value.model->indices({first}), value.model->indices({first + count})});
}

Value equal(const Value& left, const Value& right) {
  return to_floats(operate("Equal", {left, right}));
}

Value to_floats(const Value& value) {
  return operate("Cast", {value}, {{"to", float_type}});
}

Value to_indices(const Value& value) {
  return operate("Cast", {value}, {{"to", index_type}});
}

Value reduce(const std::string& operation, const Value& value, int axis) {
  return operate(operation, {value, value.model->indices({axis})});
}

}  // namespace genz::graph
